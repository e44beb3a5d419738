// swarm.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { Federate } from "fusim/runtime";
import { AddFish, Birth, Catch, ChangeBehaviour, Death, Meal, RemoveFish } from "./interactions.js";
import { Current, Fish, Food, Predator, Temperature } from "./objects.js";

/** Publishes and subscribes as swarm.xml says. Extend it, and write `step`. */
export abstract class SwarmFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, {
    publish: ["position", "heading", "speed", "z", "pitch", "species", "behaviour", "energy", "age"],
    subscribe: ["position", "heading", "z", "pitch", "species"],
  });
  /** Hunts the fish. */
  readonly Predator = this.objects(Predator, { publish: [], subscribe: ["position", "heading", "z", "pitch"] });
  /** A patch that fish graze, and that grows back. */
  readonly Food = this.objects(Food, { publish: [], subscribe: ["position", "z", "amount"] });
  /** The flow at one place, at every depth. An animal drifts with the nearest. */
  readonly Current = this.objects(Current, { publish: [], subscribe: ["position", "velocity"] });
  /** The temperature at one place, at every depth. A fish reckons its own from the nearest. */
  readonly Temperature = this.objects(Temperature, { publish: [], subscribe: ["position", "degrees", "slope"] });
  /** A fish has eaten from the patch that sends this. */
  readonly Meal = this.interactions(Meal, { publish: false, subscribe: true });
  /** The predator that sends this has caught a fish. */
  readonly Catch = this.interactions(Catch, { publish: false, subscribe: true });
  /** Puts fish into the tank. */
  readonly AddFish = this.interactions(AddFish, { publish: false, subscribe: true });
  /** Takes fish out of the tank. */
  readonly RemoveFish = this.interactions(RemoveFish, { publish: false, subscribe: true });
  /** Gives fish another behaviour. */
  readonly ChangeBehaviour = this.interactions(ChangeBehaviour, { publish: false, subscribe: true });
  /** The fish that sends this has been born. */
  readonly Birth = this.interactions(Birth, { publish: true, subscribe: false });
  /** The fish that sends this is gone. */
  readonly Death = this.interactions(Death, { publish: true, subscribe: false });
}
