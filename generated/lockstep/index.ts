// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: lockstep.xml

export * from "./codecs.js";
export * from "./interactions.js";
export * from "./objects.js";
export * from "./publisher.js";
export * from "./subscriber.js";
export * from "./types.js";
