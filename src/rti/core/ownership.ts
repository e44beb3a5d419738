import { groupBy } from "../../system/group-by.js";
import { type ExceptionName, refuse } from "../exceptions.js";
import { type Holdings, ownedBy, without, withOwner } from "../shared/holdings.js";
import { publicationOf } from "../shared/publications.js";
import { nameOf, NO_TAG, RTI } from "../vocabulary.js";
import type { Federation, Handlers, InstanceAttributes } from "./federation.js";
import { setHoldings } from "./instances.js";
import { offer, review, transfersOf } from "./interest.js";
import { isAcquiring, knownAttributes, ownedAttributes } from "./objects.js";
import type { Instance, JoinedFederate, OwnershipTransfer } from "./state.js";

type Acquirer = OwnershipTransfer["acquirers"][number];
type Test<T = number> = (each: T) => unknown;

function transferOf(instance: Instance, attribute: number): OwnershipTransfer {
  const transfers = transfersOf(instance);
  if (!transfers.has(attribute)) transfers.set(attribute, { acquirers: [] });
  return transfers.get(attribute)!;
}

function dropFinishedTransfers(instance: Instance): void {
  for (const [attribute, { offer, acquirers }] of instance.transfers ?? []) {
    if (!offer && acquirers.length === 0) instance.transfers!.delete(attribute);
  }
  if (instance.transfers?.size === 0) instance.transfers = undefined;
}

const acquirersOf = (instance: Instance, attribute: number): Acquirer[] =>
  instance.transfers?.get(attribute)?.acquirers ?? [];
const offerOf = (instance: Instance, attribute: number): OwnershipTransfer["offer"] =>
  instance.transfers?.get(attribute)?.offer;
const ownerOf = (instance: Instance, attribute: number): number | undefined => instance.holdings.get(attribute)?.owner;

/** Refuses the call if any of the attributes has the fault. */
function forbid(subject: InstanceAttributes, hasFault: Test, exception: ExceptionName, fault: string): void {
  const { federation, instance, attributes } = subject;
  const attribute = attributes.find(hasFault);
  if (attribute === undefined) return;
  const name = federation.catalogue.objects.get(instance.objectClass).describe(attribute);
  refuse(exception, `${name} of "${nameOf(instance)}" ${fault}.`);
}

/** Makes the member the owner of attributes that have none. */
export function assign(subject: InstanceAttributes, tag: Uint8Array): void {
  const { federation, member, instance, attributes } = subject;
  if (attributes.length === 0) return;
  const objectClass = federation.catalogue.objects.get(instance.objectClass);
  setHoldings(federation, instance, withOwner(instance.holdings, objectClass, attributes, member.handle));
  instance.transferred = true;
  for (const attribute of attributes) {
    const transfer = transferOf(instance, attribute);
    transfer.acquirers = transfer.acquirers.filter(({ federate }) => federate !== member.handle);
  }
  federation.tell(member, "attributeOwnershipAcquisitionNotification", instance.handle, attributes, tag);
  endOffer(subject);
}

/** Takes attributes from the member, and tells its ambassador. */
export function disown({ federation, member, instance, attributes }: InstanceAttributes): void {
  setHoldings(federation, instance, without(instance.holdings, attributes));
  for (const attribute of attributes) instance.wanted?.delete(attribute);
  federation.tell(member, "ownershipLost", instance.handle, attributes);
}

/** Gives each attribute to the federate that asked first, and offers the rest to everyone who could take them. */
export function divest(subject: InstanceAttributes, tag: Uint8Array = NO_TAG): void {
  const { federation, instance } = subject;
  if (subject.attributes.length === 0) return;
  disown(subject);
  if (instance.deleted) return;
  for (const [next, attributes] of groupBy(subject.attributes, (a) => acquirersOf(instance, a).at(0)?.federate)) {
    if (next === undefined) putOnOffer({ ...subject, attributes }, tag);
    else assign({ ...subject, attributes, member: federation.member(next)! }, tag);
  }
  review(federation, [instance]);
}

