import { BinaryReader, type BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { limits } from "../limits.js";

type Value = number | Uint8Array;

const EMPTY = new Uint8Array(0);
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** One protobuf message, split into its fields. A field that is absent has its zero value. */
export class ProtobufFields {
  readonly #numbers: number[] = [];
  readonly #values: Value[] = [];
  /** Shared by the messages of one call. */
  readonly #budget: { fields: number };

  constructor(bytes: Uint8Array, budget = { fields: limits.fields as number }) {
    this.#budget = budget;
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      if (--budget.fields < 0) throw new Error(`it has over ${limits.fields} fields`);
      const [number, type] = reader.tag();
      if (type === WireType.StartGroup || type === WireType.EndGroup) throw new Error("it has a group");
      if (type === WireType.Varint) this.#values.push(reader.uint32());
      else this.#values.push(type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type));
      this.#numbers.push(number);
    }
  }

  /** The field that counts, if all belong to one `oneof`. */
  get choice(): number | undefined {
    return this.#numbers.at(-1);
  }

  number(field: number): number {
    const value = this.#last(field) ?? 0;
    if (typeof value !== "number") throw new Error(`field ${field} is no number`);
    return value;
  }

  bytes(field: number): Uint8Array {
    return asBytes(this.#last(field) ?? EMPTY);
  }

  double(field: number): number {
    const bytes = this.bytes(field);
    return bytes.length === 0 ? 0 : Buffer.from(bytes).readDoubleLE();
  }

  text(field: number): string {
    return utf8.decode(this.bytes(field));
  }

  texts(field: number): string[] {
    return this.#all(field).map((bytes) => utf8.decode(bytes));
  }

  message(field: number): ProtobufFields {
    return new ProtobufFields(this.bytes(field), this.#budget);
  }

  /** Reads each message of a repeated field. */
  each<T>(field: number, read: (item: ProtobufFields) => T): T[] {
    return this.#all(field).map((bytes) => read(new ProtobufFields(bytes, this.#budget)));
  }

  #last(field: number): Value | undefined {
    const index = this.#numbers.lastIndexOf(field);
    return index < 0 ? undefined : this.#values[index];
  }

  #all(field: number): Uint8Array[] {
    return this.#values.filter((_, index) => this.#numbers[index] === field).map(asBytes);
  }
}

function asBytes(value: Value): Uint8Array {
  if (typeof value === "number") throw new Error("a number stands where bytes belong");
  return value;
}

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** A handle is a message with its bytes in field 1. */
export const handleIn = (message: ProtobufFields, field: number): Uint8Array => message.message(field).bytes(1);

/** Starts a message inside another. `join` ends it. */
export function begin(out: BinaryWriter, field: number): BinaryWriter {
  return out.tag(field, WireType.LengthDelimited).fork();
}

export function putBytes(out: BinaryWriter, field: number, bytes: Uint8Array): void {
  if (bytes.length > 0) out.tag(field, WireType.LengthDelimited).bytes(bytes);
}

export function putText(out: BinaryWriter, field: number, text: string): void {
  if (text.length > 0) out.tag(field, WireType.LengthDelimited).string(text);
}

export function putNumber(out: BinaryWriter, field: number, value: number): void {
  if (value !== 0) out.tag(field, WireType.Varint).uint32(Math.min(value, 2 ** 32 - 1));
}

export function putDouble(out: BinaryWriter, field: number, value: number): void {
  if (value !== 0) out.tag(field, WireType.Bit64).double(value);
}
