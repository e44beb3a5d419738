import { encode } from "../../../encoding/index.js";
import { writeModel } from "../../../omt/write.js";
import { batchOfOne } from "../../shared/batches.js";
import { actualLookahead } from "../../shared/clock.js";
import { type Holdings, NO_HOLDINGS, withOwner } from "../../shared/holdings.js";
import type { ClassEntry } from "../../shared/catalogue.js";
import { fixedSwitches, madeHandle, makerOf, RTI } from "../../vocabulary.js";
import { galtOf, litsOf } from "../bounds.js";
import type { Federation, InstanceAttributes } from "../federation.js";
import { addInstance, newInstance, setHoldings } from "../instances.js";
import { review } from "../interest.js";
import { FEDERATE_SWITCHES, type Instance, type JoinedFederate } from "../state.js";
import { updateAsRti } from "../updates.js";
import { total } from "../waits.js";
import { codecOf, countOf, handleBytes, resignActionName, timeBytes } from "./values.js";

type Readings<Subject> = Record<string, (subject: Subject, federation: Federation) => unknown>;

const RTI_VERSION = "fusim";
const onOrOff = (on: boolean): string => (on ? "Enabled" : "Disabled");
const timeOf = ({ state }: Federation, time: number | undefined): Uint8Array =>
  timeBytes({ whole: state.timeImplementation === "HLAinteger64Time" }, time);

const switchReadings = Object.entries(FEDERATE_SWITCHES).map(([name, stored]) => [
  `HLA${name}`,
  ({ switches }: JoinedFederate) => onOrOff(switches.has(stored)),
]);

/** Sent when they change. */
const federateSettings: Readings<JoinedFederate> = {
  HLAfederateHandle: ({ handle }) => handleBytes(handle),
  HLAfederateName: ({ name }) => name,
  HLAfederateType: ({ type }) => type,
  HLAfederateHost: ({ slot }, { clients }) => clients[slot].host,
  HLARTIversion: () => RTI_VERSION,
  HLAFOMmoduleDesignatorList: ({ modules }) => modules.map(({ file }) => file),
  HLAtimeConstrained: ({ clock }) => clock.constrained === "on",
  HLAtimeRegulating: ({ clock }) => clock.regulating === "on",
  HLAasynchronousDelivery: ({ clock }) => clock.asynchronous,
  HLAfederateState: (_, { save, restore }) =>
    save ? "FederateSaveInProgress" : restore ? "FederateRestoreInProgress" : "ActiveFederate",
  ...Object.fromEntries(switchReadings),
  HLAautomaticResignAction: ({ automaticResign }) => resignActionName(automaticResign),
  HLAsendServiceReportsToFile: () => onOrOff(false),
  HLAreportServiceFile: () => "",
};