/** Returns what divests all that a leaving member owns of an instance. It is cheap, for there may be millions. */
export function abandoning(federation: Federation, member: JoinedFederate): (instance: Instance) => void {
  let last: { held: Holdings; owned: number[]; left: Holdings } | undefined;
  return (instance) => {
    const held = instance.holdings;
    if (last?.held !== held) {
      const owned = ownedBy(held, member.handle);
      last = { held, owned, left: without(held, owned) };
    }
    if (last.owned.length === 0) return;
    if (instance.transfers || instance.abandoned || instance.wanted || instance.deleted)
      return divest({ federation, member, instance, attributes: last.owned });
    setHoldings(federation, instance, last.left);
    instance.abandoned = last.owned;
    for (const other of federation.members) offer(federation, instance, other);
    review(federation, [instance]);
  };
}

function putOnOffer({ federation, member, instance, attributes }: InstanceAttributes, tag: Uint8Array): void {
  for (const attribute of attributes) {
    transferOf(instance, attribute).offer = { tag, asked: new Set([member.handle]), confirmable: false };
  }
  for (const other of federation.members) offer(federation, instance, other);
}

/** Those who asked only if the attributes were available are turned down, and the others ask their owner. */
function endOffer(subject: InstanceAttributes): void {
  for (const attribute of subject.attributes) transferOf(subject.instance, attribute).offer = undefined;
  denyAcquirers(subject, ({ ifAvailable }) => ifAvailable, NO_TAG);
  askToRelease(subject);
}

/** Tells the owners of wanted attributes: to confirm where they have offered them, and else to release them. */
function askToRelease({ federation, instance, attributes }: InstanceAttributes): void {
  const wanted = attributes.filter((a) => acquirersOf(instance, a).length > 0 && !offerOf(instance, a)?.confirmable);
  for (const group of groupBy(wanted, (a) => `${ownerOf(instance, a)} ${!offerOf(instance, a)}`).values()) {
    const owner = federation.member(ownerOf(instance, group[0])!)!;
    const offers = group.flatMap((attribute) => offerOf(instance, attribute) ?? []);
    for (const offered of offers) offered.confirmable = true;
    const callback = offers.length > 0 ? "requestDivestitureConfirmation" : "requestAttributeOwnershipRelease";
    federation.tell(owner, callback, instance.handle, group, acquirersOf(instance, group[0]).at(-1)!.tag);
  }
  dropFinishedTransfers(instance);
}

/** Ends some acquisitions, and gives the attributes that each federate was waiting for. */
function dropAcquirers({ instance, attributes }: InstanceAttributes, which: Test<Acquirer>): Map<number, number[]> {
  const dropped = new Map<number, number[]>();
  for (const attribute of attributes) {
    const transfer = instance.transfers?.get(attribute);
    if (!transfer) continue;
    for (const { federate } of transfer.acquirers.filter(which)) {
      dropped.set(federate, [...(dropped.get(federate) ?? []), attribute]);
    }
    transfer.acquirers = transfer.acquirers.filter((acquirer) => !which(acquirer));
  }
  dropFinishedTransfers(instance);
  return dropped;
}

export function cancelAcquisition(subject: InstanceAttributes): void {
  dropAcquirers(subject, ({ federate }) => federate === subject.member.handle);
}

function denyAcquirers(subject: InstanceAttributes, which: Test<Acquirer>, tag: Uint8Array): void {
  const { federation, instance } = subject;
  for (const [federate, lost] of dropAcquirers(subject, which)) {
    federation.tell(federation.member(federate)!, "attributeOwnershipUnavailable", instance.handle, lost, tag);
  }
}

function acquire(subject: InstanceAttributes, tag: Uint8Array, ifAvailable: boolean): void {
  const { federation, member, instance, attributes } = subject;
  const published = publicationOf(member, federation.knownClass(member, instance));
  const owns = (attribute: number): boolean => ownerOf(instance, attribute) === member.handle;
  const waits = (attribute: number): boolean => isAcquiring(instance, member, [attribute]);
  forbid(subject, (a) => !published.has(a), "AttributeNotPublished", "is not published by this federate");
  forbid(subject, owns, "FederateOwnsAttributes", "already belongs to this federate");
  if (ifAvailable) forbid(subject, waits, "AttributeAlreadyBeingAcquired", "is already being acquired");

  const outcomes = groupBy(attributes, (attribute) => {
    const owner = ownerOf(instance, attribute);
    if (instance.deleted || owner === RTI) return "unavailable";
    if (owner === undefined) return "free";
    return ifAvailable && !offerOf(instance, attribute) ? "unavailable" : "pending";
  });
  const [unavailable, free, pending] = (["unavailable", "free", "pending"] as const).map((f) => outcomes.get(f) ?? []);
  if (unavailable.length > 0) {
    federation.tell(member, "attributeOwnershipUnavailable", instance.handle, unavailable, tag);
  }
  assign({ ...subject, attributes: free }, tag);
  for (const attribute of pending) {
    const { acquirers } = transferOf(instance, attribute);
    const earlier = acquirers.findIndex(({ federate }) => federate === member.handle);
    acquirers[earlier < 0 ? acquirers.length : earlier] = { federate: member.handle, tag, ifAvailable };
  }
  askToRelease({ ...subject, attributes: pending });
  review(federation, [instance]);
}

