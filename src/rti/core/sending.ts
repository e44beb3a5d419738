import * as heap from "../../system/heap.js";
import { refuse } from "../exceptions.js";
import { sizeOfValues } from "../shared/batches.js";
import { checkStamp, checkTime } from "../shared/clock.js";
import { limits } from "../shared/limits.js";
import { isRetractable, remember } from "../shared/retractions.js";
import { mayMissUpdates } from "../viewers.js";
import { BEST_EFFORT, makerOf, NO_TAG, type Range, RECEIVE, RTI, TIMESTAMP } from "../vocabulary.js";
import { deliver, isBefore } from "./delivery.js";
import type { Federation } from "./federation.js";
import type { JoinedFederate, QueuedMessage, Retractable } from "./state.js";
import { type InteractionValues, matchesLate, subscribedInteraction } from "./subscriptions.js";

/** What a queued message costs beyond its values. */
const MESSAGE_OVERHEAD_BYTES = 256;

/** The last arguments of a service that sends. */
export type SendStamp = [tag?: Uint8Array, time?: number, retraction?: number];

interface MessageContents {
  readonly name: "reflectBatch" | "receiveInteraction" | "receiveDirectedInteraction" | "removeObjectInstance";
  /** The callback's arguments before the tag. */
  readonly args: unknown[];
  readonly bytes: number;
  readonly seenAs: number;
  readonly order: number;
  readonly transportation: number;
  readonly regions?: unknown;
  readonly overtakes?: boolean;
  readonly unmatched?: QueuedMessage["unmatched"];
}

export interface RoutedInteraction extends InteractionValues {
  readonly order: number;
  readonly transportation: number;
  /** Absent for the default region. */
  readonly regions?: readonly (readonly Range[])[];
  readonly isFor?: (receiver: JoinedFederate) => boolean;
}

/**
 * Whether a message can go in timestamp order. The ambassador gives those that do a retraction handle, and it must
 * decide: it may have sent the message before it heard that its regulation was enabled.
 */
export function isStamped({ clock }: JoinedFederate, time?: number, retraction?: number): boolean {
  return time !== undefined && retraction !== undefined && clock.regulating === "on";
}

export function receivedOrder(receiver: JoinedFederate, sentOrder: number): number {
  return sentOrder === TIMESTAMP && receiver.clock.constrained === "on" ? TIMESTAMP : RECEIVE;
}

/** Makes and posts the messages of one call. Those of the RTI itself have no sender. */
export class Sending {
  #retraction: number | undefined;
  retractable: Retractable | undefined;

  constructor(
    readonly federation: Federation,
    readonly sender?: JoinedFederate,
    readonly tag = NO_TAG,
    readonly time?: number,
  ) {}

  /** The last checks of a federate's call. `ordered` tells whether any of it goes in timestamp order. */
  check(ordered: boolean, retraction: number | undefined): this {
    const { federation, time } = this;
    const sender = this.sender!;
    const { filled } = federation.clients[sender.slot];
    if (filled.size > 0) filled.forEach(checkRoomFor);
    if (time !== undefined) checkTime(sender.clock, time);
    if (!ordered) return this;

    checkStamp(sender.clock, time!);
    if (makerOf(retraction!) !== sender.handle) {
      refuse("InvalidMessageRetractionHandle", `The retraction handle ${retraction} is not this federate's.`);
    }
    this.#retraction = retraction;
    if (isRetractable(sender.clock, time!)) {
      this.retractable = { time: time!, retracted: false, deliveredTo: new Set() };
      remember(sender, retraction!, this.retractable);
    }
    return this;
  }

  /** A message for the receivers that get it in the order `received`. */
  message(contents: MessageContents, received: number): QueuedMessage {
    const { name, args, seenAs, order, transportation } = contents;
    const { sender, tag, time } = this;
    const ordered = order === TIMESTAMP;
    args.push(
      tag,
      time,
      order,
      received,
      transportation,
      sender?.handle ?? RTI,
      ordered ? this.#retraction : undefined,
    );
    if (name === "reflectBatch" || name === "receiveInteraction") args.push(contents.regions);
    return {
      message: { name, args },
      time: time ?? 0,
      sender: sender?.name ?? "",
      serial: ++this.federation.state.lastSerial,
      bytes: MESSAGE_OVERHEAD_BYTES + contents.bytes + tag.length,
      transportation,
      seenAs,
      retractable: ordered ? this.retractable : undefined,
      overtakes: contents.overtakes ?? false,
      unmatched: contents.unmatched,
    };
  }

  /** Queues a message for its receiver, or delivers it if the receiver's time state allows. */
  post(receiver: JoinedFederate, queued: QueuedMessage, order: number): void {
    const { federation, sender } = this;
    const { clock } = receiver;
    if (order === TIMESTAMP) {
      // A federate at time Infinity gets no further grant.
      if (clock.time === Infinity) return;
      heap.push(receiver.queue, queued, isBefore);
      if (clock.request?.wakes) federation.recheckGrants();
    } else if (clock.constrained === "on" && !clock.asynchronous) {
      if (clock.request) return deliver(federation, receiver, queued);
      receiver.inbox.push(queued);
    } else {
      const isFrame = mayMissUpdates(receiver) && this.time !== undefined && queued.message.name === "reflectBatch";
      const mayDrop = isFrame || queued.transportation === BEST_EFFORT;
      return deliver(federation, receiver, queued, mayDrop ? "bestEffort" : "reliable");
    }
    receiver.queuedBytes += queued.bytes;
    if (sender && receiver.queuedBytes > limits.congestedBytes) federation.clients[sender.slot].filled.add(receiver);
  }

  /** Makes a message for one receiver, and posts it. */
  send(receiver: JoinedFederate, contents: MessageContents): void {
    const received = receivedOrder(receiver, contents.order);
    this.post(receiver, this.message(contents, received), received);
  }

  /** Gives an interaction to each subscriber once, as the closest class that it subscribes to. */
  routeInteraction(interaction: RoutedInteraction): void {
    const { order, transportation, regions, isFor } = interaction;
    const { federation } = this;
    const reached = regions?.flatMap((ranges) => federation.matcher.subscribedNear(ranges));
    for (const receiver of federation.members) {
      if (receiver === this.sender || isFor?.(receiver) === false) continue;
      const unmatched = matchesLate(federation, receiver) ? { regions } : undefined;
      const seen = unmatched ? interaction : subscribedInteraction(federation, receiver, interaction, reached);
      if (!seen) continue;
      this.send(receiver, {
        name: "receiveInteraction",
        args: [seen.handle, seen.values],
        bytes: sizeOfValues(seen.values),
        seenAs: seen.handle,
        unmatched,
        order,
        transportation,
        regions: receiver.switches.has("conveyRegionDesignatorSets") ? regions : undefined,
      });
    }
  }
}

function checkRoomFor({ name, queuedBytes }: JoinedFederate): void {
  if (queuedBytes < limits.queuedBytes) return;
  refuse("RTIinternalError", `The messages queued for "${name}" have reached the limit, ${limits.queuedBytes} bytes.`);
}
