import { endianness } from "node:os";
import type { Codec, NumberArray, Packed } from "../../encoding/codec.js";
import { decode, DecodeError, encode } from "../../encoding/index.js";
import { holdsNaN } from "./nan-report.js";
import { moveItems, moveNumbers, type RowMove } from "./moves.js";
import { copySwapped } from "./byte-order.js";
import { columnOf, valueAt, type ValueColumn } from "../../rti/batch.js";

/** What a generated accessor sees of an attribute's storage. */
export interface Cells {
  /** Absent where the attribute cannot be read. */
  readonly label?: string;
  get(row: number): unknown;
  set(row: number, value: unknown): void;
}

/** Some rows of a table, in a batch's order. A row of -1 is an instance that the table does not hold. */
export interface Rows {
  readonly count: number;
  /** The first row, if the rest follow it without a gap. `list` is then absent. */
  readonly first: number;
  readonly list?: ArrayLike<number>;
}

/** Some rows' values as a column stores them, on their way from a federate's own table to its own views. */
export interface CopiedColumn {
  readonly attribute: number;
  copy: NumberArray | readonly unknown[];
  isPasted?: boolean;
}

/** Stands in for an attribute that may not be used, and says why. */
export function refusingCells(reason: string): Cells {
  const refuse = (): never => {
    throw new TypeError(reason);
  };
  return { get: refuse, set: refuse };
}

/** One attribute of every object of a table, and which of its values have been written since they were last sent. */
export abstract class AttributeColumn implements Cells {
  /** The attribute's handle, once the federate has joined. */
  attribute = -1;
  dirty = new Uint8Array(0);
  dirtyCount = 0;
  /** False while nobody will ask which values have been written. */
  isTracked = true;
  /** Counts the updates that it has received. */
  received = 0;
  /** The id of the object in a row, for messages. */
  idAt?: (row: number) => string | undefined;
  /** Hears of a row that has been given a NaN. */
  onNaN?: (row: number) => void;

  constructor(
    /** `Fish.position`, for messages. */
    readonly label: string,
    readonly codec: Codec<unknown>,
    readonly writable: boolean,
  ) {}

  abstract get(row: number): unknown;
  abstract set(row: number, value: unknown): void;
  /** A copy of the rows' values in their HLA encoding. */
  abstract encode(rows: Rows): ValueColumn;
  abstract decode(column: ValueColumn, rows: Rows): void;
  /** The rows' values for `paste`, with no encoding. */
  abstract copy(rows: Rows): CopiedColumn;
  abstract paste(column: CopiedColumn, rows: Rows): void;

  /** Rearranges the rows. Those after the last start at the initial value. */
  move(move: RowMove): void {
    const dirty = (this.dirty = moveNumbers(this.dirty, 1, move));
    if (this.dirtyCount === 0) return;
    let count = 0;
    for (let row = Math.min(move.before, dirty.length) - 1; row >= 0; row--) count += dirty[row];
    this.dirtyCount = count;
  }

  touch(row: number): void {
    if (!this.writable) {
      throw new TypeError(`${this.label} is read-only here. Write to the objects in "owned", not to those in "all".`);
    }
    this.dirtyCount += 1 - this.dirty[row];
    this.dirty[row] = 1;
  }

  /** `touch` for a column that is known to be writable. */
  touchOwn(row: number): void {
    if (this.isTracked) this.touch(row);
  }

  touchAll(count: number): void {
    this.dirty.fill(1, 0, count);
    this.dirtyCount = count;
  }

  clean(count: number): void {
    this.dirty.fill(0, 0, count);
    this.dirtyCount = 0;
  }

  protected decodeOne(bytes: Uint8Array, row: number): unknown {
    try {
      return decode(this.codec, bytes);
    } catch (error) {
      const id = this.idAt?.(row);
      throw withLabel(id === undefined ? this.label : `${this.label} of ${JSON.stringify(id)}`, error);
    }
  }
}

export function makeColumn(label: string, codec: Codec<unknown>, writable: boolean): AttributeColumn {
  if (!codec.packed) return new EncodedColumn(label, codec, writable);
  return new (typeof codec.initial() === "number" ? NumberColumn : PackedColumn)(label, codec, writable);
}

