import type { CallbackArguments, CallbackName, ServiceArguments, ServiceName, ServiceResult } from "../rti/services.js";
import { RtiException } from "../rti/exceptions.js";
import { Catalogue, checkOrder } from "../rti/shared/catalogue.js";
import {
  type AdvanceService,
  advances,
  clockServices,
  grantAdvance,
  grantRegulation,
  requestAdvance,
} from "../rti/shared/clock.js";
import { changed, NO_HOLDINGS, withOwner } from "../rti/shared/holdings.js";
import {
  dropDirected,
  publish,
  publishDirected,
  publishedInteraction,
  publishInteraction,
  unpublish,
  withdrawn,
} from "../rti/shared/publications.js";
import { draftRanges, setRange } from "../rti/shared/regions.js";
import { retractable } from "../rti/shared/retractions.js";
import { defaultName, isDefaultName } from "../rti/vocabulary.js";
import type { Mirror } from "./mirror.js";

type AtCall = { [Name in ServiceName]?: (mirror: Mirror, ...args: ServiceArguments<Name>) => void };
type OnReturn = {
  [Name in ServiceName]?: (mirror: Mirror, result: ServiceResult<Name>, ...args: ServiceArguments<Name>) => void;
};
type OnCallback = { [Name in CallbackName]?: (mirror: Mirror, ...args: CallbackArguments<Name>) => void };

function publishAttributes({ state, catalogue }: Mirror, objectClass: number, attributes: readonly number[]): void {
  publish(state, catalogue.objects.get(objectClass), attributes, state.federate);
}

function withdraw({ state, catalogue }: Mirror, _: void, objectClass: number, attributes?: readonly number[]): void {
  const entry = catalogue.objects.get(objectClass);
  unpublish(state, entry, withdrawn(state, entry, attributes));
}

function releaseNames(mirror: Mirror, names: readonly string[]): void {
  for (const name of names) mirror.checkReserved(name);
  for (const name of names) mirror.state.reserved.delete(name);
}

const clockEffects = Object.entries(clockServices).map(([name, apply]) => [
  name,
  (mirror: Mirror, lookahead: number) => apply(mirror.state.clock, lookahead),
]);

/**
 * Calls that the mirror can check fully. They count at once, so the next call need not wait for their answer.
 * A throw keeps the call from being sent.
 */
export const atCall: AtCall = {
  ...(Object.fromEntries(clockEffects) as AtCall),

  publishObjectClassAttributes: publishAttributes,
  publishInteractionClass: ({ state, catalogue }, handle) =>
    publishInteraction(state, catalogue.interactions.get(handle)),
  unpublishInteractionClass: ({ state }, handle) => state.interactions.plain.delete(handle),
  publishObjectClassDirectedInteractions: ({ state, catalogue }, objectClass, interactions) =>
    publishDirected(state, catalogue, objectClass, interactions),
  unpublishObjectClassDirectedInteractions: ({ state, catalogue }, objectClass, interactions) =>
    dropDirected(state.interactions.directed, catalogue, objectClass, interactions),

  releaseObjectInstanceName: (mirror, name) => releaseNames(mirror, [name]),
  releaseMultipleObjectInstanceName: releaseNames,

  unconditionalAttributeOwnershipDivestiture(mirror, object, attributes) {
    mirror.checkOwned(mirror.instance(object), attributes);
    mirror.release(object, attributes);
  },

  transferObjectInstances(mirror, objects) {
    for (const object of objects) mirror.checkPrivilege(mirror.instance(object));
    for (const object of objects) mirror.forget(object);
  },

  changeAttributeOrderType(mirror, object, attributes, order) {
    checkOrder(order);
    mirror.checkOwned(mirror.instance(object), attributes);
    mirror.hold(object, ({ holdings }) => changed(holdings, attributes, () => ({ order })));
  },
  changeInteractionOrderType({ state, catalogue }, handle, order) {
    checkOrder(order);
    publishedInteraction(state, catalogue.interactions.get(handle)).order = order;
  },
  retract(mirror, handle) {
    const { deleted } = retractable(mirror.state, mirror.state.federate, handle);
    mirror.state.retractions.sent.delete(handle);
    if (deleted) mirror.learn(deleted);
  },

  setRangeBounds: (mirror, region, dimension, lower, upper) =>
    setRange(mirror.catalogue, mirror.region(region), { dimension, lower, upper }),
  commitRegionModifications(mirror, handles) {
    const regions = handles.map((handle) => mirror.region(handle));
    const ranges = regions.map((region) => draftRanges(mirror.catalogue, region));
    regions.forEach((region, index) => (region.ranges = ranges[index]));
  },
};

