// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2005.xml

export * from "./codecs.js";
export * from "./interactions.js";
export * from "./judge.js";
export * from "./objects.js";
export * from "./school.js";
export * from "./types.js";
