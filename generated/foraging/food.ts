// food.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

import { Federate } from "fusim/runtime";
import { Eat, Meal } from "./interactions.js";
import { Food } from "./objects.js";

/** Publishes and subscribes as food.xml says. Extend it, and write `step`. */
export abstract class FoodFederate extends Federate {
  /** An item of food. It goes when it is eaten up. */
  readonly Food = this.objects(Food, { publish: ["position", "amount"], subscribe: [] });
  /** The forager that sends this asks for so much of an item. */
  readonly Eat = this.interactions(Eat, { publish: false, subscribe: true });
  /** What a forager has got of the item that sends this. */
  readonly Meal = this.interactions(Meal, { publish: true, subscribe: false });
}
