import { refuse } from "../exceptions.js";
import { batchOfOne } from "../shared/batches.js";
import { checkOrder, checkTransportation } from "../shared/catalogue.js";
import {
  changed,
  type Holding,
  type Holdings,
  noPrivilege,
  notOwned,
  ownedBy,
  withoutOwner,
} from "../shared/holdings.js";
import { checkInstanceName, checkRoom } from "../shared/limits.js";
import { publicationOf } from "../shared/publications.js";
import { makerOf, nameOf, NO_TAG, RECEIVE, RELIABLE, TIMESTAMP } from "../vocabulary.js";
import { markStale } from "./delivery.js";
import type { Federation, Handlers, InstanceAttributes } from "./federation.js";
import { addInstance, forget, know, markDeleted, newInstance, setHoldings } from "./instances.js";
import { askOwners, review } from "./interest.js";
import { provideManagementValues } from "./mom/objects.js";
import { isStamped, Sending } from "./sending.js";
import type { Instance, JoinedFederate, Retractable } from "./state.js";
import { update } from "./updates.js";

interface Registration {
  readonly object: number;
  readonly objectClass: number;
  readonly name: string | undefined;
  readonly needsReservation: boolean;
  /** Turns the published attributes into the new instance's. */
  readonly adjust?: (published: Holdings) => Holdings;
}

export function register(federation: Federation, member: JoinedFederate, registration: Registration): void {
  const { state, catalogue } = federation;
  const { object, objectClass, name } = registration;
  if (makerOf(object) !== member.handle || state.instances.has(object)) {
    refuse("InvalidObjectInstanceHandle", `The instance handle ${object} is in use, or is not this federate's.`);
  }
  let holdings: Holdings;
  try {
    checkRoom(state.instances.size, "instances");
    holdings = publicationOf(member, catalogue.objects.get(objectClass));
    holdings = registration.adjust?.(holdings) ?? holdings;
    if (name !== undefined) checkNameIsFree(federation, member, name, registration.needsReservation);
  } catch (error) {
    federation.tell(member, "instanceForgotten", object);
    throw error;
  }
  const instance = newInstance(object, objectClass, name, federation.clients.length);
  addInstance(federation, instance);
  setHoldings(federation, instance, holdings);
  know(instance, member, objectClass);
  member.counts.registered++;
  review(federation, [instance]);
}

function checkNameIsFree({ state }: Federation, member: JoinedFederate, name: string, needsReservation: boolean): void {
  const holder = state.reserved.get(name);
  if (needsReservation) checkReserved(holder, member, name);
  checkInstanceName(name);
  if (state.names.has(name) || (holder !== undefined && holder !== member.handle)) {
    refuse("ObjectInstanceNameInUse", `The name "${name}" belongs to another object instance, or is reserved.`);
  }
}

function checkReserved(holder: number | undefined, member: JoinedFederate, name: string): void {
  if (holder === member.handle) return;
  refuse("ObjectInstanceNameNotReserved", `This federate holds no reservation of the name "${name}".`);
}

function reserve({ state }: Federation, member: JoinedFederate, names: readonly string[]): boolean {
  if (names.length === 0) refuse("NameSetWasEmpty", "There is no name to reserve.");
  names.forEach(checkInstanceName);
  checkRoom(state.reserved.size + names.length - 1, "reservedNames");
  if (names.some((name) => state.reserved.has(name) || state.names.has(name))) return false;
  for (const name of names) state.reserved.set(name, member.handle);
  return true;
}

function release({ state }: Federation, member: JoinedFederate, names: readonly string[]): void {
  for (const name of names) checkReserved(state.reserved.get(name), member, name);
  for (const name of names) state.reserved.delete(name);
}

interface Removal {
  readonly order: number;
  /** Whether updates of the instance may be queued behind the removal. */
  readonly overtakes: boolean;
  /** For a removal in receive order: for some receivers, a time in their queue that it must wait for. */
  readonly behind?: ReadonlyMap<JoinedFederate, number>;
}

