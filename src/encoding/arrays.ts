import { endianness } from "node:os";
import { checkCount, type Lengths } from "./checks.js";
import type { Codec, NumberArray, Packed, PackedCodec } from "./codec.js";
import { DecodeError, EncodeError, expected, type Step, within } from "./errors.js";
import { MAX_ELEMENTS } from "./limits.js";

const LONG_ARRAY = 64;

function initialElements<T>(element: Codec<T>, length = 0): T[] {
  return Array.from({ length: checkCount(length, {}, EncodeError) }, () => element.initial());
}

function checkArray(value: readonly unknown[], lengths: Lengths): void {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) throw expected("an array", value);
  checkCount(value.length, lengths, EncodeError);
}

/** Arrays with no count differ only in how a reader finds their end. */
function uncounted<T>(name: string, element: Codec<T>, lengths: Lengths): Omit<Codec<readonly T[]>, "read"> {
  const { boundary } = element;
  return {
    name,
    boundary,
    write(writer, value) {
      checkArray(value, lengths);
      writer.align(boundary);
      writer.elements(element, value);
    },
    initial: () => initialElements(element, lengths.min),
  };
}

/** Exactly `length` elements, with no count. */
export function fixedArray<T>(name: string, element: Codec<T>, length: number): Codec<readonly T[]> {
  const { boundary } = element;
  const lengths = { min: length, max: length };
  return {
    ...uncounted(name, element, lengths),
    read(reader) {
      reader.align(boundary);
      return reader.elements(element, checkCount(length, lengths, DecodeError));
    },
  };
}

/** A fixed array that also has a typed-array form. */
export function packedArray<T>(name: string, element: PackedCodec<T>, length: number): PackedCodec<readonly T[]> {
  const { lanes } = element.packed;
  const lengths = { min: length, max: length };
  const packed: Packed<readonly T[]> = {
    ...element.packed,
    lanes: lanes * length,
    load(array, at) {
      const values = [];
      for (let i = 0; i < length; i++) values.push(element.packed.load(array, at + i * lanes));
      return values;
    },
    store(array, at, value) {
      checkArray(value, lengths);
      for (let i = 0; i < length; i++) storeField(i, element, array, at + i * lanes, value[i]);
    },
  };
  return { ...fixedArray(name, element, length), packed };
}

/** A count, then the elements. */
export function variableArray<T>(name: string, element: Codec<T>, lengths: Lengths = {}): Codec<readonly T[]> {
  const boundary = Math.max(4, element.boundary);
  // A field's million numbers go in one copy, where the machine stores them as the encoding does.
  const isNative = element.packed?.littleEndian === (endianness() === "LE") && typeof element.initial() === "number";
  const Numbers = isNative ? element.packed!.array : undefined;
  return {
    name,
    boundary,
    write(writer, value) {
      checkArray(value, lengths);
      writer.align(boundary);
      writer.count(value.length);
      if (!Numbers || !(value instanceof Numbers) || value.length === 0) return writer.elements(element, value);
      writer.align(element.boundary);
      writer.raw(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    },
    read(reader) {
      reader.align(boundary);
      const count = checkCount(reader.count(), lengths, DecodeError);
      const size = count * (Numbers?.BYTES_PER_ELEMENT ?? 0);
      if (!Numbers || count < LONG_ARRAY || size > reader.remaining) return reader.elements(element, count);
      const [at, numbers, values] = [reader.take(size, element.boundary), new Numbers(count), new Array<number>(count)];
      new Uint8Array(numbers.buffer).set(reader.bytes.subarray(at, at + size));
      for (let i = 0; i < count; i++) values[i] = numbers[i];
      return values as T[];
    },
    initial: () => initialElements(element, lengths.min),
  };
}

/** Elements with no count, to the end of the value. */
export function lengthlessArray<T>(name: string, element: Codec<T>, lengths: Lengths = {}): Codec<readonly T[]> {
  const { boundary } = element;
  return {
    ...uncounted(name, element, lengths),
    read(reader) {
      const values = [];
      for (reader.align(boundary); reader.remaining > 0 && values.length <= MAX_ELEMENTS; reader.align(boundary)) {
        values.push(reader.field(values.length, element));
      }
      checkCount(values.length, lengths, DecodeError);
      return values;
    },
  };
}

/** RPR's filler up to a boundary. It carries nothing: any value is ignored, and it reads as an empty array. */
export function padding(name: string, boundary: number): Codec<readonly number[] | undefined> {
  return {
    name,
    boundary: 1,
    write: (writer) => writer.align(boundary),
    read(reader) {
      reader.align(boundary);
      return [];
    },
    initial: () => [],
  };
}

/** Stores one part of a packed value. An error in it gets `step` in its path. */
export function storeField<T>(step: Step, codec: PackedCodec<T>, array: NumberArray, at: number, value: T): void {
  try {
    codec.packed.store(array, at, value);
  } catch (error) {
    throw within(step, error);
  }
}
