import * as heap from "../../system/heap.js";
import type { Batch } from "../batch.js";
import type { CallbackWay, Message } from "../messages.js";
import { type CallbackName, callbacks } from "../services.js";
import { filterRows } from "../shared/batches.js";
import { withoutOwner } from "../shared/holdings.js";
import { RECEIVE, TIMESTAMP } from "../vocabulary.js";
import type { Federation } from "./federation.js";
import { forget, setHoldings } from "./instances.js";
import type { JoinedFederate, QueuedMessage, CountsByTransportation } from "./state.js";
import { subscribedParts } from "./subscriptions.js";

/** Timestamp order. It does not depend on arrival order, so runs repeat. */
export function isBefore(a: QueuedMessage, b: QueuedMessage): boolean {
  if (a.time !== b.time) return a.time < b.time;
  return a.sender === b.sender ? a.serial < b.serial : a.sender < b.sender;
}

/** The time of the member's first queued message, or Infinity. */
export function earliest(member: JoinedFederate): number {
  const { queue } = member;
  while (queue.length > 0 && queue[0].retractable?.retracted) member.queuedBytes -= heap.pop(queue, isBefore).bytes;
  return queue.length > 0 ? queue[0].time : Infinity;
}

/** Drops the first queued message if it is unmatched and the member does not subscribe to it. */
export function dropUnwanted(federation: Federation, member: JoinedFederate): boolean {
  const [first] = member.queue;
  if (!first.unmatched || subscribedParts(federation, member, first).length > 0) return false;
  member.queuedBytes -= heap.pop(member.queue, isBefore).bytes;
  return true;
}

export function deliverUpTo(federation: Federation, member: JoinedFederate, time: number, order = TIMESTAMP): void {
  while (member.queue.length > 0 && member.queue[0].time <= time) {
    const queued = heap.pop(member.queue, isBefore);
    member.queuedBytes -= queued.bytes;
    deliver(federation, member, order === TIMESTAMP ? queued : inReceiveOrder(queued));
  }
}

export function deliverInbox(federation: Federation, member: JoinedFederate): void {
  if (member.inbox.length === 0) return;
  for (const queued of member.inbox.splice(0)) {
    member.queuedBytes -= queued.bytes;
    deliver(federation, member, queued);
  }
}

function inReceiveOrder(queued: QueuedMessage): QueuedMessage {
  const { name, args } = queued.message;
  const at = Object.keys(callbacks[name as CallbackName].args).indexOf("receivedOrder");
  return { ...queued, message: { name, args: args.with(at, RECEIVE) } };
}

export function count(tally: CountsByTransportation, transportation: number, ofClass: number, more: number): void {
  const counts = (tally[transportation] ??= []);
  counts[ofClass] = (counts[ofClass] ?? 0) + more;
}

export function deliver(
  federation: Federation,
  member: JoinedFederate,
  queued: QueuedMessage,
  way?: CallbackWay,
): void {
  if (queued.retractable?.retracted) return;
  if (queued.unmatched) {
    for (const part of subscribedParts(federation, member, queued)) deliver(federation, member, part, way);
    return;
  }
  const message = queued.serial > member.staleUpTo ? queued.message : stillWanted(federation, member, queued);
  if (!message) return;
  const { counts } = member;
  if (message.name === "reflectBatch") {
    count(counts.reflectionsReceived, queued.transportation, queued.seenAs, (message.args[0] as Batch).objects.length);
  } else if (message.name === "removeObjectInstance") {
    if (!remove(federation, member, queued)) return;
  } else {
    const isDirected = message.name === "receiveDirectedInteraction";
    if (isDirected && !member.team && !knows(federation, member, message.args[1] as number)) return;
    count(counts.interactionsReceived, queued.transportation, queued.seenAs, 1);
    if (isDirected) count((counts.directedReceived ??= []), queued.transportation, queued.seenAs, 1);
  }
  queued.retractable?.deliveredTo.add(member.handle);
  federation.send(member, message, way);
}

function knows({ state }: Federation, { slot }: JoinedFederate, object: number): boolean {
  return Boolean(state.instances.get(object)?.knownAs[slot]);
}

function remove(federation: Federation, member: JoinedFederate, queued: QueuedMessage): boolean {
  const instance = federation.state.instances.get(queued.message.args[0] as number);
  if (!instance?.knownAs[member.slot]) return false;
  const left = withoutOwner(instance.holdings, member.handle);
  if (left !== instance.holdings) {
    member.lostInstances = true;
    setHoldings(federation, instance, left);
  }
  forget(federation, instance, member);
  member.counts.removed++;
  if (queued.overtakes) markStale(federation, member);
  return true;
}

/** Marks the messages now queued to be checked against the subscriptions again at delivery. */
export function markStale({ state }: Federation, member: JoinedFederate): void {
  member.staleUpTo = state.lastSerial;
}

function stillWanted(federation: Federation, member: JoinedFederate, queued: QueuedMessage): Message | undefined {
  const { message, seenAs } = queued;
  if (message.name === "receiveInteraction") return member.interactionSubscriptions.has(seenAs) ? message : undefined;
  if (message.name !== "reflectBatch") return message;
  const { objects, columns } = message.args[0] as Batch;
  const subscribed = columns.filter(({ attribute }) => member.subscriptions.get(seenAs)?.has(attribute));
  if (subscribed.length === 0) return undefined;
  const batch = filterRows({ objects, columns: subscribed }, (object) => knows(federation, member, object));
  return batch && { name: message.name, args: message.args.with(0, batch) };
}
