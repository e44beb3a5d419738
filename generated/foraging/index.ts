// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

export * from "./codecs.js";
export * from "./food.js";
export * from "./foragers.js";
export * from "./interactions.js";
export * from "./objects.js";
export * from "./types.js";
