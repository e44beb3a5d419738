import { WireError } from "./bytes.js";

/** The parts of one ZeroMQ message. The first starts with a header. */
export type Frame = Buffer[];

/** The encoder leaves this much room. */
export const HEADER_BYTES = 13;

/**
 * A header is one of these, then two 48-bit numbers. docs/transport.md says what they mean.
 * The first three keep their layout in every version, so that any two versions can tell that they differ.
 */
export const FrameType = {
  greeting: 1,
  hello: 2,
  farewell: 3,
  welcome: 4,
  messages: 5,
  goodbye: 6,
  ack: 7,
  resume: 8,
  bestEffort: 9,
  seen: 10,
} as const;

// Every frame passes through these, mostly before they are optimised, so they avoid Buffer's checks and iterators.
function put48(head: Buffer, at: number, value: number): void {
  const high = Math.floor(value / 2 ** 32);
  head[at] = value;
  head[at + 1] = value >>> 8;
  head[at + 2] = value >>> 16;
  head[at + 3] = value >>> 24;
  head[at + 4] = high;
  head[at + 5] = high >>> 8;
}

function get48(head: Buffer, at: number): number {
  const low = head[at] | (head[at + 1] << 8) | (head[at + 2] << 16);
  return low + (head[at + 3] | (head[at + 4] << 8) | (head[at + 5] << 16)) * 2 ** 24;
}

export function setHeader(frame: Frame, type: number, first: number, second: number): void {
  frame[0][0] = type;
  put48(frame[0], 1, first);
  put48(frame[0], 7, second);
}

export function typeOf(frame: Frame): number {
  if (frame[0].length < HEADER_BYTES) throw new WireError("it is shorter than a header");
  return frame[0][0];
}

export const firstOf = (frame: Frame): number => get48(frame[0], 1);
export const secondOf = (frame: Frame): number => get48(frame[0], 7);
export const bodyOf = (frame: Frame): Buffer => frame[0].subarray(HEADER_BYTES);

export function sizeOf(frame: Frame): number {
  let size = 0;
  for (let i = 0; i < frame.length; i++) size += frame[i].length;
  return size;
}

/** A frame that carries no calls or callbacks. */
export function control(type: number, first = 0, second = 0, body: Uint8Array = Buffer.alloc(0)): Frame {
  const frame = [Buffer.concat([Buffer.alloc(HEADER_BYTES), body])];
  setHeader(frame, type, first, second);
  return frame;
}