/** Sent at the period that `HLAsetTiming` sets. */
const federateMeasures: Readings<JoinedFederate> = {
  HLAtimeManagerState: ({ clock }) => (clock.request ? "TimeAdvancing" : "TimeGranted"),
  HLAlogicalTime: ({ clock }) => timeBytes(clock, clock.time),
  HLAlookahead: ({ clock }) => timeBytes(clock, clock.regulating === "on" ? actualLookahead(clock) : undefined),
  HLAGALT: (member, federation) => timeBytes(member.clock, galtOf(federation, member)),
  HLALITS: (member, federation) => timeBytes(member.clock, litsOf(federation, member)),
  HLAROlength: ({ inbox }) => inbox.length,
  HLATSOlength: ({ queue }) => queue.filter(({ retractable }) => !retractable?.retracted).length,
  HLAreflectionsReceived: ({ counts }) => countOf(total(counts.reflectionsReceived)),
  HLAupdatesSent: ({ counts }) => countOf(total(counts.updatesSent)),
  HLAinteractionsReceived: ({ counts }) => countOf(total(counts.interactionsReceived)),
  HLAinteractionsSent: ({ counts }) => countOf(total(counts.interactionsSent)),
  HLAdirectedInteractionsReceived: ({ counts }) => countOf(total(counts.directedReceived ?? [])),
  HLAdirectedInteractionsSent: ({ counts }) => countOf(total(counts.directedSent ?? [])),
  HLAobjectInstancesThatCanBeDeleted: (member, federation) => total([deletable(federation, member)]),
  HLAobjectInstancesUpdated: ({ counts }) => countOf(total([counts.updated])),
  HLAobjectInstancesReflected: ({ counts }) => countOf(total([counts.reflected])),
  HLAobjectInstancesDeleted: ({ counts }) => countOf(counts.deleted),
  HLAobjectInstancesRemoved: ({ counts }) => countOf(counts.removed),
  HLAobjectInstancesRegistered: ({ counts }) => countOf(counts.registered),
  HLAobjectInstancesDiscovered: ({ counts }) => countOf(counts.discovered),
  HLAtimeGrantedTime: (member) => countOf(timersOf(member).granted),
  HLAtimeAdvancingTime: (member) => countOf(timersOf(member).advancing),
};

const federationSettings: Readings<Federation> = {
  HLAfederationName: ({ name }) => name,
  HLAfederatesInFederation: ({ members }) => members.map(({ handle }) => handleBytes(handle)),
  HLARTIversion: () => RTI_VERSION,
  HLAMIMdesignator: () => "HLAstandardMIM",
  HLAFOMmoduleDesignatorList: ({ state }) => state.modules.map(({ file }) => file),
  HLAtimeImplementationName: ({ state }) => state.timeImplementation,
  HLAlastSaveName: ({ state }) => state.lastSave?.label ?? "",
  HLAlastSaveTime: (federation) => timeOf(federation, federation.state.lastSave?.time),
  HLAnextSaveName: ({ nextSave }) => nextSave?.label ?? "",
  HLAnextSaveTime: (federation) => timeOf(federation, federation.nextSave?.time),
  HLAautoProvide: ({ state }) => onOrOff(state.autoProvide),
  ...Object.fromEntries(fixedSwitches.map((name) => [`HLA${name}`, (it: Federation) => onOrOff(it.isOn(name))])),
};

/** Too large to compare for changes, so sent only on request. */
const federationDocuments: Readings<Federation> = { HLAcurrentFDD: ({ state }) => writeModel(state.fdd.model) };

/** Wall-clock milliseconds, as sampled by ticks. No snapshot keeps them. */
const timers = new WeakMap<JoinedFederate, { granted: number; advancing: number; sinceReport: number }>();
/** The settings as last sent or seen, by attribute. */
const lastSeen = new WeakMap<Instance, Map<number, Uint8Array>>();
const holdingsByClass = new WeakMap<ClassEntry, Holdings>();

function timersOf(member: JoinedFederate): NonNullable<ReturnType<typeof timers.get>> {
  if (!timers.has(member)) timers.set(member, { granted: 0, advancing: 0, sinceReport: 0 });
  return timers.get(member)!;
}

/** The instances whose delete privilege the member owns, counted by class. */
export function deletable({ state, catalogue }: Federation, member: JoinedFederate): number[] {
  const counts: number[] = [];
  for (const { holdings, objectClass } of state.instances.values()) {
    if (holdings.get(catalogue.privilege)?.owner === member.handle)
      counts[objectClass] = (counts[objectClass] ?? 0) + 1;
  }
  return counts;
}

const handleFor = (member: JoinedFederate | undefined): number => madeHandle(RTI, (member?.handle ?? 0) + 1);

export function federateInstance({ state }: Federation, member: JoinedFederate | undefined): Instance {
  return state.instances.get(handleFor(member))!;
}

