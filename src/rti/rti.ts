import { declarationHandlers } from "./core/declarations.js";
import { distributionHandlers } from "./core/distribution.js";
import { type Federation, type Handlers, type FederationHost, RtiClient, message } from "./core/federation.js";
import { interactionHandlers } from "./core/interactions.js";
import { join, leave, membershipHandlers, newFederation } from "./core/membership.js";
import { takeModules } from "./core/modules.js";
import { sendManagementChanges, tickManagement } from "./core/mom/objects.js";
import { report, reportCall, reportException } from "./core/mom/reports.js";
import { timeBytes } from "./core/mom/values.js";
import { objectHandlers } from "./core/objects.js";
import { ownershipHandlers } from "./core/ownership.js";
import { restoreHandlers } from "./core/restore.js";
import { checkIdle, saveHandlers } from "./core/save.js";
import type { Snapshots } from "./core/snapshot.js";
import type { JoinedFederate } from "./core/state.js";
import { supportHandlers } from "./core/support.js";
import { synchronizationHandlers } from "./core/synchronization.js";
import { teamHandlers } from "./core/teams.js";
import { grantAllDue, timeHandlers } from "./core/time.js";
import { congests, type FederateStatus, statusOf, waitsOf } from "./core/waits.js";
import { reasonOf, refuse, RtiException } from "./exceptions.js";
import type { Core, Message } from "./messages.js";
import { mayMissUpdates } from "./viewers.js";
import { type ServiceArguments, services } from "./services.js";
import { describeCall, standardName } from "./shared/call-reports.js";
import { checkName, checkRoom } from "./shared/limits.js";
import type { ServiceEntry } from "./table/declare.js";
import type { executionServices } from "./table/services.js";

export type { FederateStatus, Snapshots };

export interface RtiOptions {
  readonly snapshots?: Snapshots;
  /** Milliseconds without progress after which `stalls` reports a wait. */
  readonly stallAfter?: number;
}

type Handler = (federation: Federation, member: JoinedFederate, ...args: readonly unknown[]) => unknown;
type ExecutionHandlers = {
  [Name in keyof typeof executionServices]: (client: RtiClient, ...args: ServiceArguments<Name>) => void;
};

const handlers: Handlers = {
  ...membershipHandlers,
  ...synchronizationHandlers,
  ...saveHandlers,
  ...restoreHandlers,
  ...declarationHandlers,
  ...objectHandlers,
  ...interactionHandlers,
  ...ownershipHandlers,
  ...teamHandlers,
  ...timeHandlers,
  ...distributionHandlers,
  ...supportHandlers,
};

const dispatch = new Map<string, ServiceEntry & { handler: Handler | undefined }>(
  Object.entries(services).map(([name, service]) => [
    name,
    { ...service, handler: handlers[name as keyof Handlers] as Handler | undefined },
  ]),
);

function call(federation: Federation, member: JoinedFederate, name: string, args: readonly unknown[]): unknown {
  const { anytime, handler } = dispatch.get(name)!;
  // Calls sent before the federate acknowledged the save or the restore are still accepted.
  if (!anytime && (federation.save?.begun.has(member) || federation.restore?.complete.has(member))) {
    checkIdle(federation);
  }
  return handler!(federation, member, ...args);
}

function callFor(federation: Federation, member: JoinedFederate, name: string, args: readonly unknown[]): void {
  if (!dispatch.get(name)!.anytime) checkIdle(federation);
  call(federation, member, name, args);
  federation.recheckGrants();
  grantAllDue(federation);
}

/** The RTI as a state machine: calls and ticks go in, callbacks come out. It has no socket, clock or file. */
export class Rti implements Core {
  readonly #federations = new Map<string, Federation>();
  readonly #clients = new Map<number, RtiClient>();
  readonly #pending: RtiClient[] = [];
  readonly #host: FederationHost;
  readonly #stallAfter: number;
  #ticked = false;
  /** For each federation, the tick at which each of its waits was first seen. */
  readonly #waitingSince = new WeakMap<Federation, Map<string, number>>();

