// foragers.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

import { Federate } from "fusim/runtime";
import { Eat, Meal } from "./interactions.js";
import { Food, Forager } from "./objects.js";

/** Publishes and subscribes as foragers.xml says. Extend it, and write `step`. */
export abstract class ForagersFederate extends Federate {
  /** An agent that lives as long as it has energy. */
  readonly Forager = this.objects(Forager, { publish: ["position", "heading", "energy"], subscribe: [] });
  /** An item of food. It goes when it is eaten up. */
  readonly Food = this.objects(Food, { publish: [], subscribe: ["position"] });
  /** The forager that sends this asks for so much of an item. */
  readonly Eat = this.interactions(Eat, { publish: true, subscribe: false });
  /** What a forager has got of the item that sends this. */
  readonly Meal = this.interactions(Meal, { publish: false, subscribe: true });
}
