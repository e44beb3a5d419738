import { decode } from "cborg";
import * as taglib from "cborg/taglib";
import type { RecordValue } from "./kinds.js";
import { isPrimitive, type MessageField } from "./msg/definition.js";
import type { MessageLibrary } from "./msg/library.js";

/** The little-endian arrays of RFC 8746, by tag. */
const tags = {
  69: taglib.uint16ArrayDecoder,
  70: taglib.uint32ArrayDecoder,
  71: taglib.bigUint64ArrayDecoder,
  72: taglib.int8ArrayDecoder,
  77: taglib.int16ArrayDecoder,
  78: taglib.int32ArrayDecoder,
  79: taglib.bigInt64ArrayDecoder,
  85: taglib.float32ArrayDecoder,
  86: taglib.float64ArrayDecoder,
};

export function parseCborFrame(bytes: Uint8Array): RecordValue {
  return Object(decode(bytes, { tags })) as RecordValue;
}

/**
 * Whether to ask for a type in CBOR, which keeps the infinities that rosbridge's JSON writes as `null`. `cbor-raw` would
 * suit every type, but changes the topic's encoding for the server's other clients.
 */
export function suitsCbor(library: MessageLibrary, type: string, version: 1 | 2): boolean {
  const fields = library.withParts(type).flatMap((part) => part.fields);
  return fields.some((field) => field.type.startsWith("float")) && fields.every((field) => isWritable(field, version));
}

/** rosbridge's cbor_conversion.py takes any other field for a message, fails, and tells only its own log. */
function isWritable({ type, array, isWideOrBounded }: MessageField, version: 1 | 2): boolean {
  if (!isPrimitive(type)) return true;
  if (isWideOrBounded || (type === "byte" && version === 2)) return false;
  return !array || (!array.length && !array.bound && !/^(string|time|duration)$/.test(type));
}