export const ownershipHandlers = {
  unconditionalAttributeOwnershipDivestiture: (federation, member, object, attributes, tag) =>
    divest(ownedAttributes(federation, member, object, attributes), tag),

  negotiatedAttributeOwnershipDivestiture(federation, member, object, given, tag = NO_TAG) {
    const subject = ownedAttributes(federation, member, object, given);
    forbid(subject, (a) => offerOf(subject.instance, a), "AttributeAlreadyBeingDivested", "is already on offer");
    if (subject.instance.deleted) return;
    putOnOffer(subject, tag);
    askToRelease(subject);
  },

  confirmDivestiture(federation, member, object, given, tag) {
    const subject = ownedAttributes(federation, member, object, given);
    const unasked: Test = (attribute) => !offerOf(subject.instance, attribute)?.confirmable;
    const unwanted: Test = (attribute) => acquirersOf(subject.instance, attribute).length === 0;
    forbid(subject, unasked, "AttributeDivestitureWasNotRequested", "awaits no confirmation");
    // The offer stands, and the next taker brings a new request to confirm.
    for (const each of subject.attributes.filter(unwanted)) offerOf(subject.instance, each)!.confirmable = false;
    forbid(subject, unwanted, "NoAcquisitionPending", "is no longer wanted");
    divest(subject, tag);
  },

  cancelNegotiatedAttributeOwnershipDivestiture(federation, member, object, given) {
    const subject = ownedAttributes(federation, member, object, given);
    forbid(subject, (a) => !offerOf(subject.instance, a), "AttributeDivestitureWasNotRequested", "is not on offer");
    endOffer(subject);
  },

  attributeOwnershipAcquisition: (federation, member, object, attributes, tag = NO_TAG) =>
    acquire(knownAttributes(federation, member, object, attributes), tag, false),
  attributeOwnershipAcquisitionIfAvailable: (federation, member, object, attributes, tag = NO_TAG) =>
    acquire(knownAttributes(federation, member, object, attributes), tag, true),

  attributeOwnershipReleaseDenied: (federation, member, object, attributes, tag = NO_TAG) =>
    denyAcquirers(ownedAttributes(federation, member, object, attributes), () => true, tag),

  attributeOwnershipDivestitureIfWanted(federation, member, object, given, tag) {
    const subject = ownedAttributes(federation, member, object, given);
    const wanted = subject.attributes.filter((attribute) => acquirersOf(subject.instance, attribute).length > 0);
    divest({ ...subject, attributes: wanted }, tag);
    return wanted;
  },

  cancelAttributeOwnershipAcquisition(federation, member, object, given) {
    const subject = knownAttributes(federation, member, object, given);
    const { instance, attributes } = subject;
    const owns = (attribute: number): boolean => ownerOf(instance, attribute) === member.handle;
    const unasked = (attribute: number): boolean => !isAcquiring(instance, member, [attribute]);
    forbid(subject, owns, "AttributeAlreadyOwned", "already belongs to this federate");
    forbid(subject, unasked, "AttributeAcquisitionWasNotRequested", "is not being acquired");
    cancelAcquisition(subject);
    federation.tell(member, "confirmAttributeOwnershipAcquisitionCancellation", object, attributes);
  },

  queryAttributeOwnership(federation, member, object, attribute) {
    const { instance } = knownAttributes(federation, member, object, [attribute]);
    const owner = ownerOf(instance, attribute);
    if (owner === undefined) federation.tell(member, "attributeIsNotOwned", object, attribute);
    else if (owner === RTI) federation.tell(member, "attributeIsOwnedByRTI", object, attribute);
    else federation.tell(member, "informAttributeOwnership", object, attribute, owner);
  },
} satisfies Partial<Handlers>;
