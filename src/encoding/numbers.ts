import { asFloat32, asFloat64, asInt16, asInt32, asInt8, asUint16, asUint32, asUint8 } from "./checks.js";
import type { Codec, PackedCodec } from "./codec.js";
import { expected } from "./errors.js";

const KINDS = {
  Int8: { array: Int8Array, check: asInt8 },
  Uint8: { array: Uint8Array, check: asUint8 },
  Int16: { array: Int16Array, check: asInt16 },
  Uint16: { array: Uint16Array, check: asUint16 },
  Int32: { array: Int32Array, check: asInt32 },
  Uint32: { array: Uint32Array, check: asUint32 },
  Float32: { array: Float32Array, check: asFloat32 },
  Float64: { array: Float64Array, check: asFloat64 },
};

function numberCodec(name: string, kind: keyof typeof KINDS): PackedCodec<number> {
  const { array, check } = KINDS[kind];
  const size = array.BYTES_PER_ELEMENT;
  const littleEndian = name.endsWith("LE");
  const get = DataView.prototype[`get${kind}`];
  const set = DataView.prototype[`set${kind}`];
  return {
    name,
    boundary: size,
    write(writer, value) {
      const at = writer.reserve(size, size);
      set.call(writer.view, at, check(value), littleEndian);
    },
    read: (reader) => get.call(reader.view, reader.take(size, size), littleEndian),
    initial: () => 0,
    packed: {
      array,
      lanes: 1,
      littleEndian,
      load: (numbers, at) => numbers[at],
      store(numbers, at, value) {
        numbers[at] = check(value);
      },
    },
  };
}

function bigintCodec(name: string, kind: "BigInt64" | "BigUint64"): Codec<bigint> {
  const littleEndian = name.endsWith("LE");
  const min = kind === "BigInt64" ? -(2n ** 63n) : 0n;
  const max = min + 2n ** 64n - 1n;
  return {
    name,
    boundary: 8,
    write(writer, value) {
      if (typeof value !== "bigint") throw expected("a bigint", value);
      if (value < min || value > max) throw expected(`a whole number from ${min} to ${max}`, value);
      const at = writer.reserve(8, 8);
      writer.view.setBigUint64(at, value, littleEndian);
    },
    read: (reader) => reader.view[`get${kind}`](reader.take(8, 8), littleEndian),
    initial: () => 0n,
  };
}

export const int8 = numberCodec("int8", "Int8");
export const uint8 = numberCodec("HLAoctet", "Uint8");
export const int16BE = numberCodec("HLAinteger16BE", "Int16");
export const int16LE = numberCodec("HLAinteger16LE", "Int16");
export const uint16BE = numberCodec("HLAunsignedInteger16BE", "Uint16");
export const uint16LE = numberCodec("HLAunsignedInteger16LE", "Uint16");
export const int32BE = numberCodec("HLAinteger32BE", "Int32");
export const int32LE = numberCodec("HLAinteger32LE", "Int32");
export const uint32BE = numberCodec("HLAunsignedInteger32BE", "Uint32");
export const uint32LE = numberCodec("HLAunsignedInteger32LE", "Uint32");
export const int64BE = bigintCodec("HLAinteger64BE", "BigInt64");
export const int64LE = bigintCodec("HLAinteger64LE", "BigInt64");
export const uint64BE = bigintCodec("HLAunsignedInteger64BE", "BigUint64");
export const uint64LE = bigintCodec("HLAunsignedInteger64LE", "BigUint64");
export const float32BE = numberCodec("HLAfloat32BE", "Float32");
export const float32LE = numberCodec("HLAfloat32LE", "Float32");
export const float64BE = numberCodec("HLAfloat64BE", "Float64");
export const float64LE = numberCodec("HLAfloat64LE", "Float64");
