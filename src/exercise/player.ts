import { UserError } from "../diagnostics/diagnostic.js";
import type { OrderedRows } from "../formats/csv/ordered-rows.js";
import { membersOf } from "../omt/lookup.js";
import { later, plus } from "../rti/shared/logical-time.js";
import { RECEIVE, TIMESTAMP } from "../rti/vocabulary.js";
import { getOrInsert } from "../system/get-or-insert.js";
import type { ExerciseGuest } from "./guest.js";
import type { TrafficEvent } from "./traffic.js";

/** What the player must know of a recording before it starts. */
export class TrafficSurvey {
  duration = 0;
  count = 0;
  /** The attributes that each object class has values of. */
  readonly objectClasses = new Map<string, Set<string>>();
  /** The classes of the objects that each interaction class was directed at. "" stands for none. */
  readonly interactionClasses = new Map<string, Set<string>>();
  /** The ordered events that no later one comes before in time, by their numbers. */
  readonly bounds: { readonly index: number; readonly timestamp: number }[] = [];
  readonly #classOf = new Map<string, string>();

  add({ kind, at, className, id, values, timestamp, isOrdered }: TrafficEvent): void {
    const classes = kind === "interaction" ? this.interactionClasses : this.objectClasses;
    const names = getOrInsert(classes, className, () => new Set());
    if (kind === "interaction") names.add(this.#classOf.get(id) ?? "");
    else for (const name of values.keys()) names.add(name);
    if (kind === "register") this.#classOf.set(id, className);
    if (kind === "remove") this.#classOf.delete(id);
    while (isOrdered && this.bounds.length > 0 && this.bounds.at(-1)!.timestamp >= timestamp!) this.bounds.pop();
    if (isOrdered) this.bounds.push({ index: this.count, timestamp: timestamp! });
    this.count++;
    this.duration = at;
  }
}

interface PlayedInstance {
  readonly handle: number;
  readonly objectClass: number;
  readonly values: Map<number, Uint8Array>;
  /** The order of each attribute that has been sent with a timestamp. */
  readonly orders: Map<number, number>;
  /** The timestamp of its latest ordered update. */
  time?: number;
}

/** Sends a recording's events into a federation, with their bytes, tags and timestamps. The caller sets the pace. */
export class ExercisePlayer {
  /** The event that `play` sends next. */
  next?: TrafficEvent;
  readonly #guest: ExerciseGuest;
  readonly #traffic: OrderedRows<TrafficEvent, TrafficSurvey>;
  readonly #say: (line: string) => void;
  readonly #live = new Map<string, PlayedInstance>();
  readonly #byHandle = new Map<number, PlayedInstance>();
  readonly #reserved = new Set<string>();
  readonly #interactionOrders = new Map<number, number>();
  #events!: Iterator<TrafficEvent, undefined>;
  #index = 0;
  #bound = 0;
  /** The least timestamp that it may send, and what it adds to the recorded ones so that they are not below that. */
  #time = 0;
  #shift = 0;
  #answer?: (succeeded: boolean) => void;