/** Deletes an instance, and posts its removal to everyone else who knows it. */
export function deleteInstance(sending: Sending, instance: Instance, { order, overtakes, behind }: Removal): void {
  const { federation, sender } = sending;
  if (sender) {
    setHoldings(federation, instance, withoutOwner(instance.holdings, sender.handle));
    forget(federation, instance, sender);
    sender.counts.deleted++;
  }
  markDeleted(federation, instance);
  for (const receiver of federation.members) {
    const seenAs = instance.knownAs[receiver.slot];
    if (!seenAs) continue;
    const [name, args] = ["removeObjectInstance" as const, [instance.handle]];
    const contents = { name, args, bytes: 0, seenAs, order, transportation: RELIABLE, overtakes };
    const time = behind?.get(receiver);
    if (time === undefined) sending.send(receiver, contents);
    else sending.post(receiver, { ...sending.message(contents, RECEIVE), time }, TIMESTAMP);
  }
}

/** Checks the delete privilege, and tells whether it prefers timestamp order. */
function prefersOrder({ catalogue }: Federation, member: JoinedFederate, instance: Instance): boolean {
  const privilege = instance.holdings.get(catalogue.privilege);
  if (privilege?.owner !== member.handle) noPrivilege(nameOf(instance));
  return privilege.order === TIMESTAMP;
}

function removalOf(member: JoinedFederate, instance: Instance, ordered: boolean, time?: number): Removal {
  const overtakes = !ordered || instance.transferred || member.latestUpdate > time!;
  return { order: ordered ? TIMESTAMP : RECEIVE, overtakes };
}

/** The ambassador counts on each part of a call, so a refusal of one does not stop the rest. The first is reported. */
function forAll(objects: readonly number[], work: (object: number, index: number) => void): void {
  let refusal: unknown;
  objects.forEach((object, index) => {
    try {
      work(object, index);
    } catch (error) {
      refusal ??= error;
    }
  });
  if (refusal) throw refusal;
}

/** Undoes a retracted message, if it is a delete. Those who were told of it discover the instance again. */
export function undelete(federation: Federation, member: JoinedFederate, { deleted }: Retractable): void {
  if (!deleted) return;
  const { instance, holdings, knownAs } = deleted;
  const owned = ownedBy(holdings, member.handle);
  const restored = changed(holdings, owned, ({ regions }) => ({
    regions: regions.filter((region) => federation.state.regions.has(region)),
  }));
  const regained = [...restored].filter(([attribute]) => owned.includes(attribute));
  addInstance(federation, instance);
  setHoldings(federation, instance, new Map([...instance.holdings, ...regained]));
  know(instance, member, knownAs);
  review(federation, [instance]);
}

export function checkUndelete(federation: Federation, member: JoinedFederate, { handle, name }: Instance): void {
  const { names, instances } = federation.state;
  if ((name === undefined || !names.has(name)) && instances.get(handle)?.deleted !== false) return;
  federation.tell(member, "instanceForgotten", handle);
  refuse("MessageCanNoLongerBeRetracted", "The deleted instance cannot come back, because another has its name.");
}

/** An instance that the member knows, and these attributes of it without repeats. */
export function knownAttributes(
  federation: Federation,
  member: JoinedFederate,
  object: number,
  given: readonly number[],
): InstanceAttributes {
  const instance = federation.known(member, object);
  return { federation, member, instance, attributes: federation.knownClass(member, instance).checkMembers(given) };
}

/** Like `knownAttributes`, and the member must own them. */
export const ownedAttributes: typeof knownAttributes = (federation, member, object, given) => {
  const subject = knownAttributes(federation, member, object, given);
  const { instance, attributes } = subject;
  const unowned = attributes.find((attribute) => instance.holdings.get(attribute)?.owner !== member.handle);
  if (unowned !== undefined)
    notOwned(federation.catalogue.objects.get(instance.objectClass), nameOf(instance), unowned);
  return subject;
};

export function requestValues(subject: InstanceAttributes, tag: Uint8Array = NO_TAG): void {
  if (subject.instance.deleted) return;
  provideManagementValues(subject);
  askOwners(subject, tag);
}

function changeHoldings({ federation, instance, attributes }: InstanceAttributes, change: Partial<Holding>): void {
  const holdings = changed(instance.holdings, attributes, () => change);
  setHoldings(federation, instance, holdings);
}

