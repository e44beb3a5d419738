// skipper.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: harbour.xml

import { Federate } from "fusim/runtime";
import { Hail, Horn } from "./interactions.js";
import { Boat } from "./objects.js";

/** Publishes and subscribes as skipper.som.xml says. Extend it, and write `step`. */
export abstract class SkipperFederate extends Federate {
  readonly Boat = this.objects(Boat, { publish: ["x"], subscribe: ["x"] });
  readonly Horn = this.interactions(Horn, { publish: true, subscribe: false });
  readonly Hail = this.interactions(Hail, { publish: false, subscribe: true });
}
