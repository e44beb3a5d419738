import { groupBy } from "../../system/group-by.js";
import { makerOf, nameOf, NO_TAG } from "../vocabulary.js";
import type { Federation, InstanceAttributes } from "./federation.js";
import { know } from "./instances.js";
import type { Instance, JoinedFederate, Subscription, OwnershipTransfer } from "./state.js";
import { areTeammates, isTeamOwned } from "./teams.js";

/** The attributes that another federate owns and that reach the member, if it knows the instance as this class. */
function inScope({ matcher }: Federation, instance: Instance, member: JoinedFederate, knownAs: number): number[] {
  const attributes = [];
  for (const [attribute, subscription] of member.subscriptions.get(knownAs) ?? []) {
    const holding = instance.holdings.get(attribute);
    if (holding && holding.owner !== member.handle && matcher.meets(holding.regions, subscription)) {
      attributes.push(attribute);
    }
  }
  return attributes;
}

function discover(federation: Federation, instance: Instance, member: JoinedFederate): boolean {
  const { lineage } = federation.catalogue.objects.get(instance.objectClass);
  const knownAs = lineage.find((objectClass) => member.subscriptions.has(objectClass));
  if (knownAs === undefined || isTeamOwned(federation, instance, member)) return false;
  const attributes = inScope(federation, instance, member, knownAs);
  if (attributes.length === 0) return false;
  know(instance, member, knownAs);
  member.counts.discovered++;
  const { handle } = instance;
  federation.tell(member, "discoverObjectInstance", handle, knownAs, nameOf(instance), makerOf(handle));
  if (federation.state.autoProvide) askOwners({ federation, member, instance, attributes }, NO_TAG);
  offer(federation, instance, member);
  return true;
}

/** Asks the federates that own these attributes for their values. */
export function askOwners({ federation, member, instance, attributes }: InstanceAttributes, tag: Uint8Array): void {
  for (const [handle, owned] of groupBy(attributes, (attribute) => instance.holdings.get(attribute)?.owner)) {
    const owner = handle === undefined ? undefined : federation.member(handle);
    if (owner && owner !== member) federation.tell(owner, "provideAttributeValueUpdate", instance.handle, owned, tag);
  }
}

/** The instance's transfers, written out in full. */
export function transfersOf(instance: Instance): Map<number, OwnershipTransfer> {
  const transfers = (instance.transfers ??= new Map<number, OwnershipTransfer>());
  for (const attribute of instance.abandoned ?? [])
    transfers.set(attribute, { acquirers: [], offer: { tag: NO_TAG, asked: new Set(), confirmable: false } });
  instance.abandoned &&= undefined;
  return transfers;
}

/** Asks the member to take the attributes that are on offer, if it could and has not been asked. */
export function offer(federation: Federation, instance: Instance, member: JoinedFederate): void {
  if (!instance.transfers && !instance.abandoned) return;
  const published = member.publications.get(instance.knownAs[member.slot]);
  if (!published) return;
  const offered = [...transfersOf(instance)].filter(
    ([attribute, transfer]) =>
      transfer.offer?.asked.has(member.handle) === false &&
      published.has(attribute) &&
      !transfer.acquirers.some(({ federate }) => federate === member.handle),
  );
  for (const [tag, group] of groupBy(offered, ([, transfer]) => transfer.offer!.tag)) {
    for (const [, transfer] of group) transfer.offer!.asked.add(member.handle);
    const attributes = group.map(([attribute]) => attribute);
    federation.tell(member, "requestAttributeOwnershipAssumption", instance.handle, attributes, tag);
  }
}

/** Notes which attributes are in scope for the member and, unless `quietly`, tells it of changes. */
export function adviseScope(federation: Federation, instance: Instance, member: JoinedFederate, quietly = false): void {
  const before = instance.scopes?.[member.slot] ?? [];
  const now = inScope(federation, instance, member, instance.knownAs[member.slot]);
  (instance.scopes ??= [])[member.slot] = now;
  if (quietly) return;
  const left = before.filter((attribute) => !now.includes(attribute));
  const entered = now.filter((attribute) => !before.includes(attribute));
  if (left.length > 0) federation.tell(member, "attributesOutOfScope", instance.handle, left);
  if (entered.length > 0) federation.tell(member, "attributesInScope", instance.handle, entered);
}