  constructor({ snapshots, stallAfter = 10_000 }: RtiOptions = {}) {
    this.#host = { snapshots, now: 0, callFor };
    this.#stallAfter = stallAfter;
  }

  connect(connection: number): void {
    this.disconnect(connection, "its connection was opened anew");
    this.#clients.set(connection, new RtiClient(connection, this.#pending));
  }

  receive(connection: number, calls: readonly Message[]): void {
    const client = this.#clients.get(connection);
    if (!client) return;
    for (const call of calls) this.#handle(client, call);
    if (client.joined) grantAllDue(client.joined.federation);
  }

  disconnect(connection: number, reason: string): void {
    const client = this.#clients.get(connection);
    this.#clients.delete(connection);
    if (!client?.joined) return;
    const { federation, member } = client.joined;
    leave(federation, member, member.automaticResign);
    report(federation, member, "HLAreportFederateLost", {
      HLAfederateName: member.name,
      HLAtimeStamp: timeBytes(member.clock, member.clock.time),
      HLAfaultDescription: reason,
    });
    sendManagementChanges(federation);
    grantAllDue(federation);
  }

  tick(now: number): void {
    const passed = this.#ticked ? Math.max(0, now - this.#host.now) : 0;
    this.#ticked = true;
    this.#host.now = now;
    for (const federation of this.#federations.values()) {
      tickManagement(federation, passed);
      const before = this.#waitingSince.get(federation);
      this.#waitingSince.set(federation, new Map(waitsOf(federation).map(({ key }) => [key, before?.get(key) ?? now])));
    }
  }

