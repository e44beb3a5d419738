import { checkLength } from "./checks.js";
import type { Codec } from "./codec.js";
import { EncodeError, expected } from "./errors.js";

function asBytes(value: Uint8Array): Uint8Array {
  if (!(value instanceof Uint8Array)) throw expected("a Uint8Array", value);
  return value;
}

/** The codec of a member with no data type: the bytes as they are, to the end of the value. */
export const rawBytes: Codec<Uint8Array> = {
  name: "NA",
  boundary: 1,
  write: (writer, value) => writer.raw(asBytes(value)),
  read: (reader) => reader.raw(reader.remaining),
  initial: () => new Uint8Array(),
};

export const opaqueData: Codec<Uint8Array> = {
  name: "HLAopaqueData",
  boundary: 4,
  write(writer, value) {
    writer.count(asBytes(value).length);
    writer.raw(value);
  },
  read: (reader) => reader.raw(reader.count()),
  initial: () => new Uint8Array(),
};

function fixedBytes(size: number): Omit<Codec<Uint8Array>, "name" | "boundary"> {
  return {
    write(writer, value) {
      checkLength(asBytes(value).length, { min: size, max: size }, "byte", EncodeError);
      writer.raw(value);
    },
    read: (reader) => reader.raw(size),
    initial: () => new Uint8Array(size),
  };
}

/** Add a property to this interface to tell the compiler what a registered codec gives. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface CustomTypes {}

/** The values of a data type that the FOM does not fully describe. */
export type Custom<Name extends string> = Name extends keyof CustomTypes ? CustomTypes[Name] : Uint8Array;

/** What `registerCodec` needs. The FOM gives the name and the boundary. */
export type CustomCodec<T> = Pick<Codec<T>, "write" | "read" | "initial">;

const registered = new Map<string, CustomCodec<unknown>>();

/** Sets, for this process, the codec of a data type that the FOM does not fully describe. */
export function registerCodec<T>(typeName: string, codec: CustomCodec<T>): void {
  registered.set(typeName, codec);
}

export function hasRegisteredCodec(typeName: string): boolean {
  return registered.has(typeName);
}

/** The registered codec, looked up at each use. Until there is one: `size` raw bytes, or all that remain. */
export function custom<T>(name: string, boundary: number, size?: number): Codec<T> {
  const fallback = size === undefined ? rawBytes : fixedBytes(size);
  const current = (): CustomCodec<T> => (registered.get(name) ?? fallback) as CustomCodec<T>;
  return {
    name,
    boundary,
    write(writer, value) {
      writer.align(boundary);
      current().write(writer, value);
    },
    read(reader) {
      reader.align(boundary);
      return current().read(reader);
    },
    initial: () => current().initial(),
  };
}
