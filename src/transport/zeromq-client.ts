import { randomBytes } from "node:crypto";
import type { Dealer, Event, Subscriber } from "zeromq";
import { UserError } from "../diagnostics/diagnostic.js";
import { throwLater } from "../rti/exceptions.js";
import type { Link, LinkListener, Message } from "../rti/messages.js";
import { isOtherUsersPort } from "../system/port-owners.js";
import { Gate } from "./gate.js";
import type { KeyPair } from "./keys.js";
import { MAX_FRAME_BYTES, megabytes } from "./limits.js";
import { OTHER_USER, passwordFor, proofOf } from "./user-secret.js";
import { WireError } from "./wire/bytes.js";
import { CALLBACKS, CALLS, Decoder, Encoder } from "./wire/codec.js";
import { bodyOf, control, firstOf, type Frame, FrameType, secondOf, sizeOf, typeOf } from "./wire/frames.js";
import { farewell, hello, mismatch, SESSION_GONE, SESSION_ID_LENGTH } from "./wire/handshake.js";
import { type Address, endpointOf, isIpv6, parseAddress } from "./zeromq/address.js";
import { BestEffortReceiver } from "./zeromq/best-effort.js";
import { ReliableChannel } from "./zeromq/channel.js";
import { type ConnectionWatch, watchConnection } from "./zeromq/connection-watch.js";
import { connectDirect } from "./zeromq/direct-connection.js";
import { fromPieces, ignore, despiteSignals, receiveAll, toPieces, writeInBulk, zeromq } from "./zeromq/sockets.js";
import { type ConnectionTimeouts, heartbeatsOf, milliseconds, resumeLimitOf } from "./zeromq/timeouts.js";

export interface ConnectOptions extends ConnectionTimeouts {
  /** This federate's keys. They go with `serverKey`. */
  readonly keys?: KeyPair;
  /** The RTI's public key. */
  readonly serverKey?: string;
  /** For an RTI without keys. Default: it follows from this user's secret. */
  readonly password?: string;
  /** How long to wait for the RTI to come up, in milliseconds. Default 10,000. */
  readonly connectTimeout?: number;
  /** The port at which an RTI on this machine accepts direct connections. */
  readonly directPort?: number;
  /** Only this one port leads to the RTI, so best-effort data keeps to the reliable channel. */
  readonly isTunnelled?: boolean;
  /** From `newSessionId`. Whoever knows it can end the session. Default: a new one. */
  readonly sessionId?: string;
}

const END_LINGER_MILLISECONDS = 2000;

export const newSessionId = (): string => randomBytes(SESSION_ID_LENGTH / 2).toString("hex");

/** Opens a link to the RTI at HOST:PORT or tcp://HOST:PORT. */
export async function connect(address: string, options: ConnectOptions = {}): Promise<Link> {
  const target = parseAddress(address);
  if (target.port === 0) throw new UserError(`The RTI's address, "${address}", lacks a port. Write HOST:PORT.`, 2);
  if (!options.keys !== !options.serverKey) {
    throw new UserError("To connect with keys, give both this federate's keys and the RTI's public key.", 2);
  }
  return new ZeroMqLink(target, options).opened();
}

/** Ends the session of a federate whose process has died, so that the RTI does not wait for it to reconnect. */
export async function endSession(address: string, { keys, serverKey, sessionId }: ConnectOptions): Promise<void> {
  const target = parseAddress(address);
  const options = { ...curveOptions(keys, serverKey), ipv6: isIpv6(target), linger: END_LINGER_MILLISECONDS };
  const dealer = new zeromq.Dealer({ ...options, routingId: sessionId });
  despiteSignals(() => dealer.connect(endpointOf(target)));
  await dealer.send(toPieces(farewell(""))).catch(ignore);
  dealer.close();
}

function curveOptions(keys?: KeyPair, curveServerKey?: string): object {
  return keys ? { curveServerKey, curvePublicKey: keys.publicKey, curveSecretKey: keys.secretKey } : {};
}

