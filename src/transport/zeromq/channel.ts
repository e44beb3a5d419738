import { WINDOW_BYTES, WINDOW_FRAMES } from "../limits.js";
import { WireError } from "../wire/bytes.js";
import { control, firstOf, type Frame, FrameType, secondOf, setHeader, sizeOf } from "../wire/frames.js";
import type { DirectConnection } from "./direct-connection.js";

/**
 * One end of a session's reliable stream. It numbers frames, keeps them until they are acknowledged, and sends no
 * more than a window of them. A frame is acknowledged once it is handled, so an acknowledgement is a credit too.
 */
export class ReliableChannel {
  /** How many frames were pushed, and how many arrived in order. */
  pushed = 0;
  received = 0;

  /** The frames not yet acknowledged lie from `oldest` on. The first `inFlight` of those were sent. */
  #queue: (Frame | undefined)[] = [];
  #oldest = 0;
  #inFlight = 0;
  #bytesInFlight = 0;
  #acknowledged = 0;

  readonly #unhandledSizes: number[] = [];
  #unhandledBytes = 0;
  #handled = 0;
  #framesToAcknowledge = 0;
  #bytesToAcknowledge = 0;
  readonly #byZeroMq: (frame: Frame) => void;
  #direct: DirectConnection | undefined;
  #stopped = false;

  constructor(byZeroMq: (frame: Frame) => void) {
    this.#byZeroMq = byZeroMq;
  }

  /** Whether the window is used up. */
  get full(): boolean {
    return this.#inFlight >= WINDOW_FRAMES || this.#bytesInFlight >= WINDOW_BYTES;
  }

  /** Whether frames wait for credit. */
  get backlogged(): boolean {
    return this.#acknowledged + this.#inFlight < this.pushed;
  }

  get halfFull(): boolean {
    return this.#inFlight >= WINDOW_FRAMES / 2 || this.#bytesInFlight >= WINDOW_BYTES / 2;
  }

  /** Sends a frame as it is, with no number. */
  transmit(frame: Frame): void {
    if (this.#stopped) return;
    if (this.#direct) this.#direct.send(frame);
    else this.#byZeroMq(frame);
  }

  /** Sends by the direct connection from now on. If that breaks, it replays by ZeroMQ, with a frame of `type`. */
  useDirect(direct: DirectConnection, type: number, receive: (frame: Frame) => void): void {
    this.#direct?.close();
    this.#direct = direct;
    const closed = (): void => {
      this.#direct = undefined;
      this.replay(type);
    };
    direct.listener = { receive, closed };
  }

  push(type: number, frame: Frame): void {
    frame[0][0] = type;
    this.pushed++;
    this.#queue.push(frame);
    if (!this.full) this.#sendNext();
  }

  /** With a last frame, what waits for credit goes before it, and the other end closes the direct connection. */
  stop(last?: Frame): void {
    if (last) {
      while (this.backlogged) this.#sendNext();
      this.transmit(last);
    } else this.#direct?.close();
    this.#stopped = true;
  }

  /** Whether a numbered frame is the next one. Any other is a copy, or follows a gap that a replay will fill. */
  accepts(frame: Frame): boolean {
    this.acknowledge(secondOf(frame));
    if (firstOf(frame) !== this.received + 1) return false;
    if (this.#unhandledSizes.length >= WINDOW_FRAMES || this.#unhandledBytes >= WINDOW_BYTES) {
      throw new WireError("it was sent without credit");
    }
    const size = sizeOf(frame);
    this.#unhandledSizes.push(size);
    this.#unhandledBytes += size;
    this.received++;
    return true;
  }

  /** The oldest accepted frame is done with. It is acknowledged in the next frame sent, or at once if many are due. */
  handledOne(): void {
    const size = this.#unhandledSizes.shift()!;
    this.#unhandledBytes -= size;
    this.#handled++;
    this.#bytesToAcknowledge += size;
    if (++this.#framesToAcknowledge >= WINDOW_FRAMES / 4 || this.#bytesToAcknowledge >= WINDOW_BYTES / 4) {
      this.transmit(control(FrameType.ack, 0, this.#nextAcknowledgement()));
    }
  }

  /** The other end has handled this many frames. */
  acknowledge(count: number): void {
    if (count <= this.#acknowledged) return;
    if (count > this.#acknowledged + this.#inFlight) throw new WireError("it acknowledges a frame that was never sent");
    for (; this.#acknowledged < count; this.#acknowledged++, this.#inFlight--) {
      this.#bytesInFlight -= sizeOf(this.#queue[this.#oldest]!);
      this.#queue[this.#oldest++] = undefined;
    }
    if (this.#oldest >= WINDOW_FRAMES && 2 * this.#oldest >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#oldest);
      this.#oldest = 0;
    }
    while (!this.full && this.backlogged) this.#sendNext();
  }

  /** After a new connection: says how far this end has got, in a frame of `type`, and sends the window again. */
  replay(type: number): void {
    this.transmit(control(type, 0, this.#nextAcknowledgement()));
    for (let i = 0; i < this.#inFlight; i++) this.transmit(this.#queue[this.#oldest + i]!);
  }

  #sendNext(): void {
    const frame = this.#queue[this.#oldest + this.#inFlight++]!;
    this.#bytesInFlight += sizeOf(frame);
    setHeader(frame, frame[0][0], this.#acknowledged + this.#inFlight, this.#nextAcknowledgement());
    this.transmit(frame);
  }

  #nextAcknowledgement(): number {
    this.#framesToAcknowledge = this.#bytesToAcknowledge = 0;
    return this.#handled;
  }
}
