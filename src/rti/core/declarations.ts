import { refuse } from "../exceptions.js";
import { ownedBy } from "../shared/holdings.js";
import {
  checkDirected,
  dropDirected,
  publish,
  publishDirected,
  publishInteraction,
  unpublish,
  withdrawn,
} from "../shared/publications.js";
import { type HandleList, nameOf } from "../vocabulary.js";
import { markStale } from "./delivery.js";
import type { Federation, Handlers } from "./federation.js";
import { adviseClasses, offer, review } from "./interest.js";
import { SERVICE_REPORT } from "./mom/values.js";
import { isAcquiring } from "./objects.js";
import { divest } from "./ownership.js";
import type { JoinedFederate, RegionInUse, Subscription } from "./state.js";

/** A subscription to make or to drop. */
interface SubscriptionChange {
  readonly on: boolean;
  /** Absent for the default region. */
  readonly where?: readonly RegionInUse[];
  readonly passive?: boolean;
  readonly rate?: string;
}

function apply({ matcher }: Federation, all: Map<number, Subscription>, key: number, change: SubscriptionChange): void {
  const { on, where, passive = false, rate } = change;
  if (where?.length === 0) return;
  const subscription = all.get(key) ?? { everywhere: false, regions: new Set<number>(), passive, rate };
  if (on) Object.assign(subscription, { passive, rate });
  if (!where) subscription.everywhere = on;
  for (const region of where ?? []) {
    if (subscription.regions.has(region.handle) === on) continue;
    subscription.regions[on ? "add" : "delete"](region.handle);
    region.subscriptions += on ? 1 : -1;
    matcher.reindex(region);
  }
  if (subscription.everywhere || subscription.regions.size > 0) all.set(key, subscription);
  else all.delete(key);
}

/** Without `attributes`, it changes all that are subscribed. */
export function changeSubscription(
  federation: Federation,
  member: JoinedFederate,
  objectClass: number,
  attributes: HandleList | undefined,
  change: SubscriptionChange,
): void {
  const { catalogue } = federation;
  catalogue.hertz(change.rate);
  if (!change.on) markStale(federation, member);
  const subscriptions = member.subscriptions.get(objectClass) ?? new Map<number, Subscription>();
  for (const attribute of catalogue.objects.get(objectClass).checkMembers(attributes ?? subscriptions.keys())) {
    apply(federation, subscriptions, attribute, change);
  }
  if (subscriptions.size > 0) member.subscriptions.set(objectClass, subscriptions);
  else member.subscriptions.delete(objectClass);
  federation.replanAll();
  review(federation, federation.instancesOf(objectClass), [member]);
  adviseClasses(federation);
}

export function changeInteractionSubscription(
  federation: Federation,
  member: JoinedFederate,
  handle: number,
  change: SubscriptionChange,
): void {
  const { name } = federation.catalogue.interactions.get(handle);
  if (!change.on) markStale(federation, member);
  else if (name === SERVICE_REPORT && member.switches.has("serviceReporting")) {
    refuse("FederateServiceInvocationsAreBeingReportedViaMOM", "This federate's own calls are being reported.");
  }
  apply(federation, member.interactionSubscriptions, handle, change);
  adviseClasses(federation);
}

function withdraw(federation: Federation, member: JoinedFederate, objectClass: number, some?: HandleList): void {
  const entry = federation.catalogue.objects.get(objectClass);
  const gone = withdrawn(member, entry, some && entry.checkMembers(some));
  const instances = [...federation.instancesOf(objectClass)].filter((it) => it.knownAs[member.slot] === objectClass);
  const awaited = instances.find((instance) => isAcquiring(instance, member, gone));
  if (awaited) refuse("OwnershipAcquisitionPending", `This federate is acquiring attributes of "${nameOf(awaited)}".`);

  unpublish(member, entry, gone);
  for (const instance of instances) {
    const attributes = ownedBy(instance.holdings, member.handle).filter((attribute) => gone.includes(attribute));
    divest({ federation, member, instance, attributes });
  }
  adviseClasses(federation);
}

export const declarationHandlers = {
  publishObjectClassAttributes(federation, member, objectClass, attributes) {
    publish(member, federation.catalogue.objects.get(objectClass), attributes, member.handle);
    for (const instance of federation.instancesOf(objectClass)) offer(federation, instance, member);
    adviseClasses(federation);
  },
  unpublishObjectClass: (federation, member, objectClass) => withdraw(federation, member, objectClass),
  unpublishObjectClassAttributes: withdraw,
  publishInteractionClass(federation, member, handle) {
    publishInteraction(member, federation.catalogue.interactions.get(handle));
    adviseClasses(federation);
  },
  unpublishInteractionClass(federation, member, handle) {
    member.interactions.plain.delete(federation.catalogue.interactions.get(handle).handle);
    adviseClasses(federation);
  },

  subscribeObjectClassAttributes: (federation, member, objectClass, attributes, rate, passive) =>
    changeSubscription(federation, member, objectClass, attributes, { on: true, rate, passive }),
  unsubscribeObjectClass: (federation, member, objectClass) =>
    changeSubscription(federation, member, objectClass, undefined, { on: false }),
  unsubscribeObjectClassAttributes: (federation, member, objectClass, attributes) =>
    changeSubscription(federation, member, objectClass, attributes, { on: false }),
  subscribeInteractionClass: (federation, member, handle, passive) =>
    changeInteractionSubscription(federation, member, handle, { on: true, passive }),
  unsubscribeInteractionClass: (federation, member, handle) =>
    changeInteractionSubscription(federation, member, handle, { on: false }),

  publishObjectClassDirectedInteractions: ({ catalogue }, member, objectClass, interactions) =>
    publishDirected(member, catalogue, objectClass, interactions),
  unpublishObjectClassDirectedInteractions: ({ catalogue }, member, objectClass, interactions) =>
    dropDirected(member.interactions.directed, catalogue, objectClass, interactions),
  subscribeObjectClassDirectedInteractions({ catalogue }, member, objectClass, interactions, universally = false) {
    checkDirected(catalogue, objectClass, interactions);
    const subscribed = member.directedSubscriptions.get(objectClass) ?? new Map<number, boolean>();
    for (const interaction of interactions) subscribed.set(interaction, universally);
    member.directedSubscriptions.set(objectClass, subscribed);
  },
  unsubscribeObjectClassDirectedInteractions: ({ catalogue }, member, objectClass, interactions) =>
    dropDirected(member.directedSubscriptions, catalogue, objectClass, interactions),
} satisfies Partial<Handlers>;
