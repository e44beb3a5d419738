import { Vector, type Action } from "fusim";
import { ForagersFederate } from "../../generated/foraging/index.js";
import { Items, Sensed } from "./sensing.js";
import { anywhere, WORLD } from "./world.js";

type Forager = ForagersFederate["Forager"]["owned"][number];

/** Moves the foragers by their rules, and keeps their energy. A cycle is a second, so rates are per second. */
export default class Foragers extends ForagersFederate {
  private readonly world = this.settings("world", WORLD);
  private readonly parameters = this.settings("forager", {
    count: { default: 5, range: [0, 1e6], integer: true, fixed: true },
    energy: { default: 1000, range: [0.001, 1e6], fixed: true, description: "What each starts with." },
    capacity: { default: 2000, range: [0.001, 1e6], description: "The most energy that one can hold." },
    speed: { default: 3, range: [0, 30], unit: "m/s" },
    sight: { default: 200, range: [0, 2000], unit: "m", description: "How far it senses food." },
    bite: { default: 50, range: [0, 1000], description: "The energy that it eats in a cycle." },
    livingCost: { default: 1, range: [0, 100], description: "The energy that each cycle costs." },
    movingCost: { default: 1, range: [0, 100], description: "What a cycle of moving costs besides." },
  });
  private readonly mind = this.behaviour("forager.behaviour");

  constructor() {
    super();
    // Foragers sense food, but not each other.
    this.Forager.split(() => ({ sight: 0, speed: this.parameters.speed }));
  }

  start(): void {
    const { count, energy } = this.parameters;
    for (let id = this.part.index; id < count; id += this.part.count) {
      const forager = this.Forager.create({ energy }, { id });
      forager.position = anywhere(this.world, forager.random);
      forager.heading = forager.random.uniform(-Math.PI, Math.PI);
    }
  }

  async step(dt: number): Promise<void> {
    for (const { forager: id, amount } of this.Meal.received) {
      const forager = this.Forager.findOwned(id);
      if (forager) forager.energy += amount;
    }
    const items = new Items(this.Food.read("position"));
    await this.mind.each(
      this.Forager.owned,
      ({ id, state, random, energy, heading, position: at }) => {
        const { speed, sight } = this.parameters;
        const position = new Vector(at.x, at.y);
        const food = items.nearest(position, sight, state.item as number | undefined);
        state.item = Math.max(0, food.index);
        return {
          id,
          position,
          heading: Vector.fromAngle(heading),
          speed,
          neighbours: Sensed.nothing,
          sees: { food },
          feels: { energy, sight },
          random,
          state,
          time: this.time,
        };
      },
      (forager, action, { sees }) => this.act(forager, action, sees.food, dt),
    );
  }

  private act(forager: Forager, { steer, speed = this.parameters.speed }: Action, food: Sensed, dt: number): void {
    const { capacity, bite, livingCost, movingCost } = this.parameters;
    const energy = forager.energy - (speed > 0 ? livingCost + movingCost : livingCost) * dt;
    if (energy <= 0) return this.Forager.delete(forager);
    // Every attribute is written, changed or not, because all foragers then travel as one batch.
    const { position, heading } = forager;
    forager.energy = energy;
    forager.heading = steer && (steer.x !== 0 || steer.y !== 0) ? Math.atan2(steer.y, steer.x) : heading;
    if (speed > 0) return this.move(forager, speed * dt, food);
    forager.position = position;
    if (food.distance === 0 && energy + bite * dt <= capacity)
      this.Eat.send({ food: this.Food.all[food.index].id, amount: bite * dt }, { from: forager });
  }

  /** It stops on an item that it would reach, and bounces off the world's edges. */
  private move(forager: Forager, length: number, food: Sensed): void {
    const { position, heading } = forager;
    const way = Vector.fromAngle(heading);
    if (food.distance <= length && way.dot(food.offset) > 0) {
      forager.position = this.Food.all[food.index].position;
      return;
    }
    const [wantedX, wantedY] = [position.x + way.x * length, position.y + way.y * length];
    const x = Math.min(this.world.width, Math.max(0, wantedX));
    const y = Math.min(this.world.height, Math.max(0, wantedY));
    forager.position = { x, y };
    if (x !== wantedX || y !== wantedY)
      forager.heading = Math.atan2(y === wantedY ? way.y : -way.y, x === wantedX ? way.x : -way.x);
  }
}
