import { controlFrame, type Header, HEADER_BYTES, isAfter, nextNumber, NONE, writeHeader } from "./frames.js";

const BLOCK_BYTES = 2 ** 16;

/** Frames end to end. */
interface Run {
  readonly bytes: Buffer;
  readonly lastNumber: number;
}

/** The frames that the other side may still lack. They are kept in runs, since a step can make thousands. */
export class ReplayBuffer {
  /** The size of the sealed runs. */
  bytes = 0;
  #runs = new Set<Run>();
  /** The last frame that can no longer be replayed. */
  #forgotten = NONE;
  #block = Buffer.alloc(0);
  #used = 0;
  #lastNumber = NONE;
  readonly #sealed: (bytes: Buffer) => void;

  /** `sealed` gets each run of frames when it is complete. */
  constructor(sealed: (bytes: Buffer) => void) {
    this.#sealed = sealed;
  }

  add(header: Header, answers: number | undefined, message: Uint8Array): void {
    const size = HEADER_BYTES + (answers === undefined ? 0 : 4) + message.length;
    if (this.#used + size > this.#block.length) {
      this.seal();
      this.#block = Buffer.allocUnsafe(Math.max(BLOCK_BYTES, size));
    }
    let at = writeHeader(this.#block, this.#used, size, header);
    if (answers !== undefined) at = this.#block.writeUInt32BE(answers, at);
    this.#block.set(message, at);
    this.#used += size;
    this.#lastNumber = header.number;
  }

  seal(): void {
    if (this.#used === 0) return;
    const bytes = this.#block.subarray(0, this.#used);
    this.#block = this.#block.subarray(this.#used);
    this.#used = 0;
    this.#runs.add({ bytes, lastNumber: this.#lastNumber });
    this.bytes += bytes.length;
    this.#sealed(bytes);
  }

  acknowledge(number: number): void {
    this.#forgetWhile((run) => !isAfter(run.lastNumber, number));
  }

  trim(maxBytes: number): void {
    this.#forgetWhile(() => this.bytes > maxBytes);
  }

  /** The frames after `number`, or nothing if some of them are forgotten. */
  after(number: number): Buffer[] | undefined {
    this.seal();
    if (isAfter(this.#forgotten, number)) return undefined;
    this.acknowledge(number);
    return Array.from(this.#runs, ({ bytes }) => {
      let at = 0;
      while (at < bytes.length && !isAfter(bytes.readUInt32BE(at + 4), number)) at += bytes.readUInt32BE(at);
      return bytes.subarray(at);
    });
  }

  #forgetWhile(holds: (run: Run) => boolean): void {
    for (const run of this.#runs) {
      if (!holds(run)) return;
      this.#runs.delete(run);
      this.bytes -= run.bytes.length;
      this.#forgotten = run.lastNumber;
    }
  }
}

/** Numbers the frames that one side of a session sends. */
export class FrameSender extends ReplayBuffer {
  session = 0n;
  lastSent = 0;
  /** The last of the other side's calls, callbacks and responses. */
  lastReceived = NONE;
  #willSeal = false;

  /** The frames of one turn of the event loop share a packet, as an acknowledgement and the calls that follow it do. */
  send(type: number, answers: number | undefined, message: Uint8Array): void {
    this.add(this.header(type), answers, message);
    if (this.#willSeal) return;
    this.#willSeal = true;
    setImmediate(() => {
      this.#willSeal = false;
      this.seal();
    });
  }

  /** Makes a frame that is not replayed, and sends those before it. */
  control(type: number, ...words: number[]): Buffer {
    this.seal();
    return controlFrame(this.header(type), ...words);
  }

  header(type: number, number = (this.lastSent = nextNumber(this.lastSent))): Header {
    return { type, number, session: this.session, lastReceived: this.lastReceived };
  }
}
