import { randomBytes } from "node:crypto";
import { lookup } from "node:dns/promises";
import type { Context, Publisher, Router, Socket } from "zeromq";
import { UserError } from "../diagnostics/diagnostic.js";
import { listenError } from "../diagnostics/listen-error.js";
import { Gate } from "./gate.js";
import type { Hub } from "./hub.js";
import type { KeyPair } from "./keys.js";
import { MAX_FRAME_BYTES, MAX_SESSIONS, megabytes, WINDOW_FRAMES } from "./limits.js";
import { OTHER_USER, UserCheck } from "./user-secret.js";
import { WireError } from "./wire/bytes.js";
import { bodyOf, type Frame, FrameType, sizeOf, typeOf } from "./wire/frames.js";
import { farewell, greeting, mismatch, SESSION_GONE, SESSION_ID_LENGTH } from "./wire/handshake.js";
import { type Address, endpointOf, isIpv6, isLoopback, parseAddress } from "./zeromq/address.js";
import { enforceAllowList } from "./zeromq/allow-list.js";
import { serveDirect, type DirectServer } from "./zeromq/direct-connection.js";
import { PeerSession, type SessionSettings, whyUnreadable } from "./zeromq/session.js";
import {
  fromPieces,
  ignore,
  receiveAll,
  reportPeers,
  toPieces,
  writeInBulk,
  zeromq,
  despiteSignals,
} from "./zeromq/sockets.js";
import { type ConnectionTimeouts, deadline, heartbeatsOf, resumeLimitOf } from "./zeromq/timeouts.js";

export interface ListenOptions extends ConnectionTimeouts {
  /** HOST, HOST:PORT or tcp://HOST:PORT. Default: a free port on 127.0.0.1. */
  readonly address?: string;
  /** The RTI's own keys. They go with `allow`, and both are needed off loopback. Without, only this user gets in. */
  readonly keys?: KeyPair;
  /** The public keys of those who may connect. */
  readonly allow?: readonly string[];
  /** Called for refused, dropped, resumed and lost connections. */
  readonly log?: (line: string) => void;
  /** Also accepts direct connections from the federates on this machine. */
  readonly direct?: boolean;
}

export interface RtiServer {
  /** As tcp://HOST:PORT, with the port that was bound. */
  readonly address: string;
  /** The port for direct connections, if it accepts them. */
  readonly directPort?: number;
  /** Lets a federate in without the user's secret. Absent if the RTI has keys. */
  readonly password?: string;
  /** Tells the connected federates, and stops listening. The hub goes on. */
  close(): Promise<void>;
}

/** How long a closing server waits for its farewells to be read. */
const FAREWELL_MILLISECONDS = 500;

/** Serves a hub over ZeroMQ. */
export async function listen(hub: Hub, options: ListenOptions = {}): Promise<RtiServer> {
  const address = parseAddress(options.address ?? "127.0.0.1");
  checkKeys(address, options);
  const server = new ZeroMqServer(hub, await resolved(address), options);
  hub.onClose(() => server.close());
  if (options.direct) await server.listenDirect();
  return server;
}

function checkKeys(address: Address, { keys, allow }: ListenOptions): void {
  if (keys && allow?.length) return;
  if (isLoopback(address) && !keys && !allow) return;
  const missing = [...(keys ? [] : ["its own keys"]), ...(allow?.length ? [] : ["an allow-list of public keys"])];
  const why = isLoopback(address) ? "To use keys" : `To listen on ${address.host}, which other machines may reach`;
  throw new UserError(`${why}, the RTI needs ${missing.join(" and ")}. "fusim keygen NAME" makes a pair of keys.`, 2);
}

/** ZeroMQ binds to addresses, not to names. */
async function resolved(address: Address): Promise<Address> {
  try {
    return { ...address, host: (await lookup(address.host, { verbatim: false })).address };
  } catch (error) {
    throw listenError("the RTI", address, error);
  }
}

