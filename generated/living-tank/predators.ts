// predators.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { Federate } from "fusim/runtime";
import { Catch } from "./interactions.js";
import { Current, Fish, Predator } from "./objects.js";

/** Publishes and subscribes as predators.xml says. Extend it, and write `step`. */
export abstract class PredatorsFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: [], subscribe: ["position", "heading", "z", "pitch"] });
  /** Hunts the fish. */
  readonly Predator = this.objects(Predator, {
    publish: ["position", "heading", "speed", "z", "pitch"],
    subscribe: ["position", "heading", "z", "pitch"],
  });
  /** The flow at one place, at every depth. An animal drifts with the nearest. */
  readonly Current = this.objects(Current, { publish: [], subscribe: ["position", "velocity"] });
  /** The predator that sends this has caught a fish. */
  readonly Catch = this.interactions(Catch, { publish: true, subscribe: true });
}
