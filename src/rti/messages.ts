import type { Batch } from "./batch.js";

/** The kinds of value that services and callbacks carry. The wire codec has one encoder for each. */
export interface ArgumentKinds {
  flag: boolean;
  /** A count, a rate or a logical time. */
  number: number;
  /** A whole number from 0 to 2^53 - 1. */
  handle: number;
  handles: readonly number[];
  text: string;
  texts: readonly string[];
  bytes: Uint8Array;
  /** Encoded values by attribute or parameter handle. */
  values: ReadonlyMap<number, Uint8Array>;
  batch: Batch;
  /** Plain data that is seldom sent, such as FOM modules or the object model. */
  json: unknown;
}

/** An argument's kind. With a question mark it may be `undefined`. */
export type ArgumentKind = keyof ArgumentKinds | `${keyof ArgumentKinds}?`;

/** A service or callback as the table declares it: its arguments by name, in order. */
export interface Signature {
  readonly args: Readonly<Record<string, ArgumentKind>>;
}

/** One call of a service, or one callback: its name in the table, and its arguments in the table's order. */
export interface Message {
  readonly name: string;
  readonly args: readonly unknown[];
}

/** A federate's connection to the RTI. Messages arrive once and in order, or the link reports itself lost. */
export interface Link {
  /** @internal Sends the calls as one frame. It never throws, and never calls the listener before it returns. */
  send(calls: readonly Message[]): void;
  /** @internal Called once, before the first `send`. */
  listen(listener: LinkListener): void;
  /** @internal Whether the RTI may be anyone's, which has only the services of the standard. */
  readonly isStandard?: boolean;
  /** True while the RTI holds this sender back. `drained` then tells when to go on. */
  readonly congested: boolean;
  drained(): Promise<void>;
  /** Delivers what was sent, then closes. A federate that is still joined is lost, for `reason` if the link can tell. */
  close(reason?: string): Promise<void>;
}

export interface LinkListener {
  /** The callbacks of one frame. */
  receive(callbacks: readonly Message[]): void;
  /** The link is gone for good. */
  lost(reason: string): void;
}

export type CallbackWay = "reliable" | "bestEffort";

/** What a transport sees of the RTI core. Connections are numbered by the transport. */
export interface Core {
  connect(connection: number): void;
  /** Handles the calls of one frame. It never throws: a bad call's exception goes to its sender. */
  receive(connection: number, calls: readonly Message[]): void;
  /** The connection is gone. A federate that was still joined gets its automatic resign action. */
  disconnect(connection: number, reason: string): void;
  /** Tells the wall-clock time in milliseconds, for update rates, periodic MOM values and stall reports. */
  tick(now: number): void;
  /** Hands over, and forgets, the callbacks made since the last call: one list per connection and way. */
  drain(deliver: (connection: number, callbacks: readonly Message[], way: CallbackWay) => void): void;
  /**
   * Whether the transport should stop taking this connection's frames for now, because the messages that it sent
   * fill a slow receiver's queue inside the core. Never true for a sender that the receiver's advance waits for.
   */
  congests(connection: number): boolean;
  /** Whether this connection only watches, so that nobody may be held back for it. */
  onlyWatches?(connection: number): boolean;
}
