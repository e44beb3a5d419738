// flock.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: flocking.xml

import { Federate } from "fusim/runtime";
import { Bird } from "./objects.js";

/** Publishes and subscribes as flock.xml says. Extend it, and write `step`. */
export abstract class FlockFederate extends Federate {
  /** A member of the flock. */
  readonly Bird = this.objects(Bird, { publish: ["position", "velocity"], subscribe: ["position", "velocity"] });
}
