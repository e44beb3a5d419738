// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: harbour.xml

export * from "./codecs.js";
export * from "./interactions.js";
export * from "./objects.js";
export * from "./shore.js";
export * from "./skipper.js";
export * from "./types.js";
