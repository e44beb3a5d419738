import { WireError } from "./bytes.js";
import { type Frame, HEADER_BYTES, TABLES_HASH } from "./codec.js";

/** Raise it with any change to the frames. A change to the service tables shows in their hash. */
export const PROTOCOL_VERSION = 1;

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

const NUMBER_BYTES = 6;

export function setHeader([head]: Frame, type: number, first: number, second: number): void {
  head[0] = type;
  head.writeUIntLE(first, 1, NUMBER_BYTES);
  head.writeUIntLE(second, 1 + NUMBER_BYTES, NUMBER_BYTES);
}

export function typeOf([head]: Frame): number {
  if (head.length < HEADER_BYTES) throw new WireError("it is shorter than a header");
  return head[0];
}

export const firstOf = ([head]: Frame): number => head.readUIntLE(1, NUMBER_BYTES);
export const secondOf = ([head]: Frame): number => head.readUIntLE(1 + NUMBER_BYTES, NUMBER_BYTES);
export const bodyOf = ([head]: Frame): Buffer => head.subarray(HEADER_BYTES);

export function sizeOf(frame: Frame): number {
  let size = 0;
  for (const part of frame) size += part.length;
  return size;
}

/** A frame that carries no calls or callbacks. */
export function control(type: number, first = 0, second = 0, body: Uint8Array = Buffer.alloc(0)): Frame {
  const frame = [Buffer.concat([Buffer.alloc(HEADER_BYTES), body])];
  setHeader(frame, type, first, second);
  return frame;
}

export const greeting = (): Frame => control(FrameType.greeting, PROTOCOL_VERSION, TABLES_HASH);
export const hello = (): Frame => control(FrameType.hello, PROTOCOL_VERSION, TABLES_HASH);
export const farewell = (reason: string): Frame => control(FrameType.farewell, 0, 0, Buffer.from(reason));

/** Why the sender of this greeting or hello cannot talk to us, if it cannot. */
export function mismatch(frame: Frame, them: string, us: string): string | undefined {
  const advice = "Use the same release of fusim for both.";
  if (firstOf(frame) !== PROTOCOL_VERSION) {
    return `${them} speaks protocol version ${firstOf(frame)}, and ${us} version ${PROTOCOL_VERSION}. ${advice}`;
  }
  return secondOf(frame) === TABLES_HASH ? undefined : `${them} and ${us} have different services. ${advice}`;
}

export const SESSION_GONE = "The RTI has no session for this federate: it was away for too long, or the RTI restarted.";