export const objectHandlers = {
  reserveObjectInstanceName(federation, member, name) {
    const outcome = reserve(federation, member, [name]) ? "Succeeded" : "Failed";
    federation.tell(member, `objectInstanceNameReservation${outcome}`, name);
  },
  reserveMultipleObjectInstanceName(federation, member, names) {
    const outcome = reserve(federation, member, names) ? "Succeeded" : "Failed";
    federation.tell(member, `multipleObjectInstanceNameReservation${outcome}`, names);
  },
  releaseObjectInstanceName: (federation, member, name) => release(federation, member, [name]),
  releaseMultipleObjectInstanceName: release,

  registerObjectInstance: (federation, member, object, objectClass, name) =>
    register(federation, member, { object, objectClass, name, needsReservation: true }),
  registerNamedObjectInstance: (federation, member, object, objectClass, name) =>
    register(federation, member, { object, objectClass, name, needsReservation: false }),
  registerObjectInstances(federation, member, objects, objectClass, names) {
    if (names.length !== objects.length) refuse("IllegalName", "Each instance needs a name.");
    forAll(objects, (object, index) =>
      register(federation, member, { object, objectClass, name: names[index], needsReservation: false }),
    );
  },

  updateBatch: update,
  updateAttributeValues: (federation, member, object, values, ...stamp) =>
    update(federation, member, batchOfOne(object, values), ...stamp),

  deleteObjectInstance(federation, member, object, tag, time, retraction) {
    const instance = federation.known(member, object);
    const ordered = prefersOrder(federation, member, instance) && isStamped(member, time, retraction);
    const sending = new Sending(federation, member, tag, time).check(ordered, retraction);
    if (sending.retractable)
      sending.retractable.deleted = { instance, holdings: instance.holdings, knownAs: instance.knownAs[member.slot] };
    deleteInstance(sending, instance, removalOf(member, instance, ordered, time));
  },
  deleteObjectInstances(federation, member, objects, tag, time, retraction) {
    const stamped = isStamped(member, time, retraction);
    const sending = new Sending(federation, member, tag, time).check(stamped, retraction);
    sending.retractable = undefined;
    forAll(objects, (object) => {
      const instance = federation.known(member, object);
      const ordered = prefersOrder(federation, member, instance) && stamped;
      deleteInstance(sending, instance, removalOf(member, instance, ordered, time));
    });
  },
  localDeleteObjectInstance(federation, member, object) {
    const instance = federation.known(member, object);
    if (ownedBy(instance.holdings, member.handle).length > 0) {
      refuse("FederateOwnsAttributes", `This federate owns attributes of "${nameOf(instance)}".`);
    }
    if (isAcquiring(instance, member)) {
      refuse("OwnershipAcquisitionPending", `This federate is acquiring attributes of "${nameOf(instance)}".`);
    }
    forget(federation, instance, member);
    markStale(federation, member);
    federation.tell(member, "instanceForgotten", object);
    review(federation, [instance], [member]);
  },

  requestAttributeValueUpdate: (federation, member, object, attributes, tag) =>
    requestValues(knownAttributes(federation, member, object, attributes), tag),
  requestClassAttributeValueUpdate(federation, member, objectClass, given, tag) {
    const attributes = federation.catalogue.objects.get(objectClass).checkMembers(given);
    for (const instance of federation.instancesOf(objectClass)) {
      requestValues({ federation, member, instance, attributes }, tag);
    }
  },

  changeAttributeOrderType(federation, member, object, given, order) {
    checkOrder(order);
    changeHoldings(ownedAttributes(federation, member, object, given), { order });
  },
  requestAttributeTransportationTypeChange(federation, member, object, given, transportation) {
    checkTransportation(transportation);
    const subject = ownedAttributes(federation, member, object, given);
    changeHoldings(subject, { transportation });
    federation.tell(member, "confirmAttributeTransportationTypeChange", object, subject.attributes, transportation);
  },
  queryAttributeTransportationType(federation, member, object, attribute) {
    const { holdings, objectClass } = knownAttributes(federation, member, object, [attribute]).instance;
    const { transportation } =
      holdings.get(attribute) ?? federation.catalogue.objects.get(objectClass).member(attribute);
    federation.tell(member, "reportAttributeTransportationType", object, attribute, transportation);
  },
} satisfies Partial<Handlers>;

/** Whether the member waits for any of these attributes, or for any at all. */
export function isAcquiring({ transfers }: Instance, member: JoinedFederate, attributes?: readonly number[]): boolean {
  if (!transfers) return false;
  return [...transfers].some(
    ([attribute, { acquirers }]) =>
      (attributes?.includes(attribute) ?? true) && acquirers.some(({ federate }) => federate === member.handle),
  );
}
