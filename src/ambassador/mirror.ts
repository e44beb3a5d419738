import { deserialize, serialize } from "node:v8";
import type { Batch } from "../rti/batch.js";
import { refuse } from "../rti/exceptions.js";
import { PlanCache } from "../rti/shared/batches.js";
import { Catalogue, type ClassEntry } from "../rti/shared/catalogue.js";
import { checkStamp, checkTime, newClock } from "../rti/shared/clock.js";
import { type Holdings, noPrivilege, notKnown, notOwned, without } from "../rti/shared/holdings.js";
import { type Publisher, withNewOwner } from "../rti/shared/publications.js";
import { ownRegion, type Region } from "../rti/shared/regions.js";
import { isRetractable, newRetractions, remember, type Retractor } from "../rti/shared/retractions.js";
import { type JoinResult, type Fdd, madeHandle, nameOf, TIMESTAMP } from "../rti/vocabulary.js";

export interface KnownInstance {
  readonly handle: number;
  readonly objectClass: number;
  /** Absent where it is the default name. */
  readonly name: string | undefined;
  /** Only this federate's attributes. */
  holdings: Holdings;
  /** An older instance of the same name, such as one whose removal is still queued. */
  namesake?: number;
}

/** Plain data, so that it can be saved. */
interface MirrorState extends Publisher, Retractor<{ deleted?: KnownInstance }> {
  readonly federate: number;
  readonly federates: Map<number, string>;
  readonly instances: Map<number, KnownInstance>;
  readonly reserved: Set<string>;
  readonly regions: Map<number, Region>;
  readonly serials: Record<"instance" | "region" | "retraction", number>;
}

/** The ambassador's copy of its federate's state in the RTI: enough to check a call without asking the RTI. */
export class Mirror {
  catalogue: Catalogue;
  /** For each shape of batch, whether any of it prefers timestamp order. */
  readonly #checked = new PlanCache<boolean>();
  /** Made when a name is first looked up, which most federates never do. */
  #byName?: Map<string, number>;

  constructor(
    readonly state: MirrorState,
    fdd: Fdd,
  ) {
    this.catalogue = Catalogue.of(fdd);
  }

  static joined({ federate, fdd, timeImplementation, federates }: JoinResult): Mirror {
    const state: MirrorState = {
      federate,
      clock: newClock(timeImplementation),
      federates: new Map(federates),
      publications: new Map(),
      interactions: { plain: new Map(), directed: new Map() },
      instances: new Map(),
      reserved: new Set(),
      regions: new Map(),
      retractions: newRetractions(),
      serials: { instance: 0, region: 0, retraction: 0 },
    };
    return new Mirror(state, fdd);
  }

  /** A member added to a team gets a teammate's saved state, without its instances, regions and retractions. */
  static restored(saved: Uint8Array, fdd: Fdd, federate: number): Mirror {
    const state = deserialize(saved) as MirrorState;
    if (state.federate === federate) return new Mirror(state, fdd);
    const own = { federate, publications: withNewOwner(state, federate), regions: new Map() };
    const mirror = new Mirror({ ...state, ...own, retractions: newRetractions() }, fdd);
    for (const { handle, holdings } of state.instances.values()) if (holdings.size > 0) mirror.forget(handle);
    return mirror;
  }

  /** A viewer keeps only its interactions over a restore. */
  rejoined(admission: JoinResult): Mirror {
    return new Mirror({ ...Mirror.joined(admission).state, interactions: this.state.interactions }, admission.fdd);
  }

  save(): Uint8Array {
    return serialize(this.state);
  }

  newHandle(kind: keyof MirrorState["serials"]): number {
    return madeHandle(this.state.federate, ++this.state.serials[kind]);
  }

  instance(object: number): KnownInstance {
    return this.state.instances.get(object) ?? notKnown(object);
  }

  classOf({ objectClass }: KnownInstance): ClassEntry {
    return this.catalogue.objects.get(objectClass);
  }

