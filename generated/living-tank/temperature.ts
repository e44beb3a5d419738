// temperature.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { Federate } from "fusim/runtime";
import { Temperature } from "./objects.js";

/** Publishes and subscribes as temperature.xml says. Extend it, and write `step`. */
export abstract class TemperatureFederate extends Federate {
  /** The temperature at one place, at every depth. A fish reckons its own from the nearest. */
  readonly Temperature = this.objects(Temperature, { publish: ["position", "degrees", "slope"], subscribe: [] });
}
