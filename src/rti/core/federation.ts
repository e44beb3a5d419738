import { refuse } from "../exceptions.js";
import type { CallbackWay, Message } from "../messages.js";
import { type CallbackArguments, type CallbackName, callbacks } from "../services.js";
import type { ServiceArguments, ServiceName, ServiceResult } from "../services.js";
import { isViewer } from "../viewers.js";
import { PlanCache } from "../shared/batches.js";
import { Catalogue, type ClassEntry } from "../shared/catalogue.js";
import { notKnown } from "../shared/holdings.js";
import type { executionServices } from "../table/services.js";
import type { FixedSwitch } from "../vocabulary.js";
import { RegionMatcher } from "./region-matcher.js";
import type { UpdatePlan } from "./routes.js";
import type { Restore, Save, Snapshots } from "./snapshot.js";
import type { Instance, JoinedFederate, SaveRequest, State } from "./state.js";

/** The handlers of the services that a joined federate calls. */
export type Handlers = {
  [Name in Exclude<ServiceName, keyof typeof executionServices>]: (
    federation: Federation,
    member: JoinedFederate,
    ...args: ServiceArguments<Name>
  ) => ServiceResult<Name>;
};

/** What a federation needs from its RTI. */
export interface FederationHost {
  readonly snapshots: Snapshots | undefined;
  /** The last tick, in milliseconds. */
  now: number;
  /** Calls a service as if the member had, and throws what it would have got. */
  callFor(federation: Federation, member: JoinedFederate, service: ServiceName, args: readonly unknown[]): void;
}

/** Some attributes of an instance, and the member that acts on them. */
export interface InstanceAttributes {
  readonly federation: Federation;
  readonly member: JoinedFederate;
  readonly instance: Instance;
  readonly attributes: readonly number[];
}

export function message<Name extends CallbackName>(name: Name, ...args: CallbackArguments<Name>): Message {
  return { name, args };
}

/** One connection, and what the core keeps for it that no snapshot needs. */
export class RtiClient {
  /** Failed saves and restores not yet acknowledged. Until then, its save and restore calls refer to those. */
  unacknowledgedFailures = 0;
  joined: { readonly federation: Federation; readonly member: JoinedFederate } | undefined;
  /** The machine that the federate runs on, as it said when it joined. */
  host = "";
  /** Whether it reads and writes the MOM's values as HLA 4 encodes them. */
  isHla4 = false;
  /** What it was last told to report: its calls, and its exceptions. */
  reporting: readonly [calls: boolean, exceptions: boolean] = [false, false];
  reliable: Message[] = [];
  bestEffort: Message[] = [];
  /** Routes of the updates that it sends with a timestamp in force, and without. */
  readonly plans = { stamped: new PlanCache<UpdatePlan>(), unstamped: new PlanCache<UpdatePlan>() };
  /** The receivers whose queues its messages have filled. */
  readonly filled = new Set<JoinedFederate>();
  /** The clients that have callbacks to hand over. */
  readonly #pending: RtiClient[];

  constructor(
    readonly connection: number,
    pending: RtiClient[],
  ) {
    this.#pending = pending;
  }

  send(message: Message, way: CallbackWay = "reliable"): void {
    if (this.reliable.length === 0 && this.bestEffort.length === 0) this.#pending.push(this);
    this[way].push(message);
  }

  /** Makes it another member, or none, and drops what it kept for the last. */
  become(joined: RtiClient["joined"]): void {
    this.joined = joined;
    this.forgetPlans();
    this.filled.clear();
  }

  forgetPlans(): void {
    this.plans.stamped.clear();
    this.plans.unstamped.clear();
  }
}

/** A federation execution: its saved state, and its derived and temporary state. */
export class Federation {
  state!: State;
  catalogue!: Catalogue;
  matcher!: RegionMatcher;
  /** By slot. */
  clients: RtiClient[] = [];
  nextSave: SaveRequest | undefined;
  save: Save | undefined;
  restore: Restore | undefined;
  /** Whether something has happened that may allow a grant. */
  needsGrantCheck = false;
  /** A granted member whose bound holds back everyone that waits. Until it advances, no grant is possible. */
  blocker: JoinedFederate | undefined;

  constructor(
    readonly name: string,
    readonly host: FederationHost,
    state: State,
  ) {
    this.adopt(state);
  }

  adopt(state: State): void {
    this.state = state;
    this.catalogue = Catalogue.of(state.fdd);
    this.matcher = new RegionMatcher(state.regions);
  }

  get members(): JoinedFederate[] {
    return this.state.members;
  }

  /** The members that a save or a restore involves. */
  get savingMembers(): JoinedFederate[] {
    return this.state.members.filter((member) => !isViewer(member));
  }

  isOn(name: FixedSwitch): boolean {
    return this.state.switches?.[name] === "true";
  }

  member(handle: number): JoinedFederate | undefined {
    return this.state.members.find((member) => member.handle === handle);
  }

  requireMember(handle: number): JoinedFederate {
    return this.member(handle) ?? refuse("InvalidFederateHandle", `No joined federate has the handle ${handle}.`);
  }

  /** An instance that the member knows. */
  known(member: JoinedFederate, object: number): Instance {
    const instance = this.state.instances.get(object);
    return instance?.knownAs[member.slot] ? instance : notKnown(object);
  }

  /** The class that the member knows an instance as. */
  knownClass(member: JoinedFederate, { knownAs }: Instance): ClassEntry {
    return this.catalogue.objects.get(knownAs[member.slot]);
  }

  /** The instances of a class and of its subclasses. */
  *instancesOf(objectClass: number): Generator<Instance> {
    for (const handle of this.catalogue.objects.get(objectClass).family) {
      yield* this.state.instancesByClass.get(handle) ?? [];
    }
  }

  tell<Name extends CallbackName>(member: JoinedFederate, name: Name, ...args: CallbackArguments<Name>): void {
    this.send(member, { name, args });
  }

  tellAll<Name extends CallbackName>(name: Name, ...args: CallbackArguments<Name>): void {
    const shared = { name, args };
    for (const member of this.members) this.send(member, shared);
  }

  /** Tells of a save's or a restore's progress. */
  tellSavers<Name extends CallbackName>(name: Name, ...args: CallbackArguments<Name>): void {
    for (const member of this.savingMembers) this.send(member, { name, args });
  }

  /** During a save or a restore most callbacks wait, so that none falls between a federate's state and the RTI's. */
  send(member: JoinedFederate, callback: Message, way?: CallbackWay): void {
    if (member.leaving) return;
    if ((this.save || this.restore) && !callbacks[callback.name as CallbackName].anytime) member.held.push(callback);
    else this.clients[member.slot].send(callback, way);
  }

  releaseHeld(): void {
    for (const member of this.members) for (const callback of member.held.splice(0)) this.send(member, callback);
    this.recheckGrants();
  }

  recheckGrants(): void {
    this.needsGrantCheck = true;
    this.blocker = undefined;
  }

  /** Drops the routes that may include this instance. */
  replan(instance: Instance): void {
    let last;
    for (const { owner } of instance.holdings.values()) {
      const member = owner === last ? undefined : this.member(owner);
      if (member) this.clients[member.slot].forgetPlans();
      last = owner;
    }
  }

  replanAll(): void {
    for (const { slot } of this.members) this.clients[slot].forgetPlans();
  }
}