  region(handle: number): Region {
    return ownRegion(this.state.regions, this.state.federate, handle);
  }

  /** The newest instance that was given this name. */
  named(name: string): KnownInstance | undefined {
    const { instances } = this.state;
    if (!this.#byName) {
      this.#byName = new Map();
      for (const instance of instances.values()) this.learn(instance);
    }
    return instances.get(this.#byName.get(name) ?? -1);
  }

  learn(instance: KnownInstance): void {
    const byName = this.#byName;
    this.state.instances.set(instance.handle, instance);
    if (!byName || instance.name === undefined) return;
    const namesake = byName.get(instance.name);
    // Setting it costs memory, even to nothing.
    if (namesake !== instance.namesake) instance.namesake = namesake;
    byName.set(instance.name, instance.handle);
  }

  forget(object: number): void {
    const { instances } = this.state;
    const byName = this.#byName;
    const instance = instances.get(object);
    if (!instance) return;
    instances.delete(object);
    const { name, namesake } = instance;
    if (name !== undefined && byName?.get(name) === object) {
      if (namesake !== undefined && instances.has(namesake)) byName.set(name, namesake);
      else byName.delete(name);
    }
    if (instance.holdings.size > 0) this.#checked.clear();
  }

  /** Changes what this federate owns of an instance, if it still knows the instance. */
  hold(object: number, change: (instance: KnownInstance) => Holdings): void {
    const instance = this.state.instances.get(object) ?? this.#revivable(object);
    if (instance) instance.holdings = change(instance);
    this.#checked.clear();
  }

  /** An instance that this federate deleted, and may yet bring back by a retraction. */
  #revivable(object: number): KnownInstance | undefined {
    for (const { deleted } of this.state.retractions.sent.values()) if (deleted?.handle === object) return deleted;
    return undefined;
  }

  release(object: number, attributes: readonly number[]): void {
    this.hold(object, ({ holdings }) => without(holdings, attributes));
  }

  /** Checks that this federate owns the attributes, and tells whether any prefers timestamp order. */
  checkOwned(instance: KnownInstance, attributes: Iterable<number>): boolean {
    let ordered = false;
    for (const attribute of attributes) {
      const { order } =
        instance.holdings.get(attribute) ?? notOwned(this.classOf(instance), nameOf(instance), attribute);
      ordered ||= order === TIMESTAMP;
    }
    return ordered;
  }

  checkBatch(batch: Batch): boolean {
    const known = this.#checked.get(batch);
    if (known !== undefined) return known;
    const attributes = batch.columns.map(({ attribute }) => attribute);
    let ordered = false;
    let last: Holdings | undefined;
    for (const object of batch.objects) {
      const instance = this.instance(object);
      if (instance.holdings !== last && this.checkOwned(instance, attributes)) ordered = true;
      last = instance.holdings;
    }
    return this.#checked.set(batch, ordered);
  }

  /** Checks the delete privilege, and tells whether it prefers timestamp order. */
  checkPrivilege(instance: KnownInstance): boolean {
    const { order } = instance.holdings.get(this.catalogue.privilege) ?? noPrivilege(nameOf(instance));
    return order === TIMESTAMP;
  }

  checkReserved(name: string): void {
    if (this.state.reserved.has(name)) return;
    refuse("ObjectInstanceNameNotReserved", `This federate holds no reservation of the name "${name}".`);
  }

  /** Checks a message's time. Gives a retraction handle if the message goes in timestamp order. */
  stamp(ordered: boolean, time: number | undefined, deleted?: KnownInstance): number | undefined {
    if (time === undefined) return undefined;
    const { clock } = this.state;
    checkTime(clock, time);
    if (!ordered || clock.regulating !== "on") return undefined;
    checkStamp(clock, time);
    const handle = this.newHandle("retraction");
    if (isRetractable(clock, time)) remember(this.state, handle, { time, deleted });
    return handle;
  }
}
