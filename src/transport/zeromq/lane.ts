/**
 * A lane is a plain TCP connection on loopback that carries a session's frames beside its ZeroMQ connection. ZeroMQ
 * passes each message through a thread at either end, and those two wake-ups cost more than the rest of a step.
 * It still opens the session, beats its heart, and takes over if the lane breaks.
 */
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { MAX_FRAME_BYTES, MAX_SESSIONS } from "../limits.js";
import type { Frame } from "../wire/codec.js";
import { ignore, SESSION_ID_LENGTH } from "./sockets.js";

const LOOPBACK = "127.0.0.1";
/** Before each part: its length, and whether the frame goes on. Parts are padded to this size too, to stay aligned. */
const PREFIX = 8;
const padded = (length: number): number => (length + PREFIX - 1) & -PREFIX;
const PADDING = Buffer.alloc(PREFIX);
/** A smaller part is copied behind its prefix, which is quicker than writing the two apart. */
const COPIED_BYTES = 4000;

export interface LaneListener {
  receive(frame: Frame): void;
  closed(): void;
}

export class Lane {
  listener: LaneListener = { receive: ignore, closed: ignore };
  /** The largest frame that it takes. A larger one closes it. */
  limit = Infinity;

  #parts: Frame = [];
  #frameBytes = 0;
  /** A prefix that was cut in two, and the part that is still arriving. */
  #stub: Buffer | undefined;
  #part: Buffer | undefined;
  #filled = 0;
  #length = 0;
  #goesOn = false;

  constructor(private readonly socket: Socket) {
    socket.on("data", (chunk: Buffer) => this.#read(chunk));
    socket.on("error", ignore).on("close", () => this.listener.closed());
  }

  send(frame: Frame): void {
    if (frame.length > 1) this.socket.cork();
    for (let i = 0; i < frame.length; i++) this.#write(frame[i], i < frame.length - 1);
    if (frame.length > 1) this.socket.uncork();
  }

  close(): void {
    this.listener = { receive: ignore, closed: ignore };
    this.socket.destroy();
  }

  #write(part: Buffer, goesOn: boolean): void {
    const { socket } = this;
    const { length } = part;
    const isCopied = length <= COPIED_BYTES;
    const bytes = Buffer.allocUnsafe(PREFIX + (isCopied ? padded(length) : 0));
    for (let at = bytes.length - PREFIX; at < bytes.length; at++) bytes[at] = 0;
    bytes.writeUInt32LE(length, 0);
    bytes.writeUInt32LE(+goesOn, 4);
    if (isCopied) {
      bytes.set(part, PREFIX);
      socket.write(bytes);
      return;
    }
    socket.cork();
    socket.write(bytes);
    socket.write(part);
    socket.write(PADDING.subarray(0, padded(length) - length));
    socket.uncork();
  }

  #read(arrived: Buffer): void {
    const chunk = this.#stub ? Buffer.concat([this.#stub, arrived]) : arrived;
    this.#stub = undefined;
    for (let at = 0; at < chunk.length && !this.socket.destroyed;) {
      if (this.#part) {
        const copied = chunk.copy(this.#part, this.#filled, at);
        at += copied;
        if ((this.#filled += copied) === this.#part.length) this.#finish(this.#part, 0);
        continue;
      }
      if (chunk.length - at < PREFIX) return void (this.#stub = chunk.subarray(at));
      this.#length = chunk.readUInt32LE(at);
      this.#goesOn = chunk[at + 4] !== 0;
      at += PREFIX;
      if ((this.#frameBytes += PREFIX + this.#length) > this.limit) return void this.socket.destroy();
      const size = padded(this.#length);
      if (at + size <= chunk.length) {
        this.#finish(chunk, at);
        at += size;
      } else {
        this.#part = Buffer.allocUnsafeSlow(size);
        this.#filled = 0;
      }
    }
  }

  #finish(bytes: Buffer, at: number): void {
    const frame = this.#parts;
    frame.push(bytes.subarray(at, at + this.#length));
    this.#part = undefined;
    if (this.#goesOn) return;
    this.#parts = [];
    this.#frameBytes = 0;
    this.listener.receive(frame);
  }
}

/** Its first frame is the session's id, which is proof of the session. */
export function openLane(port: number, session: string): Lane {
  const lane = new Lane(connect({ host: LOOPBACK, port, noDelay: true }));
  lane.send([Buffer.from(session, "latin1")]);
  return lane;
}

export interface LaneServer {
  readonly port: number;
  close(): void;
}

/** `claim` gives a lane to the session with that id, and says whether there is one. */
export async function serveLanes(claim: (session: string, lane: Lane) => boolean): Promise<LaneServer> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    const lane = new Lane(socket);
    lane.limit = PREFIX + SESSION_ID_LENGTH;
    const receive = ([id]: Frame): void => {
      lane.limit = MAX_FRAME_BYTES;
      if (!claim(id.toString("latin1"), lane)) lane.close();
    };
    lane.listener = { receive, closed: ignore };
  });
  server.maxConnections = MAX_SESSIONS;
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(0, LOOPBACK, resolve));
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}
