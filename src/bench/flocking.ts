import { prepareBundled, timeRun, withSeed } from "./measure.js";
import { median } from "../system/median.js";

const SIZES = {
  small: { "birds.count": 200, "birds.sight": 5, "space.width": 100, "space.height": 100 },
  large: { "birds.count": 400, "birds.sight": 15, "space.width": 150, "space.height": 150 },
};
const SEEDS = 100;

export interface FlockingResult {
  /** For 100 steps, as the median over the seeds. */
  readonly milliseconds: number;
}

/** The flocking model at one of the two sizes for which other agent frameworks publish times. */
export async function benchFlocking(size: keyof typeof SIZES): Promise<FlockingResult> {
  const prepared = await prepareBundled("flocking", { ...SIZES[size], steps: 100, "logger.federates": 0 });
  const times: number[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) times.push(await timeRun(withSeed(prepared, seed)));
  return { milliseconds: 1000 * median(times) };
}
