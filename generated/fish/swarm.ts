// swarm.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml

import { Federate } from "fusim/runtime";
import { Fish } from "./objects.js";

/** Publishes and subscribes as swarm.xml says. Extend it, and write `step`. */
export abstract class SwarmFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: ["position", "heading", "speed"], subscribe: ["position", "heading"] });
}
