import { isOwnClass } from "../builtins/own-classes.js";
import { isKindOf } from "../federate/store/classes.js";
import { leafName, membersOf } from "../omt/lookup.js";
import type { ClassDefinition } from "../omt/model.js";
import { TIMESTAMP } from "../rti/vocabulary.js";
import { ExerciseFederates } from "./federates.js";
import type { ExerciseGuest } from "./guest.js";
import type { TrafficEvent } from "./traffic.js";
import { unlessThrown } from "../system/unless-thrown.js";

/** A first timestamp beyond this many seconds is a date, and the logs count from it. */
const MAX_FIRST_SECONDS = 1e6;
const NOTHING = { tag: new Uint8Array(), values: new Map<string, Uint8Array>() };

/** The arguments that the callbacks of all messages end with. */
type Delivery = [
  tag: Uint8Array,
  time: number | undefined,
  sent: number,
  received: number,
  way: number,
  from: number,
  ...more: unknown[],
];

interface HeardObject {
  readonly id: string;
  readonly objectClass: number;
  readonly className: string;
  /** The time of its latest event. */
  time: number;
}

/** fusim's federates put the class before an agent's id, as in `Fish#swarm-3`, and the logs leave that out. */
export function shortId(className: string, name: string): string {
  const prefix = `${leafName(className)}#`;
  return name.startsWith(prefix) && name !== prefix ? name.slice(prefix.length) : name;
}

const PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };
export type ExerciseTimeUnit = keyof typeof PER_SECOND;

/** Turns a joined federation's logical times into seconds. */
export function inSeconds(
  { rti }: ExerciseGuest,
  unit: ExerciseTimeUnit = rti.hasIntegerTime ? "us" : "s",
): (time: number) => number {
  return (time) => time / PER_SECOND[unit];
}

/** Subscribes to all of a federation's classes, outside time management, and tells what happens in them. */
export class ExerciseListener {
  readonly federates: ExerciseFederates;
  readonly #started = performance.now();
  readonly #objects = new Map<number, HeardObject>();
  readonly #senders = new Map<number, string>();
  /** The time of each sender's latest timestamp. */
  readonly #reached = new Map<string, number>();
  readonly #guest: ExerciseGuest;
  readonly #secondsOf: (timestamp: number) => number;
  readonly #hear: (event: TrafficEvent) => void;
  #origin?: number;

