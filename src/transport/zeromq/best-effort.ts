import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Publisher, Subscriber } from "zeromq";
import type { Message } from "../../rti/messages.js";
import { Gate } from "../gate.js";
import { WINDOW_BYTES, WINDOW_FRAMES } from "../limits.js";
import { WireReader, WireWriter } from "../wire/bytes.js";
import { CALLBACKS, Decoder, Encoder } from "../wire/codec.js";
import { control, firstOf, type Frame, FrameType, HEADER_BYTES, secondOf, setHeader, sizeOf } from "../wire/frames.js";
import type { ReliableChannel } from "./channel.js";
import { ignore, receiveAll } from "./sockets.js";

const TOPIC_BYTES = 16;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const CIPHER = "aes-256-gcm";
const joiner = new WireWriter();

/** What a frame takes from the window. Small ones count for more, so that the window bounds their number too. */
const costOf = (frame: Frame): number => Math.max(sizeOf(frame), WINDOW_BYTES / (4 * WINDOW_FRAMES));

/**
 * The RTI's end of one session's best-effort callbacks. A frame's header holds its position, which is the cost of all
 * frames so far, and the number of reliable frames that must be handled before it.
 */
export class BestEffortSender {
  /** The session's topic and key. Any SUB may subscribe to every topic, so the key is what keeps frames private. */
  readonly ticket = randomBytes(TOPIC_BYTES + KEY_BYTES);
  #encoder: Encoder | undefined;
  #position = 0;
  /** The position that the federate last saw on its SUB socket. Unknown until that socket works. */
  #seen: number | undefined;
  #published = 0;
  readonly #publisher: Publisher;
  readonly #channel: ReliableChannel;

  constructor(publisher: Publisher, channel: ReliableChannel) {
    this.#publisher = publisher;
    this.#channel = channel;
  }

  send(callbacks: readonly Message[]): void {
    if (this.#seen === undefined) return this.#sendByChannel(callbacks);
    if (this.#position - this.#seen >= WINDOW_BYTES) return this.#probe();
    for (const frame of this.#encode(callbacks)) {
      setHeader(frame, FrameType.bestEffort, (this.#position += costOf(frame)), this.#channel.pushed);
      this.#publish(frame);
    }
  }

  saw(position: number): void {
    this.#seen = position;
  }

  /** The federate's SUB socket may have gone with its connection. */
  reset(): void {
    this.#seen = undefined;
  }

  /** Until the SUB socket works, callbacks use the spare half of the reliable window. */
  #sendByChannel(callbacks: readonly Message[]): void {
    this.#probe();
    if (this.#channel.halfFull) return;
    for (const frame of this.#encode(callbacks))
      if (!this.#channel.halfFull) this.#channel.push(FrameType.bestEffort, frame);
  }

  /** An empty frame, which the federate answers with its position even if every frame before it was lost. */
  #probe(): void {
    this.#publish(control(FrameType.bestEffort, this.#position, 0));
  }

  #encode(callbacks: readonly Message[]): Frame[] {
    return (this.#encoder ??= new Encoder(CALLBACKS, "bestEffort")).encode(callbacks);
  }

  #publish(frame: Frame): void {
    const nonce = Buffer.alloc(NONCE_BYTES);
    nonce.writeUIntLE(++this.#published, 0, 6);
    const cipher = createCipheriv(CIPHER, this.ticket.subarray(TOPIC_BYTES), nonce);
    for (const part of frame) joiner.bytes(part);
    const sealed = [cipher.update(joiner.finish()), cipher.final(), cipher.getAuthTag()];
    this.#publisher.send(Buffer.concat([this.ticket.subarray(0, TOPIC_BYTES), nonce, ...sealed])).catch(ignore);
  }
}

export interface BestEffortPorts {
  /** Makes a SUB socket that is connected to the RTI's PUB socket. */
  subscriber(): Subscriber;
  receive(callbacks: readonly Message[]): void;
  failed(error: unknown): void;
}

/** A federate's end. It opens its SUB socket only once there is something to receive. */
export class BestEffortReceiver {
  readonly #decoder = new Decoder(CALLBACKS, "bestEffort");
  readonly #reliableFrame = new Gate();
  #socket: Subscriber | undefined;
  #reported = -Infinity;
  readonly #ticket: Buffer;
  readonly #channel: ReliableChannel;
  readonly #ports: BestEffortPorts;

  constructor(ticket: Buffer, channel: ReliableChannel, ports: BestEffortPorts) {
    this.#ticket = ticket;
    this.#channel = channel;
    this.#ports = ports;
  }

  /** Decodes a frame that came by the reliable channel, and makes way for the next ones. */
  decodeFirst(frame: Frame): Message[] {
    if (!this.#socket) this.#openSocket();
    return this.#decoder.decode(frame);
  }

  /** Whatever broke the session's connection may have left the SUB socket's half open. */
  reconnect(): void {
    if (!this.#socket) return;
    this.close();
    this.#openSocket();
  }

  /** A reliable frame was handled, and a best-effort one may have waited for it. */
  caughtUp(): void {
    this.#reliableFrame.open();
  }

  close(): void {
    this.#socket?.close();
    this.#reliableFrame.open();
  }

  #openSocket(): void {
    const socket = (this.#socket = this.#ports.subscriber());
    this.#reported = -Infinity;
    socket.subscribe(this.#ticket.subarray(0, TOPIC_BYTES));
    receiveAll(socket, ([sealed]) => this.#handle(socket, sealed)).catch(this.#ports.failed);
  }

  async #handle(socket: Subscriber, sealed: Buffer): Promise<void> {
    const frame = this.#unseal(sealed);
    if (!frame) return;
    while (this.#channel.received < secondOf(frame) && !socket.closed) await this.#reliableFrame.wait();
    if (socket.closed) return;
    if (firstOf(frame) - this.#reported >= WINDOW_BYTES / 4) {
      this.#reported = firstOf(frame);
      this.#channel.transmit(control(FrameType.seen, this.#reported));
    }
    if (frame[0].length > HEADER_BYTES) this.#ports.receive(this.#decoder.decode(frame));
  }

  /** Returns nothing for bytes that the RTI did not seal for this session. */
  #unseal(sealed: Buffer): Frame | undefined {
    const nonce = sealed.subarray(TOPIC_BYTES, TOPIC_BYTES + NONCE_BYTES);
    try {
      const decipher = createDecipheriv(CIPHER, this.#ticket.subarray(TOPIC_BYTES), nonce);
      decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      const reader = new WireReader(decipher.update(sealed.subarray(TOPIC_BYTES + NONCE_BYTES, -TAG_BYTES)));
      decipher.final();
      const frame: Frame = [];
      while (!reader.done) {
        const part = reader.bytes();
        frame.push(Buffer.from(part.buffer, part.byteOffset, part.length));
      }
      return frame;
    } catch {
      return undefined;
    }
  }
}
