// food.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { Federate } from "fusim/runtime";
import { Meal } from "./interactions.js";
import { Fish, Food } from "./objects.js";

/** Publishes and subscribes as food.xml says. Extend it, and write `step`. */
export abstract class FoodFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: [], subscribe: ["position", "heading", "z", "pitch"] });
  /** A patch that fish graze, and that grows back. */
  readonly Food = this.objects(Food, { publish: ["position", "z", "amount", "diameter"], subscribe: [] });
  /** A fish has eaten from the patch that sends this. */
  readonly Meal = this.interactions(Meal, { publish: true, subscribe: false });
}
