import { refuse } from "../exceptions.js";
import { makerOf } from "../vocabulary.js";
import { checkRegulating, type TimeState, sendingBound } from "./clock.js";

const FEWEST_TO_SWEEP = 64;

/** A federate's time state, and the messages that it may still retract, by retraction handle. */
export interface Retractor<Sent> {
  readonly clock: TimeState;
  readonly retractions: { readonly sent: Map<number, Sent & { readonly time: number }>; sweepAt: number };
}

export function newRetractions<Sent>(): Retractor<Sent>["retractions"] {
  return { sent: new Map(), sweepAt: FEWEST_TO_SWEEP };
}

/** Whether a message with this timestamp is worth remembering. A pending request may yet be granted early. */
export function isRetractable(clock: TimeState, time: number): boolean {
  return time > clock.bound.time;
}

/** Notes a message, and now and then drops those that time has passed. */
export function remember<Sent>(sender: Retractor<Sent>, handle: number, sent: Sent & { time: number }): void {
  const { clock, retractions } = sender;
  if (retractions.sent.size >= retractions.sweepAt) {
    for (const [old, { time }] of retractions.sent) if (!isRetractable(clock, time)) retractions.sent.delete(old);
    retractions.sweepAt = FEWEST_TO_SWEEP + 2 * retractions.sent.size;
  }
  retractions.sent.set(handle, sent);
}

/** Finds the message that `federate` wants to retract, if it still may. */
export function retractable<Sent>({ clock, retractions }: Retractor<Sent>, federate: number, handle: number): Sent {
  if (makerOf(handle) !== federate) {
    refuse("InvalidMessageRetractionHandle", `This federate sent no message with the retraction handle ${handle}.`);
  }
  checkRegulating(clock);
  const sent = retractions.sent.get(handle);
  const { time } = sendingBound(clock);
  if (sent && sent.time > time) return sent;
  refuse("MessageCanNoLongerBeRetracted", `The message was retracted before, or its timestamp is not above ${time}.`);
}
