/** What generated code imports. Models import from "fusim" instead. */
export * from "./encoding/index.js";
export { Federate } from "./federate/federate.js";
export { HlaInteraction, HlaObject, type ClassInfo } from "./federate/store/classes.js";
