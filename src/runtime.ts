/** What generated code imports. Models import from "fusim" instead. */
export {
  decode,
  DecodeError,
  encode,
  EncodeError,
  hla,
  rawBytes,
  Reader,
  registerCodec,
  Writer,
} from "./encoding/index.js";
export type {
  Codec,
  Custom,
  CustomCodec,
  CustomTypes,
  NumberArray,
  NumberArrayType,
  Packed,
  PackedCodec,
} from "./encoding/index.js";
export { Federate } from "./federate/federate.js";
export { HlaInteraction, HlaObject, type ClassInfo } from "./federate/store/classes.js";
