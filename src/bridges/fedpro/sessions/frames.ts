import type { Socket } from "node:net";
import { megabytes } from "../../../transport/limits.js";

export const HEADER_BYTES = 24;
export const PROTOCOL_VERSION = 1;
/** The sequence number that stands for none. */
export const NONE = 0x80000000;

export const FrameType = {
  newSession: 1,
  sessionStatus: 2,
  heartbeat: 3,
  heartbeatResponse: 4,
  terminate: 5,
  terminated: 6,
  resume: 10,
  resumeStatus: 11,
  call: 20,
  callResponse: 21,
  callback: 22,
  callbackResponse: 23,
} as const;

export const SessionStatus = { ok: 0, badVersion: 1, outOfResources: 2 } as const;
export const ResumeStatus = { ok: 0, unknownSession: 1, historyTooShort: 2 } as const;

/** How long the other side gets to read the last frames. */
const LINGER_MILLISECONDS = 2000;

export interface Header {
  readonly type: number;
  readonly number: number;
  readonly session: bigint;
  readonly lastReceived: number;
}

export interface FedproFrame extends Header {
  readonly payload: Buffer;
}

/** Bytes that break the protocol. */
export class BadFrame extends Error {}

export const nextNumber = (number: number): number => (number + 1) & 0x7fffffff;

/** Whether `a` comes after `b`, where numbers wrap. Everything comes after none. */
export function isAfter(a: number, b: number): boolean {
  if (a === NONE || b === NONE) return a !== NONE;
  return a !== b && ((a - b) & 0x7fffffff) < 0x40000000;
}

/** Writes a header, and returns where the payload starts. */
export function writeHeader(bytes: Buffer, at: number, size: number, header: Header): number {
  bytes.writeUInt32BE(size, at);
  bytes.writeUInt32BE(header.number, at + 4);
  bytes.writeBigUInt64BE(header.session, at + 8);
  bytes.writeUInt32BE(header.lastReceived, at + 16);
  return bytes.writeUInt32BE(header.type, at + 20);
}

/** A frame whose payload is only numbers. */
export function controlFrame(header: Header, ...words: number[]): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + 4 * words.length);
  const start = writeHeader(bytes, 0, bytes.length, header);
  words.forEach((word, index) => bytes.writeUInt32BE(word, start + 4 * index));
  return bytes;
}

export function wordOf({ type, payload }: FedproFrame, index: number): number {
  if (payload.length < 4 * index + 4) throw new BadFrame(`A frame of type ${type} is too short.`);
  return payload.readUInt32BE(4 * index);
}

/** Closes a socket once its last frames have left. It goes on reading, since unread input would reset it. */
export function hangUp(socket: Socket): void {
  socket.end().resume();
  setTimeout(() => socket.destroy(), LINGER_MILLISECONDS).unref();
}

/** Cuts a stream into frames. Each byte is copied at most twice, however the stream is split. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #length = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  /** The next frame, once it is whole. Its size is checked as soon as that has come. */
  next(maxBytes: number): FedproFrame | undefined {
    if (this.#length < 4) return undefined;
    const size = this.#front(4).readUInt32BE(0);
    if (size < HEADER_BYTES) throw new BadFrame(`A frame of ${size} bytes is shorter than its header.`);
    if (size > maxBytes) {
      const limit = maxBytes < 2 ** 20 ? `${maxBytes / 1024} kB` : megabytes(maxBytes);
      throw new BadFrame(`A frame of ${size} bytes is over the limit of ${limit}.`);
    }
    if (this.#length < size) return undefined;
    const bytes = this.#front(size);
    if (bytes.length === size) this.#chunks.shift();
    else this.#chunks[0] = bytes.subarray(size);
    this.#length -= size;
    return {
      number: bytes.readUInt32BE(4),
      session: bytes.readBigUInt64BE(8),
      lastReceived: bytes.readUInt32BE(16),
      type: bytes.readUInt32BE(20),
      payload: bytes.subarray(HEADER_BYTES, size),
    };
  }

  #front(size: number): Buffer {
    if (this.#chunks[0].length < size) this.#chunks = [Buffer.concat(this.#chunks)];
    return this.#chunks[0];
  }
}
