import { createRequire } from "node:module";
import type * as ZeroMQ from "zeromq";
import { type Frame, sizeOf } from "../wire/frames.js";

// `import` would first scan this CommonJS package for its exports, which slows every federate's start.
export const zeromq = createRequire(import.meta.url)("zeromq") as typeof ZeroMQ;

interface RawOptions {
  setInt32Option(option: number, value: number): void;
  setStringOption(option: number, value: Buffer): void;
}

/** Options of libzmq 4.3 that zeromq.js does not name. */
const ZMQ_ROUTER_NOTIFY = 97;
const ZMQ_NOTIFY_CONNECT = 1;
const ZMQ_OUT_BATCH_SIZE = 102;
const ZMQ_DISCONNECT_MSG = 111;

/** By default a frame over 8 kB takes two writes, and wakes its reader twice. */
export function writeInBulk(socket: ZeroMQ.Socket): void {
  (socket as unknown as RawOptions).setInt32Option(ZMQ_OUT_BATCH_SIZE, 64 * 1024);
}

/** Has a ROUTER receive an empty message from each peer that connects, and `gone` from each that disconnects. */
export function reportPeers(router: ZeroMQ.Router, gone: Buffer): void {
  const options = router as unknown as RawOptions;
  options.setInt32Option(ZMQ_ROUTER_NOTIFY, ZMQ_NOTIFY_CONNECT);
  options.setStringOption(ZMQ_DISCONNECT_MSG, gone);
}

/**
 * A heartbeat cannot pass a part that is on its way, so on a slow link a huge part would look like a dead peer.
 * Long parts therefore travel in pieces: a piece of exactly this size goes on in the next.
 */
const PIECE_BYTES = 2 ** 20;

export function toPieces(frame: Frame): Buffer[] {
  if (sizeOf(frame) < PIECE_BYTES) return frame;
  const pieces: Buffer[] = [];
  for (const part of frame) {
    for (let at = 0; at <= part.length; at += PIECE_BYTES) pieces.push(part.subarray(at, at + PIECE_BYTES));
  }
  return pieces;
}

export function fromPieces(pieces: Buffer[]): Frame {
  if (sizeOf(pieces) < PIECE_BYTES) return pieces;
  const frame: Frame = [];
  let first = 0;
  pieces.forEach((piece, index) => {
    if (piece.length === PIECE_BYTES && index < pieces.length - 1) return;
    frame.push(index === first ? piece : Buffer.concat(pieces.slice(first, index + 1)));
    first = index + 1;
  });
  return frame;
}

/** For a send that may fail because the peer has gone. Replay or the heartbeats deal with that. */
export function ignore(): void {}

/** zeromq repeats a send or a receive that a signal has interrupted, but not a connect, a bind or a monitor's start. */
export function despiteSignals<T>(call: () => T): T {
  for (;;) {
    try {
      return call();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EINTR") throw error;
    }
  }
}

/** Hands each message to `handle`, one at a time, until the socket closes. */
export async function receiveAll<T>(
  socket: { readonly closed: boolean; receive(): Promise<T> },
  handle: (message: T) => void | Promise<void>,
): Promise<void> {
  for (;;) {
    let message: T;
    try {
      message = await socket.receive();
    } catch (error) {
      if (socket.closed) return;
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") continue;
      throw error;
    }
    const handling = handle(message);
    if (handling) await handling;
  }
}
