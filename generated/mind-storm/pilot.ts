// pilot.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: mind-storm.xml, physics.xml

import { Federate } from "fusim/runtime";
import { Drift, Robot } from "./objects.js";

/** Publishes and subscribes as pilot.xml says. Extend it, and write `step`. */
export abstract class PilotFederate extends Federate {
  /** A robot, as its driver reports it. */
  readonly Robot = this.objects(Robot, { publish: ["name", "position", "heading", "left", "right"], subscribe: [] });
  /** How far apart the two robots are. */
  readonly Drift = this.objects(Drift, { publish: ["distance", "angle"], subscribe: [] });
}