/** Returns the port that was bound. */
function bind(socket: Socket, address: Address): number {
  try {
    despiteSignals(() => socket.bindSync(endpointOf(address)));
    return parseAddress(socket.lastEndpoint!).port;
  } catch (error) {
    throw listenError("the RTI", address, error);
  }
}

/** The contexts of servers that are closing. One that is collected shuts down, and its sockets' events then never end. */
const closingContexts = new Set<Context>();

class ZeroMqServer implements RtiServer {
  readonly address: string;
  readonly #router: Router;
  readonly #publisher: Publisher;
  readonly #settings: SessionSettings;
  readonly #closeAllowList: (() => void) | undefined;
  readonly #user: UserCheck | undefined;
  /** What ZeroMQ delivers in the name of a peer that has disconnected. */
  readonly #gone = randomBytes(8);

  /** By routing id. A federate draws its id at random and tells no one else, so the id is proof of the session. */
  readonly #sessions = new Map<string, PeerSession>();
  /** Connected peers that may yet say hello, and those who were told farewell. Any other is not answered. */
  readonly #awaitingHello = new Set<string>();
  readonly #leaving = new Set<string>();
  readonly #allLeft = new Gate();
  #closing: Promise<void> | undefined;
  #directServer: DirectServer | undefined;
  #stopped = false;