/** Calls that only the RTI can check. They change the mirror when it answers. */
export const onReturn: OnReturn = {
  // Again, in case an earlier unpublish was answered after this call was made.
  publishObjectClassAttributes: (mirror, _, objectClass, attributes) =>
    publishAttributes(mirror, objectClass, attributes),
  unpublishObjectClass: withdraw,
  unpublishObjectClassAttributes: withdraw,
  confirmDivestiture: (mirror, _, object, attributes) => mirror.release(object, attributes),
  attributeOwnershipDivestitureIfWanted: (mirror, divested, object) => mirror.release(object, divested),
  deleteRegion: ({ state }, _, region) => state.regions.delete(region),
};

/** Follows a call that another federate has made for this one. */
function followCall(mirror: Mirror, service: string, given: unknown, time: number | undefined): void {
  type Effects = Record<string, ((mirror: Mirror, ...args: unknown[]) => void) | undefined>;
  const args = [...(given as unknown[]), time];
  try {
    if (service in advances) requestAdvance(mirror.state.clock, service as AdvanceService, time!);
    if (service === "deleteObjectInstance") mirror.forget(args[0] as number);
    (atCall as Effects)[service]?.(mirror, ...args);
    (onReturn as Effects)[service]?.(mirror, undefined, ...args);
  } catch (error) {
    // It has crossed a call of this federate's own, which the RTI refuses.
    if (!(error instanceof RtiException)) throw error;
  }
}

/** What a callback changes, just before the federate gets it. */
export const onCallback: OnCallback = {
  calledOnBehalf: followCall,
  federateJoined: ({ state }, federate, name) => state.federates.set(federate, name),
  federateLeft: ({ state }, federate) => state.federates.delete(federate),
  modulesAdded: (mirror, fdd) => (mirror.catalogue = Catalogue.of(fdd)),

  objectInstanceNameReservationSucceeded: ({ state }, name) => state.reserved.add(name),
  multipleObjectInstanceNameReservationSucceeded: ({ state }, names) =>
    names.forEach((name) => state.reserved.add(name)),
  discoverObjectInstance: (mirror, handle, objectClass, name) =>
    mirror.learn({ handle, objectClass, name: name === defaultName(handle) ? undefined : name, holdings: NO_HOLDINGS }),
  removeObjectInstance: (mirror, object) => mirror.forget(object),
  instanceForgotten: (mirror, object) => mirror.forget(object),

  objectInstancesTransferred(mirror, objects, objectClass, names) {
    const holdings = mirror.state.publications.get(objectClass) ?? NO_HOLDINGS;
    objects.forEach((handle, index) => {
      mirror.forget(handle);
      mirror.learn({ handle, objectClass, name: isDefaultName(names[index]) ? undefined : names[index], holdings });
    });
  },
  ownershipLost: (mirror, object, attributes) => mirror.release(object, attributes),
  attributeOwnershipAcquisitionNotification: (mirror, object, attributes) =>
    mirror.hold(object, (known) => withOwner(known.holdings, mirror.classOf(known), attributes, mirror.state.federate)),

  timeRegulationEnabled({ state }, time, strictly) {
    grantRegulation(state.clock, time, strictly);
    // The new bound may lie below messages of an earlier period of regulation that the RTI no longer remembers.
    state.retractions.sent.clear();
  },
  timeConstrainedEnabled: ({ state }) => (state.clock.constrained = "on"),
  timeAdvanceGrant: ({ state }, time) => grantAdvance(state.clock, time),
};