  constructor(guest: ExerciseGuest, secondsOf: (timestamp: number) => number, hear: (event: TrafficEvent) => void) {
    [this.#guest, this.#secondsOf, this.#hear] = [guest, secondsOf, hear];
    const { rti } = guest;
    this.federates = new ExerciseFederates(rti, secondsOf);
    guest.listen(this.federates.callbacks);
    const interact = (
      handle: number,
      id: string,
      values: ReadonlyMap<number, Uint8Array>,
      delivery: Delivery,
    ): void => {
      const named = byName(values, (parameter) => rti.getParameterName(handle, parameter));
      this.#tell("interaction", { id, className: rti.getInteractionClassName(handle), time: 0 }, delivery, named);
    };
    guest.listen({
      discoverObjectInstance: (handle, objectClass, id, producer) => this.#discover(handle, objectClass, id, producer),
      reflectAttributeValues: (handle, values, ...delivery) => {
        // A restore brings objects back without a discovery.
        if (!this.#objects.has(handle))
          this.#discover(handle, rti.getKnownObjectClassHandle(handle), rti.getObjectInstanceName(handle), delivery[5]);
        const object = this.#objects.get(handle);
        if (!object) return;
        const named = byName(values, (attribute) => rti.getAttributeName(object.objectClass, attribute));
        this.#tell("update", object, delivery, named);
      },
      removeObjectInstance: (handle, ...delivery) => this.#remove(handle, delivery),
      receiveInteraction: (handle, values, ...delivery) => interact(handle, "", values, delivery),
      receiveDirectedInteraction: (handle, target, values, ...delivery) =>
        interact(handle, this.#objects.get(target)?.id ?? "", values, delivery),
      federationRestored: () => {
        for (const [handle, { id }] of this.#objects)
          if (unlessThrown(() => rti.getObjectInstanceName(handle)) !== id) this.#remove(handle, untimed(0));
      },
    });
  }

  /** Seconds since the start, to a microsecond. */
  get clock(): number {
    return Math.round(1000 * (performance.now() - this.#started)) / 1e6;
  }

  /** Subscribes, and asks once for the values of the objects that are there already. */
  async subscribe(): Promise<void> {
    const { rti } = this.#guest;
    const { objectClasses, interactionClasses } = rti.model;
    await this.federates.subscribe();
    // An object keeps the class as which it was discovered, so subclasses go first.
    const classes = objectClasses.filter(isOwnClass).toReversed();
    const handlesOf = (name: string, members: readonly { name: string }[]): [number, number[]] => {
      const handle = rti.getObjectClassHandle(name);
      return [handle, members.map((member) => rti.getAttributeHandle(handle, member.name))];
    };
    await Promise.all([
      ...classes.flatMap(({ name }) => {
        const all = membersOf(objectClasses, name);
        const own = all.filter(({ standard }) => !standard);
        const [handle, attributes] = handlesOf(name, own.length > 0 ? own : all);
        const directed = directedAt(objectClasses, name).map((each) => rti.getInteractionClassHandle(each));
        return [
          rti.subscribeObjectClassAttributes(handle, attributes),
          directed.length > 0 && rti.subscribeObjectClassDirectedInteractions(handle, directed, true),
        ];
      }),
      ...interactionClasses
        .filter(isOwnClass)
        .toReversed()
        .map(({ name }) => rti.subscribeInteractionClass(rti.getInteractionClassHandle(name))),
    ]);
    await Promise.all(
      classes
        .filter(({ members }) => members.length > 0)
        .map(({ name, members }) => rti.requestClassAttributeValueUpdate(...handlesOf(name, members))),
    );
  }

  #discover(handle: number, objectClass: number, id: string, producer: number): void {
    const className = this.#guest.rti.getObjectClassName(objectClass);
    if (/^HLAobjectRoot\.(HLAmanager|Fusim)/.test(className)) return;
    const object = { id, objectClass, className, time: 0 };
    this.#objects.set(handle, object);
    this.#tell("register", { ...object }, untimed(producer));
  }

  #remove(handle: number, delivery: Delivery): void {
    const object = this.#objects.get(handle);
    this.#objects.delete(handle);
    if (object) this.#tell("remove", object, delivery);
  }

  #tell(
    kind: TrafficEvent["kind"],
    subject: Omit<HeardObject, "objectClass">,
    [tag, timestamp, sentOrder, , , producer]: Delivery,
    values: TrafficEvent["values"] = NOTHING.values,
  ): void {
    const { id, className } = subject;
    const at = this.clock;
    const sender = this.#nameOf(producer);
    // Starting values and answers to requests have no timestamp, and belong among their sender's other updates.
    const keepsTime = kind === "update" && timestamp === undefined && this.federates.regulates(sender);
    const unstamped = Math.max(subject.time, keepsTime ? (this.#reached.get(sender) ?? 0) : at);
    const time = (subject.time = timestamp === undefined ? unstamped : this.#timeOf(timestamp, at));
    if (timestamp !== undefined) this.#reached.set(sender, time);
    this.#hear({ kind, at, time, timestamp, isOrdered: sentOrder === TIMESTAMP, className, id, sender, tag, values });
  }

  #timeOf(timestamp: number, at: number): number {
    const seconds = this.#secondsOf(Number(timestamp));
    if (!Number.isFinite(seconds)) return at;
    this.#origin ??= seconds > MAX_FIRST_SECONDS ? seconds - at : 0;
    return Math.max(0, this.#origin === 0 ? seconds : Math.round(1e6 * (seconds - this.#origin)) / 1e6);
  }

  /** A federate's last messages may come after it has left. */
  #nameOf(producer: number): string {
    const name = this.#senders.get(producer) ?? unlessThrown(() => this.#guest.rti.getFederateName(producer));
    if (name !== undefined) this.#senders.set(producer, name);
    return name ?? "";
  }
}

function byName(values: ReadonlyMap<number, Uint8Array>, nameOf: (handle: number) => string): TrafficEvent["values"] {
  return new Map([...values].map(([handle, bytes]) => [nameOf(handle), bytes]));
}

/** The interaction classes that can be directed at the objects of a class. */
function directedAt(classes: readonly ClassDefinition[], className: string): string[] {
  const above = classes.filter(({ name }) => isKindOf(className, name));
  return [...new Set(above.flatMap(({ directedInteractions = [] }) => directedInteractions))];
}

const untimed = (producer: number): Delivery => [NOTHING.tag, undefined, 0, 0, 0, producer];
