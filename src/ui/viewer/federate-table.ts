import type { FederateAmbassador, RtiAmbassador } from "../../ambassador/index.js";
import type { Status } from "../../federate/run/control.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import { valuesOfRow } from "../../rti/shared/batches.js";
import { isViewer } from "../../rti/viewers.js";
import { decodeIfAble } from "./values.js";

const MOM_CLASS = "HLAobjectRoot.HLAmanager.HLAfederate";
const MOM_ATTRIBUTES = [
  "HLAfederateName",
  "HLAfederateType",
  "HLAtimeRegulating",
  "HLAtimeConstrained",
  "HLAtimeManagerState",
  "HLAlogicalTime",
  "HLAlookahead",
  "HLAupdatesSent",
  "HLAinteractionsSent",
  "HLAreflectionsReceived",
  "HLAinteractionsReceived",
  "HLATSOlength",
  "HLAtimeGrantedTime",
  "HLAtimeAdvancingTime",
];

export type MomValues = Record<string, unknown>;

export interface FederateRow {
  readonly name: string;
  readonly role: "master" | "timed" | "free" | "viewer";
  /** Absent for one that keeps no time. */
  readonly seconds?: number;
  /** Updates and interactions per second. */
  readonly sent?: number;
  readonly received?: number;
  readonly queued: number;
  /** The share of the time in which it was at work, and not waiting for a grant. */
  readonly busy?: number;
}

/** The MOM's counters at one moment. */
interface Reading {
  readonly sent: number;
  readonly received: number;
  readonly granted: number;
  /** Milliseconds since the federate joined, by the RTI's clock. */
  readonly age: number;
}

const POLL_MILLISECONDS = 500;
const SILENCE_MILLISECONDS = 5000;
const KEPT_READINGS = 5;
/** The MOM's counters stop here. */
const MAX_COUNT = 2 ** 31 - 1;

/** The federates as the MOM describes them. It asks for the values, which leaves their report periods to others. */
export class FederateTable {
  rows: readonly FederateRow[] = [];
  /** Its federate must pass these on to it. */
  readonly callbacks: FederateAmbassador;
  /** For a federate that needs no other class's updates row by row: unpacking a large class would take a whole frame. */
  readonly reflectBatch: NonNullable<FederateAmbassador["reflectBatch"]>;
  /** The latest values of each. */
  protected federates: readonly MomValues[] = [];
  #hasChanged = false;
  #readings = new Map<string, Reading[]>();
  #status: Status = "Running";
  #askedAt = -Infinity;
  #heardAt = performance.now();
  readonly #rti: RtiAmbassador;
  readonly #objectClass: number;
  readonly #attributes: number[];
  readonly #secondsOf: (logicalTime: number) => number;