/** The active subscriptions that make an instance attribute relevant: at the known class, or at any of its classes. */
export function subscribersOf(federation: Federation, instance: Instance, attribute: number): Subscription[] {
  const holding = instance.holdings.get(attribute);
  const { lineage } = federation.catalogue.objects.get(instance.objectClass);
  return federation.members.flatMap((member) => {
    const knownAs = instance.knownAs[member.slot];
    if (!holding || !knownAs || member.handle === holding.owner) return [];
    return (federation.isOn("advisoriesUseKnownClass") ? [knownAs] : lineage)
      .flatMap((objectClass) => member.subscriptions.get(objectClass)?.get(attribute) ?? [])
      .filter((subscription) => !subscription.passive && federation.matcher.meets(holding.regions, subscription));
  });
}

/** The fastest of the subscriptions' rates, or nothing if one has no limit. */
export function fastestRate({ catalogue }: Federation, subscriptions: readonly Subscription[]): string | undefined {
  const rates = subscriptions.map(({ rate }) => rate);
  if (rates.some((rate) => catalogue.hertz(rate) === 0)) return undefined;
  return rates.sort((a, b) => catalogue.hertz(b) - catalogue.hertz(a))[0];
}

function adviseOwner(federation: Federation, instance: Instance, owner: JoinedFederate): void {
  const on: number[] = [];
  const off: number[] = [];
  for (const [attribute, holding] of instance.holdings) {
    if (holding.owner !== owner.handle) continue;
    const wanted = (instance.wanted ??= new Map());
    const subscribers = subscribersOf(federation, instance, attribute);
    const rate = fastestRate(federation, subscribers);
    if (subscribers.length === 0) {
      if (wanted.delete(attribute)) off.push(attribute);
    } else if (!wanted.has(attribute) || wanted.get(attribute) !== rate) {
      wanted.set(attribute, rate);
      on.push(attribute);
    }
  }
  if (off.length > 0) federation.tell(owner, "turnUpdatesOffForObjectInstance", instance.handle, off);
  for (const [rate, attributes] of groupBy(on, (attribute) => instance.wanted!.get(attribute))) {
    federation.tell(owner, "turnUpdatesOnForObjectInstance", instance.handle, attributes, rate);
  }
}

/** Makes the discoveries and advisories that a change to these instances, or to these members' interests, calls for. */
export function review(federation: Federation, instances: Iterable<Instance>, members = federation.members): void {
  const advised = federation.members.filter(({ switches }) => switches.has("AttributeRelevance"));
  for (const instance of instances) {
    if (instance.deleted) continue;
    for (const member of members) {
      const known = instance.knownAs[member.slot] || discover(federation, instance, member);
      if (known && member.switches.has("AttributeScope")) adviseScope(federation, instance, member);
    }
    for (const owner of advised) adviseOwner(federation, instance, owner);
  }
}

/** Tells the publishers that want to know which of their classes have gained or lost their subscribers. */
export function adviseClasses(federation: Federation): void {
  const isActive = (subscription?: Subscription): boolean => subscription?.passive === false;
  for (const member of federation.members) {
    const { switches, publications } = member;
    if (switches.has("ObjectClassRelevance")) {
      adviseOf(federation, member, "objects", (other, objectClass, at) => {
        const isSubscribed = (attribute: number): boolean => isActive(other.subscriptions.get(at)?.get(attribute));
        return (
          !areTeammates(member, other, objectClass) && [...publications.get(objectClass)!.keys()].some(isSubscribed)
        );
      });
    }
    if (switches.has("InteractionRelevance")) {
      adviseOf(federation, member, "interactions", (other, _, at) => isActive(other.interactionSubscriptions.get(at)));
    }
  }
}

const CLASS_ADVISORIES = {
  objects: { on: "startRegistrationForObjectClass", off: "stopRegistrationForObjectClass" },
  interactions: { on: "turnInteractionsOn", off: "turnInteractionsOff" },
} as const;

type ClassKind = keyof typeof CLASS_ADVISORIES;
/** Whether another member wants a published class, by its subscription to `at`: that class or a superclass. */
type Wants = (other: JoinedFederate, published: number, at: number) => boolean;

function adviseOf(federation: Federation, member: JoinedFederate, kind: ClassKind, wants: Wants): void {
  const { members, catalogue } = federation;
  const before = member.relevant[kind];
  const now = (member.relevant[kind] = new Set<number>());
  for (const handle of (kind === "objects" ? member.publications : member.interactions.plain).keys()) {
    const { lineage } = catalogue[kind].get(handle);
    const wanted = members.some((other) => other !== member && lineage.some((at) => wants(other, handle, at)));
    if (wanted) now.add(handle);
    if (wanted !== before.has(handle)) federation.tell(member, CLASS_ADVISORIES[kind][wanted ? "on" : "off"], handle);
  }
}
