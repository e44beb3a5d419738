/** What generated code imports, and nothing else. Models import from "fusim" instead. */
export { hla, type Codec, type Custom, type PackedCodec } from "./encoding/index.js";
export { Federate } from "./federate/federate.js";
export { HlaInteraction, HlaObject, type ClassInfo } from "./federate/store/classes.js";