  constructor(rti: RtiAmbassador, secondsOf: (logicalTime: number) => number) {
    const objectClass = (this.#objectClass = rti.getObjectClassHandle(MOM_CLASS));
    this.#attributes = MOM_ATTRIBUTES.map((name) => rti.getAttributeHandle(objectClass, name));
    this.#rti = rti;
    this.#secondsOf = secondsOf;

    const { members } = classInfo(rti.model, rti.model.objectClasses, MOM_CLASS);
    const known = new Map<number, MomValues>();
    const noteChange = (): void => void ([this.federates, this.#hasChanged] = [[...known.values()], true]);
    this.callbacks = {
      discoverObjectInstance: (object, knownAs) => {
        if (knownAs !== objectClass) return;
        known.set(object, Object.fromEntries(members.map(({ name, codec }) => [name, codec.initial()])));
        rti
          .requestAttributeValueUpdate(object, [rti.getAttributeHandle(objectClass, "HLAfederateName")])
          .catch(() => {});
      },
      reflectAttributeValues: (object, values) => {
        const federate = known.get(object);
        if (!federate) return;
        for (const [attribute, bytes] of values) {
          const name = rti.getAttributeName(objectClass, attribute);
          const { codec } = members.find((each) => each.name === name)!;
          federate[name] = decodeIfAble(codec, bytes) ?? codec.initial();
        }
        noteChange();
      },
      removeObjectInstance: (object) => void (known.delete(object) && noteChange()),
    };
    this.reflectBatch = (batch, ...rest) => {
      if (!known.has(batch.objects[0])) return;
      batch.objects.forEach((object, row) =>
        this.callbacks.reflectAttributeValues!(object, valuesOfRow(batch, row), ...rest),
      );
    };
  }

  async subscribe(): Promise<void> {
    await this.#rti.subscribeObjectClassAttributes(this.#objectClass, this.#attributes);
    await this.#rti.requestClassAttributeValueUpdate(this.#objectClass, this.#attributes);
  }

  /** Whether the RTI has stopped answering, as when it is out of reach or saves a large checkpoint. */
  get isSilent(): boolean {
    return performance.now() > this.#heardAt + SILENCE_MILLISECONDS;
  }

  /** The one that the others wait for most. It is the master while that paces or pauses the run. */
  get bottleneck(): FederateRow | undefined {
    const timed = this.rows.filter(({ busy }) => busy !== undefined);
    if (this.#status === "Paused") return timed.find(({ role }) => role === "master");
    return timed.toSorted((a, b) => b.busy! - a.busy!).find(({ busy }) => busy! > 0);
  }

  /** Returns a line for each federate that has joined or left. */
  update(status: Status = "Running"): string[] {
    const isOver = (this.#status = status) === "Finished";
    // By the last frame, the RTI may be gone.
    if (!isOver) this.#poll();
    if (!this.#hasChanged) return [];
    this.#hasChanged = false;
    this.#heardAt = performance.now();
    const before = this.#readings;
    const federates = this.federates.filter(({ HLAfederateName }) => HLAfederateName !== "");
    this.#readings = new Map(
      federates.map((each) => [each.HLAfederateName as string, withReading(before, each)] as const),
    );
    const rank = ({ role }: FederateRow): number => ["master", "timed", "free", "viewer"].indexOf(role);
    this.rows = federates
      .map((each) => this.#rowOf(each))
      .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en", { numeric: true }));

    if (before.size === 0 || isOver) return [];
    const only = (a: typeof before, b: typeof before): string[] => [...a.keys()].filter((name) => !b.has(name));
    return [
      ...only(this.#readings, before).map((name) => `${name} has joined.`),
      ...only(before, this.#readings).map((name) => `${name} has left.`),
    ];
  }

  protected secondsIn(bytes: unknown): number | undefined {
    const time = Buffer.from(bytes as number[]);
    if (time.length < 8) return undefined;
    return this.#secondsOf(this.#rti.hasIntegerTime ? Number(time.readBigInt64BE()) : time.readDoubleBE());
  }

  #poll(): void {
    if (performance.now() < this.#askedAt + POLL_MILLISECONDS) return;
    this.#askedAt = performance.now();
    // A refusal, as during a save, is retried at the next poll.
    this.#rti.requestClassAttributeValueUpdate(this.#objectClass, this.#attributes).catch(() => {});
  }

  #rowOf(values: MomValues): FederateRow {
    const name = values.HLAfederateName as string;
    const readings = this.#readings.get(name)!;
    const [first, last] = [readings[0], readings.at(-1)!];
    const perMillisecond = (count: keyof Reading, scale: number): number | undefined =>
      readings.length > 1 && last[count] < MAX_COUNT
        ? (scale * (last[count] - first[count])) / (last.age - first.age)
        : undefined;
    const regulates = values.HLAtimeRegulating === true;
    const watches = isViewer({ type: values.HLAfederateType as string });
    return {
      name,
      role: name === "master" ? "master" : regulates ? "timed" : watches ? "viewer" : "free",
      seconds: regulates ? this.secondsIn(values.HLAlogicalTime) : undefined,
      sent: perMillisecond("sent", 1000),
      received: perMillisecond("received", 1000),
      queued: values.HLATSOlength as number,
      busy: regulates ? perMillisecond("granted", 1) : undefined,
    };
  }
}

function withReading(before: ReadonlyMap<string, Reading[]>, federate: MomValues): Reading[] {
  const counts = federate as Record<string, number>;
  const reading = {
    sent: counts.HLAupdatesSent + counts.HLAinteractionsSent,
    received: counts.HLAreflectionsReceived + counts.HLAinteractionsReceived,
    granted: counts.HLAtimeGrantedTime,
    age: counts.HLAtimeGrantedTime + counts.HLAtimeAdvancingTime,
  };
  // The counters are still empty when only the federate's name has come.
  const earlier = before.get(federate.HLAfederateName as string)?.filter(({ age }) => age > 0 && age < reading.age);
  return [...(earlier ?? []), reading].slice(-KEPT_READINGS);
}
