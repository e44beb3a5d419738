import { checkRecord } from "./checks.js";
import { EncodeError, type Step, within } from "./errors.js";
import { MAX_DEPTH } from "./limits.js";

/** The part of a `Codec` that this file needs. */
interface Writable<T> {
  readonly boundary: number;
  write(writer: Writer, value: T): void;
}

/** Builds the encoding of one value. Bytes that nobody sets are zero, which makes the padding. */
export class Writer {
  /** Replaced as the encoding grows, so call `reserve` before you read this or `view`. */
  bytes = new Uint8Array(256);
  view = new DataView(this.bytes.buffer);
  offset = 0;
  #depth = 0;

  /** Pads to `boundary`, makes room for `size` bytes, and returns where they start. */
  reserve(size: number, boundary = 1): number {
    const at = this.offset + (-this.offset & (boundary - 1));
    this.offset = at + size;
    if (this.offset > this.bytes.length) {
      const larger = new Uint8Array(Math.max(this.offset, this.bytes.length * 2));
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return at;
  }

  align(boundary: number): void {
    this.reserve(0, boundary);
  }

  raw(bytes: Uint8Array): void {
    const at = this.reserve(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** The 32-bit count that opens a variable array. */
  count(count: number): void {
    const at = this.reserve(4, 4);
    this.view.setUint32(at, count);
  }

  /** Opens a record or a variant. */
  record(value: unknown, boundary: number): void {
    checkRecord(value);
    this.align(boundary);
  }

  /** Writes one part of a value. An error in it gets `step` in its path. */
  field<T>(step: Step, codec: Writable<T>, value: T): void {
    if (++this.#depth > MAX_DEPTH) throw new EncodeError(`it nests deeper than the limit of ${MAX_DEPTH} levels`);
    try {
      codec.write(this, value);
    } catch (error) {
      throw within(step, error);
    }
    this.#depth--;
  }

  /** Writes an array's elements, with no count. */
  elements<T>(element: Writable<T>, values: readonly T[]): void {
    for (let i = 0; i < values.length; i++) this.field(i, element, values[i]);
  }

  /** Writes a variant's alternative after its size in bytes. The size leaves out the padding to `boundary`. */
  sized<T>(step: Step, codec: Writable<T>, boundary: number, value: T): void {
    const sizeAt = this.reserve(4, 4);
    const start = this.reserve(0, boundary);
    this.field(step, codec, value);
    this.view.setUint32(sizeAt, this.offset - start);
  }

  /** As `sized`, where the variant has no alternative. */
  sizedNothing(boundary: number): void {
    this.count(0);
    this.align(boundary);
  }

  /** Returns a copy of the encoding, and starts afresh. */
  finish(): Uint8Array {
    const encoding = this.bytes.slice(0, this.offset);
    this.bytes.fill(0, 0, this.offset);
    this.offset = 0;
    return encoding;
  }
}
