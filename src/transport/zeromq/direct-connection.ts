/**
 * A direct connection is plain TCP on loopback, and carries a session's frames beside its ZeroMQ connection. ZeroMQ
 * passes each message through a thread at either end, and this saves those two wake-ups.
 * ZeroMQ still opens the session, sends the heartbeats, and takes over if the direct connection breaks.
 */
import { writeSync } from "node:fs";
import { connect, createServer, Socket, type AddressInfo, type OnReadOpts } from "node:net";
import { MAX_FRAME_BYTES, MAX_SESSIONS } from "../limits.js";
import type { Frame } from "../wire/frames.js";
import { SESSION_ID_LENGTH } from "../wire/handshake.js";
import { ignore } from "./sockets.js";

const LOOPBACK = "127.0.0.1";
/** Before each part: its length, and whether the frame goes on. Parts are padded to this size too, to stay aligned. */
const PREFIX = 8;
const padded = (length: number): number => length + (-length & (PREFIX - 1));
const PADDING = Buffer.alloc(PREFIX);
/** A frame that fits here is copied together, which is quicker than writing its parts apart. */
const scratch = Buffer.allocUnsafeSlow(64 * 1024);
/** Parts are read into slabs, one after another, and handed over in place. */
const SLAB_BYTES = 64 * 1024;
const SPARE_BYTES = 4096;

/**
 * Node's private handle of a socket. A closed socket has none, and on Windows its descriptor is -1.
 * With streams alone, a round trip within one process took 1.3 times the CPU time: 23 against 18 µs for 1 kB, and 432
 * against 324 µs for 320 kB (medians of three, Node 20). This file's test fails if a Node release removes what it uses.
 */
type Handled = Socket & { _handle?: { readonly fd?: number } | null };

export interface DirectListener {
  receive(frame: Frame): void;
  closed(): void;
}

export class DirectConnection {
  listener: DirectListener = { receive: ignore, closed: ignore };
  /** The largest frame that it takes. A larger one closes it. */
  limit = Infinity;

  #parts: Frame = [];
  #frameBytes = 0;
  /** What is read goes to `#filled`, and what lies from `#at` on is not yet handed over. */
  #memory = Buffer.allocUnsafeSlow(SLAB_BYTES);
  #filled = 0;
  #at = 0;
  readonly socket: Socket;

  /** Node would otherwise allocate 64 kB for every read, which keeps the garbage collector busy. */
  constructor(open: (onread: OnReadOpts) => Socket) {
    this.socket = open({ buffer: () => this.#memory.subarray(this.#filled), callback: (count) => this.#read(count) });
    this.socket.on("error", ignore).on("close", () => this.listener.closed());
  }

  send(frame: Frame): void {
    let size = 0;
    for (let i = 0; i < frame.length; i++) size += PREFIX + padded(frame[i].length);
    if (size <= scratch.length) return this.#writeSmall(frame);
    this.socket.cork();
    frame.forEach((part, i) => {
      const prefix = Buffer.allocUnsafe(PREFIX);
      writePrefix(prefix, 0, frame, i);
      this.socket.write(prefix);
      this.socket.write(part);
      if (part.length % PREFIX > 0) this.socket.write(PADDING.subarray(part.length % PREFIX));
    });
    this.socket.uncork();
  }

  close(): void {
    this.listener = { receive: ignore, closed: ignore };
    this.socket.destroy();
  }

  /** Writing to the descriptor itself saves the stream's request and callback, which cost more than the frame. */
  #writeSmall(frame: Frame): void {
    let end = 0;
    for (let i = 0; i < frame.length; i++) {
      writePrefix(scratch, end, frame, i);
      scratch.set(frame[i], end + PREFIX);
      for (end += PREFIX + frame[i].length; end % PREFIX > 0; end++) scratch[end] = 0;
    }
    const { socket } = this;
    const descriptor = socket.connecting || socket.writableLength > 0 ? -1 : ((socket as Handled)._handle?.fd ?? -1);
    let written = 0;
    try {
      if (descriptor >= 0) written = writeSync(descriptor, scratch, 0, end);
    } catch {
      // It is full or broken, and the stream knows what to do about either.
    }
    if (written < end) socket.write(Buffer.from(scratch.subarray(written, end)));
  }

  #read(count: number): true {
    const memory = this.#memory;
    const filled = (this.#filled += count);
    let wanted = PREFIX;
    while (filled - this.#at >= PREFIX && !this.socket.destroyed) {
      const at = this.#at;
      const length = memory.readUInt32LE(at);
      if (this.#frameBytes + PREFIX + length > this.limit) {
        this.socket.destroy();
        return true;
      }
      wanted = PREFIX + padded(length);
      if (at + wanted > filled) break;
      this.#at += wanted;
      wanted = PREFIX;
      this.#take(memory.subarray(at + PREFIX, at + PREFIX + length), memory[at + 4] !== 0);
    }
    if (this.#at + wanted > memory.length) {
      // The room behind a large part is for the small frames that follow it.
      this.#memory = Buffer.allocUnsafeSlow(Math.max(SLAB_BYTES, wanted + SPARE_BYTES));
      this.#filled = memory.copy(this.#memory, 0, this.#at, filled);
      this.#at = 0;
    }
    return true;
  }

  #take(part: Buffer, goesOn: boolean): void {
    const frame = this.#parts;
    frame.push(part);
    this.#frameBytes += PREFIX + part.length;
    if (goesOn) return;
    this.#parts = [];
    this.#frameBytes = 0;
    this.listener.receive(frame);
  }
}

function writePrefix(bytes: Buffer, at: number, frame: Frame, part: number): void {
  bytes.writeUInt32LE(frame[part].length, at);
  bytes.writeUInt32LE(part < frame.length - 1 ? 1 : 0, at + 4);
}

/** Its first frame is the session's id, which is proof of the session. */
export function connectDirect(port: number, session: string): DirectConnection {
  const direct = new DirectConnection((onread) => connect({ host: LOOPBACK, port, noDelay: true, onread }));
  direct.send([Buffer.from(session, "latin1")]);
  return direct;
}

export interface DirectServer {
  readonly port: number;
  close(): void;
}

/** `claim` gives a connection to the session with that id, and says whether there is one. */
export async function serveDirect(
  claim: (session: string, direct: DirectConnection) => boolean,
): Promise<DirectServer> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true, pauseOnConnect: true }, (accepted) => {
    const direct = new DirectConnection((onread) => withOnRead(accepted, onread));
    const { socket } = direct;
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    if (sockets.size > MAX_SESSIONS) return direct.close();
    direct.limit = PREFIX + SESSION_ID_LENGTH;
    const receive = ([id]: Frame): void => {
      direct.limit = MAX_FRAME_BYTES;
      if (!claim(id.toString("latin1"), direct)) direct.close();
    };
    direct.listener = { receive, closed: ignore };
  });
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(0, LOOPBACK, resolve));
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}

/** A server has no `onread` option, so a new socket takes over the handle, as when one is passed to a child process. */
function withOnRead(accepted: Socket, onread: OnReadOpts): Socket {
  const holder = accepted as Handled;
  const options = { handle: holder._handle, onread, allowHalfOpen: false };
  holder._handle = null;
  accepted.destroy();
  return new Socket(options);
}
