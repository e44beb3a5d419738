// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: flocking.xml

export * from "./codecs.js";
export * from "./flock.js";
export * from "./interactions.js";
export * from "./objects.js";
export * from "./types.js";
