// current.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { Federate } from "fusim/runtime";
import { Current } from "./objects.js";

/** Publishes and subscribes as current.xml says. Extend it, and write `step`. */
export abstract class CurrentFederate extends Federate {
  /** The flow at one place, at every depth. An animal drifts with the nearest. */
  readonly Current = this.objects(Current, { publish: ["position", "velocity"], subscribe: [] });
}
