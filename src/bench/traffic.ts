import { resolve } from "node:path";
import { medians, prepareBundled, timeRun } from "./measure.js";

const STEPS = 1200;

export interface TrafficResult {
  readonly cars: number;
  readonly simulatedSeconds: number;
  /** Simulated seconds per second of wall-clock time. The target is over 1. */
  readonly timesRealTime: number;
}

/** Five minutes of traffic with no logger. All cars want to set off at once, and none rests between its trips. */
export async function benchTraffic(cars: number, map?: string): Promise<TrafficResult> {
  const load = { steps: STEPS, "cars.count": cars, "cars.spread": 0, "cars.rest": 0, "logger.federates": 0 };
  const prepared = await prepareBundled("traffic", { ...load, ...(map && { map: resolve(map) }) });
  const [seconds] = await medians([() => timeRun(prepared)]);
  const simulatedSeconds = STEPS * prepared.config.run.step;
  return { cars, simulatedSeconds, timesRealTime: simulatedSeconds / seconds };
}
