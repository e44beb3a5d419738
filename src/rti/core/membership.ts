import type { Source } from "../../diagnostics/diagnostic.js";
import { hasHla4Mom } from "../../omt/mim/hla4.js";
import { refuse } from "../exceptions.js";
import { isViewer } from "../viewers.js";
import { Catalogue } from "../shared/catalogue.js";
import { newClock } from "../shared/clock.js";
import { ownedBy } from "../shared/holdings.js";
import { checkName, checkRoom } from "../shared/limits.js";
import { later } from "../shared/logical-time.js";
import { newRetractions } from "../shared/retractions.js";
import { type JoinResult, makerOf, nameOf, RECEIVE, type ResignAction, resignActions } from "../vocabulary.js";
import type { TimeImplementation } from "../vocabulary.js";
import { Federation, type Handlers, type FederationHost, message, type RtiClient } from "./federation.js";
import { forget } from "./instances.js";
import { adviseClasses, review } from "./interest.js";
import { addHla4Mom, fddOf, isOfHla4 } from "./modules.js";
import { federateInstance, ownAddedAttributes, registerManagementInstance } from "./mom/objects.js";
import { tellReporting } from "./mom/reports.js";
import { deleteInstance, isAcquiring } from "./objects.js";
import { abandoning, cancelAcquisition } from "./ownership.js";
import { checkIdle, failRestore, failSave } from "./save.js";
import { Sending } from "./sending.js";
import { FEDERATE_SWITCHES, type Instance, type JoinedFederate } from "./state.js";
import { checkResignAction } from "./support.js";
import { announceOpenPoints, leavePoints } from "./synchronization.js";

export function newFederation(
  name: string,
  host: FederationHost,
  modules: Source[],
  time: TimeImplementation,
): Federation {
  const fdd = modules.some(isOfHla4) ? addHla4Mom(fddOf(modules)) : fddOf(modules);
  const federation = new Federation(name, host, {
    modules,
    fdd,
    timeImplementation: time,
    members: [],
    instances: new Map(),
    instancesByClass: new Map(),
    names: new Set(),
    reserved: new Map(),
    regions: new Map(),
    points: new Map(),
    lastFederate: 0,
    lastSerial: 0,
    autoProvide: fdd.model.switches.autoProvide === "true",
    switches: fdd.model.switches,
  });
  registerManagementInstance(federation, undefined);
  return federation;
}

function addModules(federation: Federation, modules: readonly Source[], isHla4: boolean): void {
  const { state } = federation;
  const hadHla4 = hasHla4Mom(state.fdd.model);
  const added = modules.filter(({ text }) => !state.modules.some((known) => known.text === text));
  if (added.length === 0 && (hadHla4 || !isHla4)) return;
  const all = [...state.modules, ...added];
  checkRoom(all.length - 1, "modules");
  const fdd = { model: fddOf(all).model, earlier: federation.catalogue.names };
  state.fdd = hadHla4 || isHla4 || added.some(isOfHla4) ? addHla4Mom(fdd) : fdd;
  state.modules = all;
  federation.catalogue = Catalogue.of(state.fdd);
  federation.tellAll("modulesAdded", state.fdd);
  ownAddedAttributes(federation);
}

function newMember({ state }: Federation, name: string, type: string, modules: readonly Source[]): JoinedFederate {
  const { switches } = state.fdd.model;
  const taken = new Set(state.members.map(({ slot }) => slot));
  let slot = 0;
  while (taken.has(slot)) slot++;
  const automatic = Object.entries(resignActions).find(([, { inFom }]) => inFom === switches.automaticResignAction);
  const switchesOn = Object.entries(FEDERATE_SWITCHES).filter(([inFom]) => switches[inFom] === "true");
  const clock = newClock(state.timeImplementation);
  return {
    handle: ++state.lastFederate,
    name,
    type,
    slot,
    modules,
    switches: new Set(switchesOn.map(([, stored]) => stored)),
    automaticResign: (automatic?.[0] as ResignAction | undefined) ?? "CANCEL_THEN_DELETE_THEN_DIVEST",
    clock,
    horizon: clock.bound,
    retractions: newRetractions(),
    latestUpdate: -Infinity,
    publications: new Map(),
    interactions: { plain: new Map(), directed: new Map() },
    subscriptions: new Map(),
    interactionSubscriptions: new Map(),
    directedSubscriptions: new Map(),
    relevant: { objects: new Set(), interactions: new Set() },
    queue: [],
    inbox: [],
    queuedBytes: 0,
    staleUpTo: 0,
    lostInstances: false,
    held: [],
    counts: {
      updatesSent: [],
      reflectionsReceived: [],
      interactionsSent: [],
      interactionsReceived: [],
      updated: [],
      reflected: [],
      registered: 0,
      discovered: 0,
      deleted: 0,
      removed: 0,
      grants: 0,
      reportedCalls: 0,
    },
    reportPeriod: 0,
  };
}