const HOST_IS_LITTLE_ENDIAN = endianness() === "LE";

/** Numbers, and records of numbers, in one typed array. It travels as that array with its bytes swapped in bulk. */
export class PackedColumn extends AttributeColumn {
  values: NumberArray;
  readonly lanes: number;
  /** Whether the model holds `values` to write to. */
  isLent = false;
  /** The lent arrays that have been replaced since, each with a copy of what it then held. */
  readonly #replaced: [lent: Buffer, copy: Buffer][] = [];
  #expired?: [lent: Buffer, copy: Buffer];
  #loans = 0;
  #firstRows?: NumberArray;
  /** A copy that still shares the memory of `values`. Mostly it is pasted before the next write, and is never made. */
  #shared?: CopiedColumn;
  /** Whether a write must be refused, or must first make that copy. */
  protected isGuarded = !this.writable;
  /** The frozen value that was last read, since freezing costs far more than reading. */
  #frozen: unknown;
  #frozenRow = -1;
  #bytes = Buffer.alloc(0);
  readonly #packed: Packed<unknown>;
  /** Bytes per value, and per number that must be swapped (1 if none must). */
  readonly #size: number;
  readonly #swapWidth: number;

  constructor(label: string, codec: Codec<unknown>, writable: boolean) {
    super(label, codec, writable);
    this.#packed = codec.packed!;
    const { array, lanes, littleEndian } = this.#packed;
    this.values = new array(0);
    this.lanes = lanes;
    this.#size = lanes * array.BYTES_PER_ELEMENT;
    this.#swapWidth = littleEndian === HOST_IS_LITTLE_ENDIAN ? 1 : array.BYTES_PER_ELEMENT;
  }

  get(row: number): unknown {
    if (!this.writable) return this.#packed.load(this.values, row * this.lanes);
    if (row !== this.#frozenRow || this.isLent) {
      // The value is a copy, so `fish.position.x = 1` would be lost. Frozen, it throws instead.
      this.#frozen = Object.freeze(this.#packed.load(this.values, row * this.lanes));
      this.#frozenRow = row;
    }
    return this.#frozen;
  }

  set(row: number, value: unknown): void {
    this.touch(row);
    this.#frozenRow = -1;
    try {
      this.#packed.store(this.values, row * this.lanes, value);
    } catch (error) {
      throw withLabel(this.label, error);
    }
    this.findNaN(row, 1);
  }

