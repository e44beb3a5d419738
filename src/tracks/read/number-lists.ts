/// <reference lib="es2024.arraybuffer" />
import { RowError } from "../../formats/csv/cells.js";

export const MAX_POSITIONS = 200_000_000;
const BLOCK_BITS = 12;
const BLOCK = 1 << BLOCK_BITS;

/** Numbers outside the heap, which grow without a copy and give their memory back at once. */
export class NumberList {
  length = 0;
  readonly #buffer = new ArrayBuffer(0, { maxByteLength: MAX_POSITIONS * Float64Array.BYTES_PER_ELEMENT });
  readonly #values = new Float64Array(this.#buffer);
  #capacity = 0;

  /** Valid until the list changes its length. */
  get values(): Float64Array {
    return this.#values.subarray(0, this.length);
  }

  push(value: number): void {
    if (this.length === this.#capacity) {
      checkRoom(this.length);
      this.#reserve(Math.min(MAX_POSITIONS, this.length + Math.min(this.length + 1024, 32 * BLOCK)));
    }
    this.#values[this.length++] = value;
  }

  truncate(length = 0): void {
    this.#reserve((this.length = length));
  }

  #reserve(capacity: number): void {
    this.#buffer.resize((this.#capacity = capacity) * Float64Array.BYTES_PER_ELEMENT);
  }
}

function checkRoom(length: number): void {
  if (length >= MAX_POSITIONS) throw new RowError(`the file is over the limit of ${MAX_POSITIONS} positions`);
}

/** The value at `i` is `base + rest[i]`, or without those `base + step * i`. */
interface PackedBlock {
  readonly base: number;
  readonly step: number;
  readonly rest?: Uint8Array | Uint16Array | Float64Array;
}

/** Numbers such as frames and indexes. Those that count evenly take no room, and whole ones near each other little. */
export class PackedList {
  length = 0;
  readonly #blocks: PackedBlock[] = [];
  readonly #last: number[] = [];

  push(value: number): void {
    this.#last[this.length++ % BLOCK] = value;
    if (this.length % BLOCK > 0) return;
    checkRoom(this.length - BLOCK);
    this.#blocks.push(packed(this.#last));
  }

  get(index: number): number {
    const i = index % BLOCK;
    if (index >> BLOCK_BITS === this.#blocks.length) return this.#last[i];
    const { base, step, rest } = this.#blocks[index >> BLOCK_BITS];
    return base + (rest ? rest[i] : step * i);
  }

  clear(): void {
    this.length = this.#blocks.length = 0;
  }
}

function packed(values: readonly number[]): PackedBlock {
  const [first, step] = [values[0], values[1] - values[0]];
  if (values.every((value, i) => value === first + step * i)) return { base: first, step };
  const base = Math.min(...values);
  const range = values.every(Number.isSafeInteger) ? Math.max(...values) - base : Infinity;
  if (range >= 2 ** 16) return { base: 0, step: 0, rest: new Float64Array(values) };
  return { base, step: 0, rest: new (range < 2 ** 8 ? Uint8Array : Uint16Array)(values.map((value) => value - base)) };
}
