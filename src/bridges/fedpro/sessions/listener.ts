import { randomBytes } from "node:crypto";
import { createServer, type Server, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { listenAt } from "../../../diagnostics/listen-error.js";
import { isFromOtherUser } from "../../../system/port-owners.js";
import type { Address } from "../../../transport/zeromq/address.js";
import { limits } from "../limits.js";
import { BadFrame, controlFrame, type FedproFrame, FrameReader, FrameType, NONE } from "./frames.js";
import { hangUp, PROTOCOL_VERSION, ResumeStatus, SessionStatus, wordOf } from "./frames.js";
import { type Application, type FedproConnection, FedproSession, type FedproSessionOptions } from "./session.js";

/** By their first byte, the other protocols that come here by mistake. */
const MISTAKES: Readonly<Record<number, string>> = {
  0x16: "It wants TLS, which this port lacks.",
  0xff: "It speaks ZeroMQ. fusim's own federates take the RTI's other port.",
};
const CLOSING_MILLISECONDS = 500;

export interface ListenerOptions extends FedproSessionOptions {
  /** In PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
}

type Open = (session: FedproSession, peer: Address) => Application;

/** Accepts connections, and gives each to a new session or to the one that it resumes. */
export class FedproListener {
  readonly #server: Server;
  readonly #sessions = new Map<bigint, FedproSession>();
  readonly #sockets = new Set<Socket>();
  #closing: Promise<void> | undefined;
  readonly #open: Open;
  readonly #options: ListenerOptions;

  constructor(open: Open, options: ListenerOptions) {
    this.#open = open;
    this.#options = options;
    const { tls, log } = options;
    const accept = (socket: Socket): void => this.#accept(socket);
    this.#server = tls
      ? createTlsServer({ ...tls, handshakeTimeout: limits.setUpMilliseconds }, accept)
      : createServer(accept);
    // A session that resumes has two for a moment.
    this.#server.maxConnections = 2 * limits.sessions;
    this.#server.on("connection", (socket: Socket) => {
      this.#sockets.add(socket.setNoDelay(true));
      socket.on("close", () => this.#sockets.delete(socket));
    });
    this.#server.on("tlsClientError", (error: Error & { reason?: string }, socket: Socket) => {
      log(`A connection was refused, because its TLS handshake failed: ${error.reason ?? error.message}.`);
      socket.destroy();
    });
  }

  /** Resolves to the port. */
  async listen(address: Address): Promise<number> {
    const port = await listenAt(this.#server, "the Federate Protocol", address);
    this.#server.on("error", ({ message }) => this.#options.log(`A connection could not be accepted: ${message}`));
    return port;
  }

  /** Gives the sessions `grace` milliseconds to end by themselves, and ends the rest. */
  close(reason: string, grace = 0): Promise<void> {
    const endAll = (): void => this.#sessions.forEach((session) => session.end(reason, true));
    return (this.#closing ??= new Promise((resolve) => {
      const timers = [
        setTimeout(endAll, grace),
        setTimeout(() => this.#sockets.forEach((socket) => socket.destroy()), grace + CLOSING_MILLISECONDS),
      ];
      this.#server.close(() => {
        timers.forEach(clearTimeout);
        resolve(endAll());
      });
    }));
  }

  #accept(socket: Socket): void {
    const peer = { host: socket.remoteAddress ?? "", port: socket.remotePort ?? 0 };
    if (this.#options.isPrivate && isFromOtherUser(socket)) {
      this.#logRefusal(peer, "It is another user's.");
      return void socket.destroy();
    }
    const connection = { socket, reader: new FrameReader() };
    const timer = setTimeout(() => socket.destroy(), limits.setUpMilliseconds).unref();
    let firstByte: number | undefined;
    const hear = (chunk: Buffer): void => {
      firstByte ??= chunk[0];
      connection.reader.add(chunk);
      try {
        const frame = connection.reader.next(limits.unauthenticatedFrameBytes);
        if (!frame) return;
        socket.off("data", hear);
        clearTimeout(timer);
        this.#greet(connection, frame, peer);
      } catch (error) {
        this.#logRefusal(peer, MISTAKES[firstByte!] ?? (error as Error).message);
        socket.destroy();
      }
    };
    socket.on("data", hear).on("error", () => {});
  }

  #greet(connection: FedproConnection, frame: FedproFrame, peer: Address): void {
    const refuse = (type: number, ...words: number[]): void => {
      connection.socket.write(controlFrame({ type, number: 0, session: frame.session, lastReceived: NONE }, ...words));
      hangUp(connection.socket);
    };
    if (this.#closing) return void connection.socket.destroy();
    if (frame.type === FrameType.resume && frame.payload.length === 8) {
      const session = this.#sessions.get(frame.session);
      return session
        ? session.resume(connection, frame)
        : refuse(FrameType.resumeStatus, ResumeStatus.unknownSession, NONE);
    }
    if (frame.type !== FrameType.newSession) throw new BadFrame("It neither starts a session nor resumes one.");
    if (wordOf(frame, 0) !== PROTOCOL_VERSION) return refuse(FrameType.sessionStatus, SessionStatus.badVersion);
    const { isPrivate } = this.#options;
    if (this.#sessions.size >= (isPrivate ? 1 : limits.sessions)) {
      const limit = `The limit of ${limits.sessions} sessions is reached.`;
      this.#logRefusal(peer, isPrivate ? "A command's port takes one client." : limit);
      return refuse(FrameType.sessionStatus, SessionStatus.outOfResources);
    }
    // Whoever knows the id can resume the session, so it must not be guessed.
    const id = (randomBytes(8).readBigUInt64BE() >> 1n) | 1n;
    const open = (session: FedproSession): Application => this.#open(session, peer);
    const session = new FedproSession(id, open, this.#options, () => this.#sessions.delete(id));
    this.#sessions.set(id, session);
    session.start(connection);
  }

  #logRefusal({ host, port }: Address, why: string): void {
    this.#options.log(`The connection from ${host}:${port} was refused. ${why}`);
  }
}