  drain(deliver: Parameters<Core["drain"]>[0]): void {
    for (const client of this.#pending.splice(0)) {
      const { connection, reliable, bestEffort } = client;
      if (reliable.length > 0) client.reliable = [];
      if (bestEffort.length > 0) client.bestEffort = [];
      const [sendsReliable, sendsBestEffort] = [reliable.length > 0, bestEffort.length > 0];
      if (this.#clients.get(connection) !== client) continue;
      if (sendsReliable) deliver(connection, reliable, "reliable");
      if (sendsBestEffort) deliver(connection, bestEffort, "bestEffort");
    }
  }

  congests(connection: number): boolean {
    const client = this.#clients.get(connection);
    return client !== undefined && congests(client);
  }

  onlyWatches(connection: number): boolean {
    const member = this.#clients.get(connection)?.joined?.member;
    return member !== undefined && mayMissUpdates(member);
  }

  /** Who waits for whom and why, for the waits that ticks have seen without progress for `stallAfter` milliseconds. */
  stalls(federation?: string): string[] {
    const { now } = this.#host;
    return [...this.#federations.values()]
      .filter(({ name }) => federation === undefined || name === federation)
      .flatMap((each) =>
        waitsOf(each)
          .filter(({ key }) => now - (this.#waitingSince.get(each)?.get(key) ?? now) >= this.#stallAfter)
          .map(({ explain }) => explain()),
      );
  }

  /** The state of each joined federate. It is empty if there is no such federation. */
  status(federation: string): FederateStatus[] {
    const found = this.#federations.get(federation);
    return found ? statusOf(found) : [];
  }

  /** The connection of a joined federate. */
  connectionOf(federation: string, name: string): number | undefined {
    const found = this.#federations.get(federation);
    const isIt = ({ joined }: RtiClient): boolean => joined?.federation === found && joined?.member.name === name;
    return [...this.#clients.values()].find(isIt)?.connection;
  }

  #handle(client: RtiClient, { name, args }: Message): void {
    const service = dispatch.get(name);
    const before = client.joined;
    let failure: RtiException | undefined;
    try {
      if (!service) refuse("RTIinternalError", `There is no service "${name}".`);
      if (service.handler) this.#callAsMember(client, service, name, args);
      else this.#callExecution(client, name, args);
    } catch (error) {
      // A report may cross its federate's resignation.
      if (name === "reportCall") return;
      failure = error instanceof RtiException ? error : new RtiException("RTIinternalError", reasonOf(error));
      if (service?.answered) client.send(message("failed", failure.name, failure.message));
      else client.send(message("serviceFailed", name, failure.name, failure.message));
    }

    const joined = client.joined ?? before;
    if (!joined) return;
    const { federation, member } = joined;
    // The ambassador reports all else. It cannot report these while it is joined, or took them for successes.
    if (client.joined !== before && (name === "joinFederationExecution" || name === "resignFederationExecution")) {
      const given = before
        ? { action: args[0] }
        : { name: member.name, type: member.type, federation: federation.name };
      reportCall(federation, member, describeCall(name, given));
    } else if (failure && !service?.answered) {
      reportException(federation, member, standardName(name), `${failure.name}: ${failure.message}`);
    }
    if (!service?.answered) return;
    federation.recheckGrants();
    grantAllDue(federation);
    sendManagementChanges(federation);
  }

  #callAsMember(client: RtiClient, service: ServiceEntry, name: string, args: readonly unknown[]): void {
    const { federation, member } =
      client.joined ?? refuse("FederateNotExecutionMember", "This federate has not joined a federation.");
    const result = call(federation, member, name, args);
    if (service.answered) client.send(message("returned", result));
  }

  #callExecution(client: RtiClient, name: string, args: readonly unknown[]): void {
    const handler = this.#executions[name as keyof ExecutionHandlers] as (...all: unknown[]) => void;
    handler(client, ...args);
    // A join's answer must go before the callbacks that it causes.
    if (name !== "joinFederationExecution") client.send(message("returned", undefined));
  }

  #federation(name: string): Federation {
    return (
      this.#federations.get(name) ?? refuse("FederationExecutionDoesNotExist", `There is no federation "${name}".`)
    );
  }

  readonly #executions: ExecutionHandlers = {
    createFederationExecution: (_, name, modules, time = "HLAfloat64Time") => {
      checkName(name, "A federation's name");
      if (this.#federations.has(name)) refuse("FederationExecutionAlreadyExists", `"${name}" exists already.`);
      if (time !== "HLAfloat64Time" && time !== "HLAinteger64Time") {
        refuse("CouldNotCreateLogicalTimeFactory", `"${time}" is neither HLAfloat64Time nor HLAinteger64Time.`);
      }
      checkRoom(this.#federations.size, "federations");
      this.#federations.set(name, newFederation(name, this.#host, takeModules(modules), time));
    },
    destroyFederationExecution: (_, name) => {
      const joined = this.#federation(name).members.map((member) => `"${member.name}"`);
      if (joined.length > 0) refuse("FederatesCurrentlyJoined", `"${name}" still has ${joined.join(", ")}.`);
      this.#federations.delete(name);
    },
    listFederationExecutions: (client) => {
      const all = [...this.#federations.values()];
      const executions = all.map(({ name, state }) => ({ name, timeImplementation: state.timeImplementation }));
      client.send(message("reportFederationExecutions", executions));
    },
    listFederationExecutionMembers: (client, federation) => {
      const members = this.#federations.get(federation)?.members.map(({ name, type }) => ({ name, type }));
      if (members) client.send(message("reportFederationExecutionMembers", federation, members));
      else client.send(message("reportFederationExecutionDoesNotExist", federation));
    },
    joinFederationExecution: (client, name, type, federation, modules, host = "", isHla4 = false) => {
      if (client.joined)
        refuse("FederateAlreadyExecutionMember", `This federate is in "${client.joined.federation.name}".`);
      client.isHla4 = isHla4;
      join(this.#federation(federation), client, { name, type, host, modules: takeModules(modules ?? []) });
    },
  };
}
