import { readArena } from "fusim";
import { FoodFederate } from "../../generated/living-tank/index.js";
import { crowdOf, placeOf, put } from "./swim.js";

/** Patches of food at random places. The fish in a patch share what it has, and it grows back. */
export default class Food extends FoodFederate {
  private readonly tank = readArena();
  private readonly parameters = this.settings({
    count: { default: 6, range: [0, 1e5], integer: true, fixed: true },
    radius: { default: 6, range: [0, 100], unit: "cm", description: "Fish this close to a patch's centre eat." },
    capacity: { default: 100, range: [0.001, 1e4], description: "The energy in a full patch." },
    regrowth: { default: 8, range: [0, 1000], description: "The energy that a patch gains in a second." },
    bite: { default: 15, range: [0, 1000], description: "The energy that a fish can eat in a second." },
  });

  start(): void {
    const { count, capacity, radius } = this.parameters;
    for (let id = this.part.index; id < count; id += this.part.count) {
      const patch = this.Food.create({ amount: capacity, diameter: 2 * radius }, { id });
      put(patch, this.tank.randomPlace(patch.random));
    }
  }

  step(dt: number): void {
    const { radius, capacity, regrowth, bite } = this.parameters;
    const school = crowdOf(this.Fish.all, this.tank);
    for (const patch of this.Food.owned) {
      const diners = [...school.from(placeOf(patch)).within(radius)];
      const offered = Math.min(capacity, patch.amount + regrowth * dt);
      const eaten = Math.min(offered, diners.length * bite * dt);
      if (eaten > 0) {
        const amount = eaten / diners.length;
        for (const { index } of diners) this.Meal.send({ fish: this.Fish.all[index].id, amount }, { from: patch });
      }
      if (offered - eaten === patch.amount) continue;
      patch.amount = offered - eaten;
      patch.diameter = 2 * radius * Math.sqrt(patch.amount / capacity);
    }
  }
}
