export { type Custom, type CustomCodec, type CustomTypes, rawBytes, registerCodec } from "./bytes.js";
export type { Codec, NumberArray, NumberArrayType, Packed, PackedCodec } from "./codec.js";
export { dynamicCodecs } from "./dynamic.js";
export { DecodeError, EncodeError } from "./errors.js";
export * as hla from "./hla.js";
export { fromJson, type Json, toJson } from "./json.js";
export { Reader } from "./reader.js";
export { decode, encode } from "./values.js";
export { Writer } from "./writer.js";