  constructor(guest: ExerciseGuest, traffic: OrderedRows<TrafficEvent, TrafficSurvey>, say: (line: string) => void) {
    [this.#guest, this.#traffic, this.#say] = [guest, traffic, say];
    const { rti } = guest;
    const granted = (time: number, strictly?: boolean): void => {
      this.#time = strictly ? plus({ whole: rti.hasIntegerTime }, time, 1) : time;
      this.#answer?.(true);
    };
    guest.listen({
      timeRegulationEnabled: granted,
      timeAdvanceGrant: granted,
      objectInstanceNameReservationSucceeded: () => this.#answer?.(true),
      objectInstanceNameReservationFailed: () => this.#answer?.(false),
      serviceFailed: (service, name, text) => guest.fail(new UserError(`${service} failed with ${name}: ${text}`)),
      provideAttributeValueUpdate: (object, attributes) => {
        const values = [...(this.#byHandle.get(object)?.values ?? [])].filter(([each]) => attributes.includes(each));
        if (values.length > 0) rti.updateAttributeValues(object, new Map(values));
      },
    });
  }

  /** Publishes what the recording has, and regulates if any of that came in timestamp order. */
  async declare(): Promise<void> {
    const { rti } = this.#guest;
    const { objectClasses, interactionClasses, bounds } = this.#traffic.survey;
    for (const [className, names] of objectClasses) {
      const handle = rti.getObjectClassHandle(className);
      const published = names.size > 0 ? [...names] : [membersOf(rti.model.objectClasses, className).at(-1)!.name];
      const attributes = published.map((name) => rti.getAttributeHandle(handle, name));
      await rti.publishObjectClassAttributes(handle, attributes);
    }
    for (const [className, targets] of interactionClasses) {
      const handle = rti.getInteractionClassHandle(className);
      for (const target of targets)
        await (target
          ? rti.publishObjectClassDirectedInteractions(rti.getObjectClassHandle(target), [handle])
          : rti.publishInteractionClass(handle));
    }
    if (bounds.length > 0) await this.#ask(() => rti.enableTimeRegulation(0));
  }

  /** Gives the objects the state that they had just before a time. The interactions up to then are left out. */
  async seek(seconds: number): Promise<void> {
    const traffic = this.#traffic;
    this.#events = (function* () {
      for (const group of traffic.groups(0)) yield* group;
      return undefined;
    })();
    [this.#index, this.#bound] = [-1, 0];
    const states = new Map<string, { className: string; values: Map<string, Uint8Array> }>();
    for (this.#step(); this.next && this.next.at < seconds; this.#step()) {
      const { kind, id, className, values } = this.next;
      if (kind === "register") states.set(id, { className, values: new Map() });
      if (kind === "remove") states.delete(id);
      if (kind === "update") for (const [name, bytes] of values) states.get(id)?.values.set(name, bytes);
    }
    const { rti } = this.#guest;
    const first = traffic.survey.bounds[this.#bound]?.timestamp;
    // Logical time cannot go back, so the timestamps go on from the latest that has been sent.
    for (const { time = 0 } of this.#live.values()) if (time > this.#time) await this.#advanceTo(time);
    if (first !== undefined) this.#shift = later(0, this.#plus(this.#time, -first));
    for (const [id, { objectClass }] of this.#live) {
      const className = states.get(id)?.className;
      if (!className || rti.getObjectClassHandle(className) !== objectClass) this.#remove(id);
    }
    for (const [id, { className, values }] of states) {
      const instance = this.#live.get(id) ?? (await this.#register(id, className));
      instance.values.clear();
      // Behind updates that may still wait in a subscriber's queue.
      const time = instance.time === undefined ? undefined : this.#time;
      if (values.size > 0) await this.#update(instance, values, undefined, time, time !== undefined);
    }
    await this.#advance();
  }

  /** Sends the next event. */
  async play(): Promise<void> {
    const { rti } = this.#guest;
    const { kind, id, className, values, tag, timestamp, isOrdered } = this.next!;
    const time = timestamp === undefined ? undefined : this.#plus(timestamp, this.#shift);
    const instance = this.#live.get(id);
    if (kind === "register" && !instance) await this.#register(id, className);
    if (kind === "update")
      await this.#update(instance ?? (await this.#register(id, className)), values, tag, time, isOrdered);
    if (kind === "remove" && instance) this.#remove(id, tag, time);
    if (kind === "interaction") {
      const handle = rti.getInteractionClassHandle(className);
      const parameters = new Map([...values].map(([name, bytes]) => [rti.getParameterHandle(handle, name), bytes]));
      const order = isOrdered ? TIMESTAMP : RECEIVE;
      if (!instance && time !== undefined && this.#regulates && this.#interactionOrders.get(handle) !== order) {
        this.#interactionOrders.set(handle, order);
        await rti.changeInteractionOrderType(handle, order);
      }
      if (instance) rti.sendDirectedInteraction(handle, instance.handle, parameters, tag, time);
      else rti.sendInteraction(handle, parameters, tag, time);
    }
    this.#step();
    await this.#advance();
  }

  /** Removes the objects that are left. */
  clear(): void {
    for (const id of this.#live.keys()) this.#remove(id);
  }

  get #regulates(): boolean {
    return this.#traffic.survey.bounds.length > 0;
  }

  #plus(a: number, b: number): number {
    return plus({ whole: this.#guest.rti.hasIntegerTime }, a, b);
  }

  #step(): void {
    this.next = this.#events.next().value;
    this.#index++;
    while (this.#traffic.survey.bounds[this.#bound]?.index < this.#index) this.#bound++;
  }

  /** Lets constrained federates go on up to the earliest timestamp that is still to come. */
  async #advance(): Promise<void> {
    const bound = this.#traffic.survey.bounds[this.#bound];
    const time = bound ? this.#plus(bound.timestamp, this.#shift) : this.#time;
    if (time > this.#time) await this.#advanceTo(time);
  }

  #advanceTo(time: number): Promise<unknown> {
    return this.#ask(async () => this.#guest.rti.timeAdvanceRequestAvailable(time));
  }

  /** Makes a call, and waits for the callback that answers it. */
  #ask(call: () => Promise<void>): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#answer = resolve;
      call().catch(reject);
    });
  }

  async #register(id: string, className: string): Promise<PlayedInstance> {
    const { rti } = this.#guest;
    const objectClass = rti.getObjectClassHandle(className);
    // A name that the RTI has made up cannot be asked for, and one whose object is deleted may not be free yet.
    const isWanted = !id.startsWith("HLA");
    const isNamed = isWanted && (await this.#reserve(id));
    if (isWanted && !isNamed) this.#say(`warning: the name "${id}" is taken, so the RTI names that object.`);
    const handle = rti.registerObjectInstance(objectClass, isNamed ? id : undefined);
    const instance = { handle, objectClass, values: new Map(), orders: new Map() };
    this.#live.set(id, instance);
    this.#byHandle.set(handle, instance);
    return instance;
  }

  async #reserve(id: string): Promise<boolean> {
    const { rti } = this.#guest;
    if (this.#reserved.delete(id)) await rti.releaseObjectInstanceName(id).catch(() => {});
    const isReserved = await this.#ask(() => rti.reserveObjectInstanceName(id));
    if (isReserved) this.#reserved.add(id);
    return isReserved;
  }

  async #update(
    instance: PlayedInstance,
    named: TrafficEvent["values"],
    tag: Uint8Array | undefined,
    time: number | undefined,
    isOrdered: boolean,
  ): Promise<void> {
    const { rti } = this.#guest;
    const { handle, objectClass, orders } = instance;
    const values = new Map([...named].map(([name, bytes]) => [rti.getAttributeHandle(objectClass, name), bytes]));
    const order = isOrdered ? TIMESTAMP : RECEIVE;
    const changed =
      time !== undefined && this.#regulates ? [...values.keys()].filter((each) => orders.get(each) !== order) : [];
    for (const attribute of changed) orders.set(attribute, order);
    if (changed.length > 0) await rti.changeAttributeOrderType(handle, changed, order);
    for (const [attribute, bytes] of values) instance.values.set(attribute, bytes);
    if (isOrdered) instance.time = later(instance.time ?? 0, time!);
    rti.updateAttributeValues(handle, values, tag, time);
  }

  /** A removal without a timestamp would overtake the object's ordered updates, so it then gets one. */
  #remove(id: string, tag?: Uint8Array, time?: number): void {
    const instance = this.#live.get(id)!;
    const stamp = time ?? instance.time;
    this.#live.delete(id);
    this.#byHandle.delete(instance.handle);
    this.#guest.rti.deleteObjectInstance(instance.handle, tag, stamp === undefined ? stamp : later(stamp, this.#time));
  }
}
