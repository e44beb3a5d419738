import type { RecordValue } from "./kinds.js";

/** A connection to a ROS system. It keeps its topics through a loss of the other side, and offers them again. */
export interface RosLink {
  /** Resolves once the other side has answered. It tries until it is closed. */
  open(): Promise<void>;
  /** Why the other side cannot be reached at present, and what to do about it. */
  readonly trouble: string | undefined;
  advertise(topic: string, type: string, latch: boolean): void;
  subscribe(topic: string, type: string, listener: (message: RecordValue) => void): void;
  /** Gives the nodes that already listen to the new topics time to connect, so that they miss nothing. */
  settle(): Promise<void>;
  publish(topic: string, message: RecordValue): void;
  close(): Promise<void>;
}

/** What a link tells its bridge. */
export interface LinkReports {
  say(line: string): void;
  /** Like `say`, but once for each `key`. */
  warn(key: string, line: string): void;
  /** The run cannot go on. */
  fail(cause: string): void;
}

export const RETRY_MILLISECONDS = 500;
/** A receiver that has fallen further behind than this is cut off, so that it cannot fill the memory. */
export const MAX_BACKLOG_BYTES = 64 * 2 ** 20;

/** The short cause of a failed connection. */
export function causeOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === "ECONNREFUSED" ? "nothing listens there" : message || String(code);
}