function allHeld({ catalogue }: Federation, objectClass: number): Holdings {
  const entry = catalogue.objects.get(objectClass);
  if (!holdingsByClass.has(entry)) holdingsByClass.set(entry, withOwner(NO_HOLDINGS, entry, entry.members.keys(), RTI));
  return holdingsByClass.get(entry)!;
}

/** Gives the MOM's instances the attributes that their classes have gained. */
export function ownAddedAttributes(federation: Federation): void {
  for (const member of [undefined, ...federation.members]) {
    const instance = federateInstance(federation, member);
    setHoldings(federation, instance, allHeld(federation, instance.objectClass));
  }
}

/** Registers the `HLAfederate` of a member or, for none, the `HLAfederation`. */
export function registerManagementInstance(federation: Federation, member: JoinedFederate | undefined): void {
  const { catalogue } = federation;
  const entry = catalogue.objects.named(member ? "HLAmanager.HLAfederate" : "HLAmanager.HLAfederation");
  const instance = newInstance(handleFor(member), entry.handle, undefined, federation.clients.length);
  instance.holdings = allHeld(federation, entry.handle);
  addInstance(federation, instance);
  review(federation, [instance]);
}

function read<Subject>(
  federation: Federation,
  { objectClass }: Instance,
  subject: Subject,
  readings: Readings<Subject>,
  attributes?: readonly number[],
): Map<number, Uint8Array> {
  const { catalogue } = federation;
  const values = new Map<number, Uint8Array>();
  for (const element of catalogue.objects.get(objectClass).members.values()) {
    if (!Object.hasOwn(readings, element.name) || (attributes && !attributes.includes(element.handle))) continue;
    values.set(element.handle, encode(codecOf(catalogue, element), readings[element.name](subject, federation)));
  }
  return values;
}

function send(federation: Federation, instance: Instance, values: ReadonlyMap<number, Uint8Array>): void {
  if (values.size > 0) updateAsRti(federation, instance, batchOfOne(instance.handle, values));
}

/** Answers a request for values, if the instance is one of the MOM's. */
export function provideManagementValues({ federation, instance, attributes }: InstanceAttributes): void {
  if (makerOf(instance.handle) !== RTI) return;
  const member = federation.member(instance.handle - 1);
  const values = member
    ? read(federation, instance, member, { ...federateSettings, ...federateMeasures }, attributes)
    : read(federation, instance, federation, { ...federationSettings, ...federationDocuments }, attributes);
  send(federation, instance, values);
}

function sendChanged<Subject>(federation: Federation, instance: Instance, of: Subject, at: Readings<Subject>): void {
  if (instance.knowers === 0) return void lastSeen.delete(instance);
  const before = lastSeen.get(instance);
  const now = read(federation, instance, of, at);
  lastSeen.set(instance, now);
  const changed = [...now].filter(
    ([handle, bytes]) => !before?.has(handle) || Buffer.compare(before.get(handle)!, bytes) !== 0,
  );
  send(federation, instance, new Map(changed));
}

/** Sends the settings that have changed, to whoever watches. */
export function sendManagementChanges(federation: Federation): void {
  if (federation.save || federation.restore) return;
  sendChanged(federation, federateInstance(federation, undefined), federation, federationSettings);
  for (const member of federation.members) {
    sendChanged(federation, federateInstance(federation, member), member, federateSettings);
  }
}

export function tickManagement(federation: Federation, milliseconds: number): void {
  for (const member of federation.members) {
    const timer = timersOf(member);
    timer[member.clock.request ? "advancing" : "granted"] += milliseconds;
    if (member.reportPeriod === 0) continue;
    timer.sinceReport += milliseconds;
    if (timer.sinceReport < member.reportPeriod * 1000 || federation.save || federation.restore) continue;
    timer.sinceReport = 0;
    const instance = federateInstance(federation, member);
    if (instance.knowers > 0) send(federation, instance, read(federation, instance, member, federateMeasures));
  }
  sendManagementChanges(federation);
}