class ZeroMqLink implements Link {
  readonly #encoder = new Encoder(CALLS, "reliable");
  readonly #decoder = new Decoder(CALLBACKS, "reliable");
  readonly #channel = new ReliableChannel((frame) => this.#sendByZeroMq(frame));
  readonly #answered = new Gate();
  readonly #gate = new Gate();
  readonly #ended = new Gate();
  readonly #socketOptions: object;
  readonly #dealer: Dealer;
  readonly #watch: ConnectionWatch;
  /** Exists once the RTI has welcomed this link. */
  #bestEffort: BestEffortReceiver | undefined;
  readonly #routingId: string;
  readonly #options: ConnectOptions;
  #listener: LinkListener | undefined;
  #closing: Promise<void> | undefined;
  #loss: string | undefined;
  readonly #address: Address;

  constructor(address: Address, options: ConnectOptions) {
    const { keys, serverKey, connectTimeout = 10_000 } = (this.#options = options);
    this.#address = address;
    this.#routingId = options.sessionId ?? newSessionId();
    const resumeWithin = resumeLimitOf(options);
    const limits = { connectTimeout: milliseconds("connectTimeout", connectTimeout), resumeWithin };
    this.#socketOptions = {
      ...curveOptions(keys, serverKey),
      ...heartbeatsOf(options),
      ipv6: isIpv6(address),
      linger: 0,
      reconnectInterval: 50,
      reconnectMaxInterval: 1000,
      connectTimeout: 5000,
      // Credits bound what arrives. A full queue would stop the heartbeats of a busy federate.
      receiveHighWaterMark: 0,
    };
    const routingId = this.#routingId;
    this.#dealer = new zeromq.Dealer({ ...this.#socketOptions, routingId, sendTimeout: 0, sendHighWaterMark: 0 });
    writeInBulk(this.#dealer);
    this.#watch = watchConnection(endpointOf(address), Boolean(keys), limits, (reason) => this.#end(reason));
    const events = despiteSignals(() => this.#dealer.events);
    void receiveAll<Event>(events, (event) => {
      if (this.#loss === undefined) this.#watch.notice(event);
    });
    despiteSignals(() => this.#dealer.connect(endpointOf(address)));
    void receiveAll(this.#dealer, (parts) => this.#receive(fromPieces(parts)));
  }

  /** Resolves once the RTI has welcomed this link. */
  async opened(): Promise<Link> {
    await this.#answered.wait();
    if (!this.#bestEffort) throw new UserError(this.#loss!);
    return this;
  }

  listen(listener: LinkListener): void {
    this.#listener = listener;
    if (this.#loss !== undefined) this.#tellLoss(this.#loss);
  }

  send(calls: readonly Message[]): void {
    if (this.#closing || this.#loss !== undefined) return;
    try {
      for (const frame of this.#encoder.encode(calls)) this.#channel.push(FrameType.messages, withinLimit(frame));
    } catch (error) {
      // The RTI gets the earlier frames, and learns at once that no more will come.
      this.#tellLoss(`A call could not be sent to the RTI: ${(error as Error).message}.`);
      void this.close();
    }
  }

  get congested(): boolean {
    return this.#channel.full && this.#loss === undefined;
  }

  drained(): Promise<void> {
    return this.congested ? this.#gate.wait() : Promise.resolve();
  }

  close(): Promise<void> {
    if (this.#loss !== undefined) return Promise.resolve();
    if (!this.#closing) this.#channel.push(FrameType.goodbye, control(FrameType.goodbye));
    return (this.#closing ??= this.#ended.wait());
  }

  #receive(frame: Frame): void {
    try {
      const type = typeOf(frame);
      if (type === FrameType.messages || type === FrameType.bestEffort) this.#receiveCallbacks(type, frame);
      else this.#receiveControl(type, frame);
      if (!this.#channel.full) this.#gate.open();
    } catch (error) {
      this.#unreadable(error);
    }
  }

  #unreadable(error: unknown): void {
    if (!(error instanceof WireError)) throw error;
    this.#end(`A frame from ${endpointOf(this.#address)} could not be read: ${error.message}.`);
  }

  #receiveCallbacks(type: number, frame: Frame): void {
    if (!this.#bestEffort || !this.#channel.accepts(frame)) return;
    this.#tell(type === FrameType.messages ? this.#decoder.decode(frame) : this.#bestEffort.decodeFirst(frame));
    this.#channel.handledOne();
    this.#bestEffort.caughtUp();
  }

  #receiveControl(type: number, frame: Frame): void {
    switch (type) {
      case FrameType.ack:
        return this.#channel.acknowledge(secondOf(frame));
      case FrameType.greeting: {
        const refusal = this.#bestEffort ? SESSION_GONE : mismatch(frame, "The RTI", "this federate");
        return refusal ? this.#end(refusal) : this.#sayHello(bodyOf(frame));
      }
      case FrameType.welcome:
        return this.#welcome(frame);
      case FrameType.resume:
        this.#bestEffort?.reconnect();
        this.#channel.replay(FrameType.ack);
        return this.#channel.acknowledge(secondOf(frame));
      case FrameType.farewell:
        return this.#end(bodyOf(frame).toString());
      default:
        throw new WireError(`its type, ${type}, is unknown`);
    }
  }

  #sayHello(challenge: Buffer): void {
    if (challenge.length === 0) return this.#channel.transmit(hello());
    // Another user's program could pass on the challenge of this user's RTI, and get in there with the answer.
    const password =
      this.#options.password ?? (isOtherUsersPort(this.#address.port) ? undefined : passwordFor(challenge));
    if (password) this.#channel.transmit(hello(proofOf(password, this.#routingId)));
    else this.#end(OTHER_USER);
  }

  #welcome(frame: Frame): void {
    const { directPort } = this.#options;
    if (!this.#bestEffort && directPort) {
      this.#channel.useDirect(connectDirect(directPort, this.#routingId), FrameType.ack, (next) => this.#receive(next));
    }
    this.#bestEffort ??= new BestEffortReceiver(bodyOf(frame), this.#channel, {
      subscriber: () => this.#subscriber(firstOf(frame)),
      receive: (callbacks) => this.#tell(callbacks),
      failed: (error) => this.#unreadable(error),
    });
    this.#watch.welcomed();
    this.#answered.open();
  }

  #subscriber(port: number): Subscriber {
    const subscriber = new zeromq.Subscriber({ ...this.#socketOptions, receiveHighWaterMark: 4096 });
    if (!this.#options.isTunnelled) despiteSignals(() => subscriber.connect(endpointOf({ ...this.#address, port })));
    return subscriber;
  }

  #sendByZeroMq(frame: Frame): void {
    const pieces = toPieces(frame);
    this.#dealer.send(pieces.length === 1 ? pieces[0] : pieces).catch(ignore);
  }

  #tell(callbacks: readonly Message[]): void {
    try {
      if (!this.#closing) this.#listener?.receive(callbacks);
    } catch (error) {
      throwLater(error);
    }
  }

  #tellLoss(reason: string): void {
    const listener = this.#listener;
    if (!this.#closing) queueMicrotask(() => listener?.lost(reason));
  }

  #end(reason: string): void {
    if (this.#loss !== undefined) return;
    this.#loss = reason;
    this.#watch.stop();
    // Its event stream ends by itself. Closing that first would leave a thread of ZeroMQ stuck on its last event.
    this.#dealer.close();
    this.#channel.stop();
    this.#bestEffort?.close();
    this.#tellLoss(reason);
    this.#answered.open();
    this.#gate.open();
    this.#ended.open();
  }
}

function withinLimit(frame: Frame): Frame {
  const size = sizeOf(frame);
  if (size <= MAX_FRAME_BYTES) return frame;
  throw new WireError(`its frame of ${megabytes(size)} is over the limit of ${megabytes(MAX_FRAME_BYTES)}`);
}
