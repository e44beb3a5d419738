import type { Publisher } from "zeromq";
import type { Message } from "../../rti/messages.js";
import type { HubConnection, Hub, HubPeer } from "../hub.js";
import { WireError } from "../wire/bytes.js";
import { CALLBACKS, CALLS, Decoder, Encoder } from "../wire/codec.js";
import { control, firstOf, type Frame, FrameType, secondOf, typeOf } from "../wire/frames.js";
import { farewell } from "../wire/handshake.js";
import { BestEffortSender } from "./best-effort.js";
import { ReliableChannel } from "./channel.js";
import type { DirectConnection } from "./direct-connection.js";
import { deadline, seconds } from "./timeouts.js";

/** What the sessions of one server share. */
export interface SessionSettings {
  readonly hub: Hub;
  readonly publisher: Publisher;
  readonly publisherPort: number;
  readonly resumeWithin: number;
  log(line: string): void;
}

/** What to tell a federate whose frame has raised a WireError. Any other error is our own, and is thrown on. */
export function whyUnreadable(error: unknown): string {
  if (!(error instanceof WireError)) throw error;
  return `The RTI could not read a frame from this federate: ${error.message}.`;
}

/** The RTI's end of one federate's link. It outlives the TCP connections that carry it. */
export class PeerSession implements HubPeer {
  readonly #encoder = new Encoder(CALLBACKS, "reliable");
  readonly #decoder = new Decoder(CALLS, "reliable");
  readonly #channel: ReliableChannel;
  readonly #bestEffort: BestEffortSender;
  readonly #connection: HubConnection;
  #cancelExpiry: (() => void) | undefined;
  #over = false;
  readonly #settings: SessionSettings;
  /** Told once, with whether the federate is still connected. */
  readonly #ended: (connected: boolean) => void;

  constructor(settings: SessionSettings, route: (frame: Frame) => void, ended: (connected: boolean) => void) {
    this.#settings = settings;
    this.#ended = ended;
    this.#channel = new ReliableChannel(route);
    this.#bestEffort = new BestEffortSender(settings.publisher, this.#channel);
    this.#connection = settings.hub.attach(this);
    this.#welcome();
  }

  receive(frame: Frame): void {
    try {
      if (!this.#over) this.#handle(frame);
    } catch (error) {
      this.fail(whyUnreadable(error));
    }
  }

  useDirect(direct: DirectConnection): void {
    this.#channel.useDirect(direct, FrameType.resume, (frame) => this.receive(frame));
    // What went by ZeroMQ may arrive after the next direct frame, which would be dropped as out of order.
    this.#channel.replay(FrameType.ack);
  }

  disconnected(): void {
    const { resumeWithin } = this.#settings;
    const lost = "Its connection dropped or fell silent";
    this.#cancelExpiry?.();
    if (resumeWithin > 0) this.#log(`${lost}. Waiting up to ${seconds(resumeWithin)} for it.`);
    this.#cancelExpiry = deadline(resumeWithin, () =>
      this.fail(resumeWithin > 0 ? `${lost}, and it was not back within ${seconds(resumeWithin)}.` : `${lost}.`),
    );
  }

  reconnected(): void {
    this.#cancelExpiry?.();
    this.#cancelExpiry = undefined;
    this.#log("It is back.");
    this.#bestEffort.reset();
    this.#welcome();
    this.#channel.replay(FrameType.resume);
  }

  fail(reason: string): void {
    this.#log(reason);
    this.end(reason);
  }

  end(reason: string): void {
    this.#settings.hub.detach(this.#connection, reason);
    this.dropped(reason);
  }

  deliver(callbacks: readonly Message[]): void {
    try {
      for (const frame of this.#encoder.encode(callbacks)) this.#channel.push(FrameType.messages, frame);
    } catch (error) {
      this.#cannotEncode(error as Error);
    }
  }

  offer(callbacks: readonly Message[]): void {
    try {
      if (!this.#cancelExpiry) this.#bestEffort.send(callbacks);
    } catch (error) {
      this.#cannotEncode(error as Error);
    }
  }

  get full(): boolean {
    return this.#channel.backlogged;
  }

  taken(): void {
    this.#channel.handledOne();
  }

  dropped(reason: string): void {
    if (this.#over) return;
    this.#over = true;
    this.#cancelExpiry?.();
    this.#channel.stop(farewell(reason));
    this.#ended(!this.#cancelExpiry);
  }

  #handle(frame: Frame): void {
    const { hub } = this.#settings;
    const type = typeOf(frame);
    const wasFull = this.#channel.full;
    if (type === FrameType.messages) {
      if (this.#channel.accepts(frame)) hub.submit(this.#connection, this.#decoder.decode(frame));
    } else if (type === FrameType.goodbye) {
      if (this.#channel.accepts(frame)) this.end("It closed its connection.");
    } else if (type === FrameType.farewell) this.fail("Its process has ended.");
    else if (type === FrameType.ack) this.#channel.acknowledge(secondOf(frame));
    else if (type === FrameType.seen) this.#bestEffort.saw(firstOf(frame));
    else if (type !== FrameType.hello) throw new WireError(`its type, ${type}, is unknown`);
    if (wasFull) hub.release();
  }

  /** The hub must not be re-entered, so it is told in a microtask. */
  #cannotEncode(error: Error): void {
    const reason = `The RTI could not send it a callback: ${error.message}.`;
    this.dropped(reason);
    queueMicrotask(() => this.fail(reason));
  }

  #welcome(): void {
    this.#channel.transmit(control(FrameType.welcome, this.#settings.publisherPort, 0, this.#bestEffort.ticket));
  }

  #log(line: string): void {
    this.#settings.log(`Connection ${this.#connection.number}: ${line}`);
  }
}
