import type { FederateClass } from "../federate/federate.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import type { Population } from "../model/population.js";
import { prepareBundled, timeRun, withSeed } from "./measure.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { median } from "../system/median.js";

const SIZES = {
  schelling: {
    small: { size: 40, count: 1000, radius: 1, minimum: 3 },
    large: { size: 100, count: 8000, radius: 2, minimum: 8 },
  },
  "wolf-sheep": {
    small: { size: 25, sheep: 60, wolves: 40, regrowth: 20, sheepBreeding: 0.2, wolfBreeding: 0.1 },
    large: { size: 100, sheep: 1000, wolves: 500, regrowth: 10, sheepBreeding: 0.4, wolfBreeding: 0.2 },
  },
};
type Agents = Record<string, Population<{ happy: boolean }>>;
const OUTCOMES = {
  schelling: ({ Person }: Agents) => ({ happy: Person.count((me) => me.happy) / Person.count() }),
  "wolf-sheep": ({ Sheep, Wolf }: Agents) => ({ sheep: Sheep.count(), wolves: Wolf.count() }),
};

export type GridModel = keyof typeof SIZES;
/** `milliseconds`, and what the model ends with. */
export type GridResult = Record<string, number>;

/** A bundled grid model at one of the sizes for which other agent frameworks publish times, as medians over seeds. */
export async function benchGridModel(name: GridModel, size: "small" | "large", seeds: number): Promise<GridResult> {
  const whole = await prepareBundled(name, SIZES[name][size]);
  const results: GridResult[] = [];
  const timed = (type: FederateClass): FederateClass =>
    class extends type {
      /** Making the space counts, and joining the federation does not. */
      readonly #setUp: number;
      #startedAt = 0;

      constructor() {
        const madeAt = performance.now();
        super();
        this.#setUp = performance.now() - madeAt;
      }

      override start(): void | Promise<void> {
        this.#startedAt = performance.now();
        return super.start!();
      }

      override finish(): void {
        const milliseconds = this.#setUp + performance.now() - this.#startedAt;
        results.push({ milliseconds, ...OUTCOMES[name]((this as unknown as { parts: Agents }).parts) });
      }
    };
  // A new class for each run would make V8 compile the model again, which a sweep does not.
  const classes = new Map<FederateClass, FederateClass>();
  const adapt = (type: FederateClass): FederateClass => getOrInsert(classes, type, () => timed(type));
  const prepared: Prepared = {
    ...whole,
    plan: { ...whole.plan, members: whole.plan.members.filter(({ section }) => section === "model") },
    load: async (member) => ({ ...(await whole.load(member)), adapt }),
  };
  for (let seed = 1; seed <= seeds; seed++) await timeRun(withSeed(prepared, seed));
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((each) => each[key]))]));
}