/** Adds a federate. It gets the notice `answer` before any callback. */
export function join(
  federation: Federation,
  client: RtiClient,
  { name, type, host, modules }: { name: string | undefined; type: string; host: string; modules: readonly Source[] },
  answer: "returned" | "viewerRejoined" = "returned",
): void {
  const { state, members } = federation;
  name ??= `HLAfederate${state.lastFederate + 1}`;
  checkName(name, "A federate's name");
  checkName(type || "-", "A federate's type");
  checkName(host || "-", "A federate's host");
  checkIdle(federation);
  checkRoom(members.length, "federates");
  if (members.some((member) => member.name === name)) {
    refuse("FederateNameAlreadyInUse", `A federate called "${name}" has already joined "${federation.name}".`);
  }
  addModules(federation, modules, client.isHla4);

  const member = newMember(federation, name, type, modules);
  federation.tellAll("federateJoined", member.handle, name);
  members.push(member);
  federation.clients[member.slot] = client;
  client.joined = { federation, member };
  client.host = host;
  const federates = members.map((other) => [other.handle, other.name] as const);
  const { fdd, timeImplementation } = state;
  client.send(message(answer, { federate: member.handle, fdd, timeImplementation, federates } satisfies JoinResult));
  tellReporting(federation, member);
  registerManagementInstance(federation, member);
  announceOpenPoints(federation, member);
}

function mayDelete({ catalogue }: Federation, instance: Instance, member: JoinedFederate): boolean {
  return instance.holdings.get(catalogue.privilege)?.owner === member.handle;
}

/** For each member that has messages of the sender queued, the time of the last. */
function lastQueued({ members }: Federation, sender: JoinedFederate): Map<JoinedFederate, number> {
  const times = new Map<JoinedFederate, number>();
  for (const member of members) {
    for (const { sender: name, time, retractable } of member.queue) {
      if (name === sender.name && !retractable?.retracted) times.set(member, later(time, times.get(member) ?? time));
    }
  }
  return times;
}

/** Takes a federate out. Whatever its action leaves is cancelled and divested. */
export function leave(federation: Federation, member: JoinedFederate, action: ResignAction): void {
  const { state, members, clients } = federation;
  const client = clients[member.slot];
  const deletes = (resignActions[action].steps as string[]).includes("delete");
  const removal = { order: RECEIVE, overtakes: true, behind: lastQueued(federation, member) };
  const abandon = abandoning(federation, member);

  member.leaving = true;
  members.splice(members.indexOf(member), 1);
  federation.replanAll();
  if (federation.save && !isViewer(member))
    failSave(federation, "FEDERATE_RESIGNED_DURING_SAVE", `"${member.name}" left.`);
  if (federation.restore && !isViewer(member))
    failRestore(federation, "FEDERATE_RESIGNED_DURING_RESTORE", `"${member.name}" left.`);
  for (const instance of state.instances.values()) {
    if (instance.marks) instance.marks[member.slot] = 0;
    if (!instance.knownAs[member.slot]) continue;
    if (instance.transfers)
      cancelAcquisition({ federation, member, instance, attributes: [...instance.transfers.keys()] });
    if (deletes && mayDelete(federation, instance, member)) {
      deleteInstance(new Sending(federation, member), instance, removal);
    } else {
      abandon(instance);
      forget(federation, instance, member);
    }
  }
  for (const [name, holder] of state.reserved) if (holder === member.handle) state.reserved.delete(name);
  for (const region of state.regions.values()) {
    if (makerOf(region.handle) !== member.handle) continue;
    federation.matcher.reindex(Object.assign(region, { ranges: undefined }));
    state.regions.delete(region.handle);
  }
  member.queuedBytes = 0;
  client.become(undefined);
  client.unacknowledgedFailures = 0;
  client.reporting = [false, false];

  deleteInstance(new Sending(federation), federateInstance(federation, member), { order: RECEIVE, overtakes: true });
  federation.tellAll("federateLeft", member.handle);
  leavePoints(federation, member);
  if (members.some(({ switches }) => switches.has("AttributeRelevance")))
    review(federation, state.instances.values(), []);
  adviseClasses(federation);
  federation.recheckGrants();
}

export const membershipHandlers = {
  resignFederationExecution(federation, member, action) {
    checkResignAction(action);
    const steps: string[] = resignActions[action].steps;
    for (const instance of federation.state.instances.values()) {
      if (!steps.includes("cancel") && isAcquiring(instance, member)) {
        refuse("OwnershipAcquisitionPending", `${action} leaves an acquisition from "${nameOf(instance)}" pending.`);
      }
      if (steps.includes("divest") || (steps.includes("delete") && mayDelete(federation, instance, member))) continue;
      if (ownedBy(instance.holdings, member.handle).length > 0) {
        refuse("FederateOwnsAttributes", `${action} leaves this federate with attributes of "${nameOf(instance)}".`);
      }
    }
    leave(federation, member, action);
  },
} satisfies Partial<Handlers>;
