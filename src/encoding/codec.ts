import type { Reader } from "./reader.js";
import type { Writer } from "./writer.js";

/** Turns values of one FOM data type into their HLA encoding and back. */
export interface Codec<T> {
  /** The data type's name in the FOM. */
  readonly name: string;
  /** A value starts at a multiple of this many bytes. */
  readonly boundary: number;
  write(writer: Writer, value: T): void;
  read(reader: Reader): T;
  /** What an attribute holds before anyone sets it: zeros, empty text, the first enumerator. */
  initial(): T;
  /** Present where every value is a fixed run of numbers of one kind, so that many fit in one typed array. */
  readonly packed?: Packed<T>;
}

/** A column of numbers, of the type that the FOM gives them. */
export type NumberArray =
  Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

/** The constructor of a `NumberArray`. */
export interface NumberArrayType {
  new (length: number): NumberArray;
  readonly BYTES_PER_ELEMENT: number;
}

/** The typed-array form of a number, or of a record or fixed array of numbers. */
export interface Packed<T> {
  readonly array: NumberArrayType;
  /** How many numbers one value has, in the order of its encoding. */
  readonly lanes: number;
  readonly littleEndian: boolean;
  load(array: NumberArray, at: number): T;
  store(array: NumberArray, at: number, value: T): void;
}

/** A codec that is known to have a typed-array form. */
export interface PackedCodec<T> extends Codec<T> {
  readonly packed: Packed<T>;
}
