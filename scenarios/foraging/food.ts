import { FoodFederate } from "../../generated/foraging/index.js";
import { anywhere, WORLD } from "./world.js";

const CYCLE_SECONDS = 1;

/** Keeps the food. It wakes only when someone eats or an item is due, and answers within the same cycle. */
export default class Food extends FoodFederate {
  static override readonly timing = "events";

  private readonly world = this.settings("world", WORLD);
  private readonly parameters = this.settings({
    count: { default: 50, range: [0, 1e6], integer: true, fixed: true, description: "The items at the start." },
    chance: { default: 0.05, range: [0, 1], description: "The chance of a new item in each cycle." },
    energy: { default: 800, range: [0.001, 1e6], description: "The energy in a new item." },
  });
  /** How many items there have been, and how many have been planned. Only the latest plan counts. */
  override state = { items: 0, plans: 0 };

  start(): void {
    while (this.state.items < this.parameters.count) this.addItem();
    this.planItem();
  }

  step(): void {
    // Requests come in the order of the foragers' ids, so the lower id gets the last bite.
    for (const { food, amount: wanted, sender } of this.Eat.received) {
      const item = this.Food.findOwned(food);
      if (!item) continue;
      const amount = Math.min(wanted, item.amount);
      this.Meal.send({ forager: sender, amount }, { from: item });
      if (amount < item.amount) item.amount -= amount;
      else this.Food.delete(item);
    }
    const isDue = this.due.includes(this.state.plans);
    if (isDue) this.addItem();
    if (isDue || this.changedSettings.includes("food.chance")) this.planItem();
  }

  private addItem(): void {
    const item = this.Food.create({ amount: this.parameters.energy }, { id: this.state.items++ });
    item.position = anywhere(this.world, item.random);
  }

  /** One draw of the wait stands for a draw in every cycle: the wait is geometric. */
  private planItem(): void {
    const { chance } = this.parameters;
    const cycles = 1 + Math.floor(Math.log1p(-this.random.next()) / Math.log1p(-chance));
    this.state.plans++;
    if (chance > 0 && cycles < 1e9) this.schedule(cycles * CYCLE_SECONDS, this.state.plans);
  }
}
