// index.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

export * from "./codecs.js";
export * from "./current.js";
export * from "./food.js";
export * from "./interactions.js";
export * from "./objects.js";
export * from "./predators.js";
export * from "./swarm.js";
export * from "./temperature.js";
export * from "./types.js";
