import { UserError } from "../../diagnostics/diagnostic.js";

/** How soon a silent peer is noticed, and how long it may then stay away. Both in milliseconds. */
export interface ConnectionTimeouts {
  /** Default 10,000. With 0, a frozen peer is waited for without end. */
  readonly heartbeatTimeout?: number;
  /** Default 30,000. With 0, a dropped connection ends the session. */
  readonly resumeWithin?: number;
}

export function resumeLimitOf({ resumeWithin = 30_000 }: ConnectionTimeouts): number {
  return milliseconds("resumeWithin", resumeWithin);
}

/** ZeroMQ's own thread sends and answers these, so a peer whose event loop is blocked stays alive. */
export function heartbeatsOf({ heartbeatTimeout = 10_000 }: ConnectionTimeouts): object {
  const timeout = milliseconds("heartbeatTimeout", heartbeatTimeout);
  return { heartbeatInterval: Math.ceil(timeout / 4), heartbeatTimeout: timeout };
}

/** Checks a time-out, and caps it at the longest that timers take: 24 days. */
export function milliseconds(name: string, value: number): number {
  if (!(value >= 0)) throw new UserError(`${name} must be 0 or more milliseconds, not ${value}.`, 2);
  return Math.min(Math.ceil(value), 2 ** 31 - 1);
}

export const seconds = (milliseconds: number): string => `${milliseconds / 1000} s`;

/** Calls `act` after `delay`, unless cancelled. What arrived while the event loop was blocked is read first. */
export function deadline(delay: number, act: () => void): () => void {
  let timer = setTimeout(() => (timer = setTimeout(act, 10)), delay);
  return () => clearTimeout(timer);
}
