// shore.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: harbour.xml

import { Federate } from "fusim/runtime";
import { Hail, Horn } from "./interactions.js";
import { Boat } from "./objects.js";

/** Publishes and subscribes as shore.som.xml says. Extend it, and write `step`. */
export abstract class ShoreFederate extends Federate {
  readonly Boat = this.objects(Boat, { publish: [], subscribe: ["x"] });
  readonly Horn = this.interactions(Horn, { publish: false, subscribe: true });
  readonly Hail = this.interactions(Hail, { publish: true, subscribe: false });
}