  /** Writes to the array of an earlier step would be lost, so they are an error. */
  checkExpired(): void {
    if (this.#expired && !this.#expired[0].equals(this.#expired[1]))
      throw new TypeError(`The array of ${this.label} was kept from an earlier step. Call write() in each step.`);
  }

  /** The numbers of so many rows. */
  firstRows(count: number): NumberArray {
    if (this.#firstRows?.length !== count * this.lanes) this.#firstRows = this.values.subarray(0, count * this.lanes);
    return this.#firstRows;
  }

  /** Ends the loan of `values`. Writes to an array that had been replaced would be lost, so they are an error. */
  takeBack(): void {
    this.isLent = false;
    this.#expired = undefined;
    this.#frozenRow = -1;
    // Only the first loans, of the start and the first step, are watched. A model that goes on asking pays nothing.
    if (this.#loans++ < 2) {
      this.#expired = [this.#bytes, Buffer.from(this.#bytes)];
      this.values = this.values.slice();
      this.#firstRows = undefined;
      this.#bytes = Buffer.from(this.values.buffer as ArrayBuffer);
    }
    if (this.#replaced.length === 0 || this.#replaced.splice(0).every(([lent, copy]) => lent.equals(copy))) return;
    throw new TypeError(
      `The array of ${this.label} was written to after a create or delete. Call write() again after those.`,
    );
  }

  /** Tells `onNaN` of the first of so many rows that holds one. */
  findNaN(first: number, count: number): void {
    const { values, lanes } = this;
    for (let at = first * lanes, end = at + count * lanes; at < end; at++)
      if (values[at] !== values[at]) return this.onNaN?.(Math.floor(at / lanes));
  }

  encode({ count, first, list }: Rows): ValueColumn {
    const size = this.#size;
    const bytes = Buffer.allocUnsafe(count * size);
    if (!list) copySwapped(this.#bytes, first * size, bytes, 0, count * size, this.#swapWidth);
    else
      for (let i = 0; i < count; i++) copySwapped(this.#bytes, list[i] * size, bytes, i * size, size, this.#swapWidth);
    return { attribute: this.attribute, bytes };
  }

  decode(column: ValueColumn, { count, first, list }: Rows): void {
    const size = this.#size;
    const bytes = this.#bytes;
    if (column.ends || column.bytes.length !== count * size) {
      for (let i = 0; i < count; i++) {
        const row = list ? list[i] : first + i;
        const value = this.decodeOne(valueAt(column, i, count), row);
        if (row >= 0) this.#packed.store(this.values, row * this.lanes, value);
      }
    } else if (list) {
      for (let i = 0, run; i < count; i += run) {
        for (run = 1; i + run < count && list[i] >= 0 && list[i + run] === list[i] + run;) run++;
        if (list[i] >= 0) copySwapped(column.bytes, i * size, bytes, list[i] * size, run * size, this.#swapWidth);
      }
    } else copySwapped(column.bytes, 0, bytes, first * size, count * size, this.#swapWidth);
  }

  /** `get` for a column of one 64-bit float, where V8 meets no other kind of array. */
  getFloat(row: number): number {
    return this.values[row];
  }

  /** `set` for an own column of one 64-bit float, in few enough steps for V8 to inline. */
  setFloat(row: number, value: unknown): void {
    if (typeof value !== "number" || value !== value) return this.set(row, value);
    this.touchOwn(row);
    this.values[row] = value;
  }

  override touch(row: number): void {
    if (this.#shared !== undefined) this.#unshare();
    super.touch(row);
  }

  override touchAll(count: number): void {
    this.#unshare();
    super.touchAll(count);
  }

  copy({ count, first, list }: Rows): CopiedColumn {
    const { attribute, values, lanes } = this;
    this.#unshare();
    if (!list) {
      const copy = first === 0 ? this.firstRows(count) : values.subarray(first * lanes, (first + count) * lanes);
      this.isGuarded = true;
      return (this.#shared = { attribute, copy, isPasted: false });
    }
    const copy = new this.#packed.array(count * lanes);
    for (let i = 0; i < count; i++)
      for (let lane = 0; lane < lanes; lane++) copy[i * lanes + lane] = values[list[i] * lanes + lane];
    return { attribute, copy };
  }

  #unshare(): void {
    if (this.#shared?.isPasted === false) this.#shared.copy = this.#shared.copy.slice();
    this.#shared = undefined;
    this.isGuarded = !this.writable;
  }

  paste(column: CopiedColumn, { count, first, list }: Rows): void {
    const { values, lanes } = this;
    const copy = column.copy as NumberArray;
    column.isPasted = true;
    if (!list) return values.set(copy, first * lanes);
    for (let i = 0; i < count; i++)
      for (let lane = 0; lane < lanes && list[i] >= 0; lane++) values[list[i] * lanes + lane] = copy[i * lanes + lane];
  }

  override move(move: RowMove): void {
    this.#unshare();
    super.move(move);
    const values = moveNumbers(this.values, this.lanes, move, move.inPlace && !this.isLent);
    if (this.isLent) this.#replaced.push([this.#bytes, Buffer.from(this.#bytes)]);
    this.isLent = false;
    this.#frozenRow = -1;
    if (values === this.values) return;
    this.values = values;
    this.#bytes = Buffer.from(values.buffer as ArrayBuffer);
    this.#firstRows = undefined;
  }
}

class NumberColumn extends PackedColumn {
  override get(row: number): unknown {
    return this.values[row];
  }

  /** Short, and with no call as a rule, so that V8 copies it into a loop that sets several attributes. */
  override set(row: number, value: unknown): void {
    if (this.isGuarded) this.touch(row);
    const { values, dirty } = this;
    this.dirtyCount += 1 - dirty[row];
    dirty[row] = 1;
    if (typeof value === "number") values[row] = value;
    if (values[row] !== value) this.#check(row, value);
  }

  /** A 32-bit float may round. Any other difference is for the codec to judge. */
  #check(row: number, value: unknown): void {
    if (this.values instanceof Float32Array && typeof value === "number" && Number.isFinite(this.values[row])) return;
    labelled(this.label, () => encode(this.codec, value));
    this.findNaN(row, 1);
  }
}

const MAX_KNOWN_VALUES = 256;
const MAX_KNOWN_LENGTH = 64;

/** Any other type. Values are encoded when written, so a wrong one throws at the model's line, and decoded when read. */
class EncodedColumn extends AttributeColumn {
  #encoded: (Uint8Array | undefined)[] = [];
  #decoded: unknown[] = [];
  #initial?: Uint8Array;
  /** Flags, enumerators and a few texts come again and again, and are encoded once. */
  readonly #known = new Map<unknown, readonly [encoded: Uint8Array, decoded: unknown]>();

  get(row: number): unknown {
    return (this.#decoded[row] ??= deepFreeze(this.decodeOne(this.#bytesAt(row), row)));
  }

  set(row: number, value: unknown): void {
    this.touch(row);
    const known = this.#known.get(value) ?? this.#encodeNew(row, value);
    this.#encoded[row] = known[0];
    this.#decoded[row] = known[1];
  }

  encode({ count, first, list }: Rows): ValueColumn {
    const values = Array.from({ length: count }, (_, i) => this.#bytesAt(list ? list[i] : first + i));
    return columnOf(this.attribute, values);
  }

  decode(column: ValueColumn, { count, first, list }: Rows): void {
    for (let i = 0; i < count; i++) {
      const row = list ? list[i] : first + i;
      if (row < 0) continue;
      // A copy, so that one small value does not keep its whole frame alive.
      this.#encoded[row] = Buffer.from(valueAt(column, i, count));
      this.#decoded[row] = undefined;
    }
  }

  copy({ count, first, list }: Rows): CopiedColumn {
    const copy = new Array<unknown>(2 * count);
    for (let i = 0; i < count; i++) {
      const row = list ? list[i] : first + i;
      copy[2 * i] = this.#encoded[row];
      // A decoded record may hold typed arrays, which cannot be frozen, so each table decodes its own.
      if (typeof this.#decoded[row] !== "object") copy[2 * i + 1] = this.#decoded[row];
    }
    return { attribute: this.attribute, copy };
  }

  paste({ copy }: CopiedColumn, { count, first, list }: Rows): void {
    for (let i = 0; i < count; i++) {
      const row = list ? list[i] : first + i;
      if (row < 0) continue;
      this.#encoded[row] = copy[2 * i] as Uint8Array | undefined;
      this.#decoded[row] = copy[2 * i + 1];
    }
  }

  override move(move: RowMove): void {
    super.move(move);
    this.#encoded = moveItems(this.#encoded, move);
    this.#decoded = moveItems(this.#decoded, move);
  }

  #encodeNew(row: number, value: unknown): readonly [encoded: Uint8Array, decoded: unknown] {
    const bytes = labelled(this.label, () => encode(this.codec, value));
    if (holdsNaN(value)) this.onNaN?.(row);
    const isShort = typeof value === "boolean" || (typeof value === "string" && value.length <= MAX_KNOWN_LENGTH);
    if (!isShort || this.#known.size >= MAX_KNOWN_VALUES) return [bytes, undefined];
    const known = [bytes, deepFreeze(this.decodeOne(bytes, row))] as const;
    this.#known.set(value, known);
    return known;
  }

  #bytesAt(row: number): Uint8Array {
    return this.#encoded[row] ?? (this.#initial ??= encode(this.codec, this.codec.initial()));
  }
}

/** Runs a codec, and puts the attribute's or parameter's name in front of what it throws. */
export function labelled<T>(label: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw withLabel(label, error);
  }
}

function withLabel(label: string, error: unknown): unknown {
  const verb = error instanceof DecodeError ? "arrived damaged" : "cannot take this value";
  (error as Error).message = `${label} ${verb}: ${(error as Error).message}`;
  return error;
}

function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  for (const part of Object.values(value)) deepFreeze(part);
  return Object.freeze(value);
}