  constructor(hub: Hub, address: Address, { keys, allow = [], log = ignore, ...timeouts }: ListenOptions) {
    const [heartbeats, resumeWithin] = [heartbeatsOf(timeouts), resumeLimitOf(timeouts)];
    // An allow-list covers a whole context.
    const context = keys ? new zeromq.Context() : zeromq.context;
    this.#closeAllowList = keys && enforceAllowList(context, allow, log);
    const shared = {
      context,
      ...(keys && { curveServer: true, curveSecretKey: keys.secretKey, zapDomain: "fusim" }),
      ...heartbeats,
      ipv6: isIpv6(address),
      backlog: MAX_SESSIONS,
      linger: 0,
      sendTimeout: 0,
    };
    this.#publisher = new zeromq.Publisher({ ...shared, sendHighWaterMark: 8 * WINDOW_FRAMES, maxMessageSize: 1024 });
    // Credits bound what is sent. With no high-water mark, ROUTER drops only for absent peers, and replay covers those.
    this.#router = new zeromq.Router({
      ...shared,
      handover: true,
      sendHighWaterMark: 0,
      receiveHighWaterMark: 4 * WINDOW_FRAMES,
      maxMessageSize: MAX_FRAME_BYTES,
    });
    reportPeers(this.#router, this.#gone);
    writeInBulk(this.#router);

    try {
      this.address = endpointOf({ ...address, port: bind(this.#router, address) });
      const publisherPort = this.#bindPublisher(address, log);
      this.#settings = { hub, publisher: this.#publisher, publisherPort, resumeWithin, log };
    } catch (error) {
      this.#closeSockets();
      throw error;
    }
    this.#user = keys ? undefined : new UserCheck(log);
    void receiveAll(this.#router, (parts) => this.#receive(parts));
  }

  get directPort(): number | undefined {
    return this.#directServer?.port;
  }

  get password(): string | undefined {
    return this.#user?.password;
  }

  async listenDirect(): Promise<void> {
    this.#directServer = await serveDirect((key, direct) => {
      const session = this.#sessions.get(key);
      session?.useDirect(direct);
      return session !== undefined;
    });
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#shutDown());
  }

  async #shutDown(): Promise<void> {
    // All hear of the shutdown before the core can tell one that another has left.
    const sessions = [...this.#sessions.values()];
    for (const session of sessions) session.dropped("The RTI has shut down.");
    for (const session of sessions) session.end("The RTI has stopped listening.");
    if (this.#leaving.size > 0) {
      const cancel = deadline(FAREWELL_MILLISECONDS, () => this.#allLeft.open());
      await this.#allLeft.wait();
      cancel();
    }
    // ZeroMQ frees the ports in the background, and a socket's events end when it has.
    const freed = [this.#router, this.#publisher].map(({ events }) => receiveAll(events, ignore));
    const { context } = this.#router;
    closingContexts.add(context);
    this.#closeSockets();
    await Promise.all(freed);
    closingContexts.delete(context);
  }

  #closeSockets(): void {
    this.#stopped = true;
    this.#router.close();
    this.#publisher.close();
    this.#directServer?.close();
    this.#closeAllowList?.();
    this.#user?.close();
  }

  /** Next to a chosen port, so that a firewall can be opened for it. */
  #bindPublisher(address: Address, log: (line: string) => void): number {
    try {
      if (address.port > 0 && address.port < 65535)
        return bind(this.#publisher, { ...address, port: address.port + 1 });
    } catch {
      log(`Port ${address.port + 1} is in use, so best-effort data goes by another.`);
    }
    return bind(this.#publisher, { ...address, port: 0 });
  }

  #receive(parts: Buffer[]): void {
    // Closing a socket can still hand over one last message.
    if (this.#stopped) return;
    const id = parts.shift()!;
    const key = id.toString("latin1");
    const session = this.#sessions.get(key);
    if (parts.length === 1 && parts[0].length === 0) return this.#connected(id, key, session);
    if (parts[0].length === this.#gone.length && parts[0].equals(this.#gone)) return this.#disconnected(key, session);
    try {
      if (sizeOf(parts) > MAX_FRAME_BYTES) throw new WireError(`it is over the limit of ${megabytes(MAX_FRAME_BYTES)}`);
      if (session) session.receive(fromPieces(parts));
      else if (this.#awaitingHello.has(key)) this.#openSession(id, key, parts);
    } catch (error) {
      const reason = whyUnreadable(error);
      if (session) session.fail(reason);
      else if (this.#awaitingHello.has(key)) this.#refuse(id, key, reason);
    }
  }

  #connected(id: Buffer, key: string, session: PeerSession | undefined): void {
    if (session) return session.reconnected();
    this.#awaitingHello.add(key);
    this.#transmit(id, greeting(this.#user?.challenge));
  }

  #disconnected(key: string, session: PeerSession | undefined): void {
    session?.disconnected();
    this.#awaitingHello.delete(key);
    if (this.#leaving.delete(key) && this.#leaving.size === 0) this.#allLeft.open();
  }

  #openSession(id: Buffer, key: string, frame: Frame): void {
    const refusal = this.#refusalOf(id, frame);
    if (refusal) return this.#refuse(id, key, refusal);
    this.#awaitingHello.delete(key);
    const ended = (connected: boolean): void => {
      this.#sessions.delete(key);
      if (connected) this.#leaving.add(key);
    };
    this.#sessions.set(key, new PeerSession(this.#settings, (frame) => this.#transmit(id, frame), ended));
  }

  #refusalOf(id: Buffer, frame: Frame): string | undefined {
    if (typeOf(frame) !== FrameType.hello) return SESSION_GONE;
    if (this.#closing) return "The RTI has shut down.";
    const different = mismatch(frame, "The federate", "the RTI");
    if (different) return different;
    if (id.length < SESSION_ID_LENGTH) return `A session's id must have ${SESSION_ID_LENGTH} random characters.`;
    if (this.#user && !this.#user.admits(id, bodyOf(frame))) return OTHER_USER;
    if (this.#sessions.size >= MAX_SESSIONS) return `The RTI is at its limit of ${MAX_SESSIONS} connections.`;
    return undefined;
  }

  #refuse(id: Buffer, key: string, reason: string): void {
    this.#awaitingHello.delete(key);
    this.#settings.log(`Refused a connection: ${reason}`);
    this.#transmit(id, farewell(reason));
  }

  #transmit(id: Buffer, frame: Frame): void {
    const pieces = toPieces(frame);
    void this.#router.send(pieces.length === 1 ? [id, pieces[0]] : [id, ...pieces]);
  }
}
