import { benchLogger, type LoggerResult } from "./logger.js";
import { againstTarget, medians, prepareBundled, table, timeRun } from "./measure.js";

export const SCHOOL_STEPS = 50;
const SQUARE_CM_PER_FISH = 10_000 / 25;
const SIZES = [1000, 10_000, 100_000];
/** The most that a fish of the largest school may cost beside one of the smallest. */
const MOST_COST_RATIO = 2;
/** The least that the logger must reach beside csv-stringify's stream. */
const LEAST_LOGGER_RATIO = 1.5;

export interface SchoolResult {
  readonly fish: number;
  readonly agentStepsPerSecond: number;
}

export interface SchoolTable {
  readonly cases: readonly SchoolResult[];
  /** The cost per fish of the largest school beside that of the smallest. */
  readonly costRatio: number;
  readonly logger: LoggerResult;
}

/** The fish tank with no logger or statistics, grown to keep 25 fish per square metre. The sizes take turns. */
export async function benchSchool(sizes: readonly number[]): Promise<SchoolResult[]> {
  const seconds = await medians(sizes.map((fish) => () => prepareBundled("fish", schoolOf(fish)).then(timeRun)));
  return sizes.map((fish, index) => ({ fish, agentStepsPerSecond: (fish * SCHOOL_STEPS) / seconds[index] }));
}

/** The fish scenario's settings for this workload. */
export function schoolOf(fish: number): Record<string, number> {
  const side = Math.sqrt(fish * SQUARE_CM_PER_FISH);
  const school = { steps: SCHOOL_STEPS, "fish.count": fish, "tank.width": side, "tank.height": side };
  return { ...school, "logger.federates": 0, "statistics.federates": 0 };
}

export async function benchSchoolTable(say: (line: string) => void): Promise<SchoolTable> {
  say(`Measuring schools of ${SIZES.join(", ")} fish`);
  const cases = await benchSchool(SIZES);
  say("Measuring the logger");
  const costRatio = cases[0].agentStepsPerSecond / cases.at(-1)!.agentStepsPerSecond;
  return { cases, costRatio, logger: await benchLogger() };
}

export function formatSchool({ cases, costRatio, logger }: SchoolTable): string {
  return [
    table([
      ["fish", "agent steps/s", "µs per fish"],
      ...cases.map(({ fish, agentStepsPerSecond: rate }) => [`${fish}`, rate.toFixed(0), (1e6 / rate).toFixed(2)]),
    ]),
    `A fish of the largest school costs ${costRatio.toFixed(2)} times one of the smallest ` +
      `${againstTarget(costRatio, "at most", MOST_COST_RATIO)}.`,
    `The logger writes ${logger.rowsPerSecond.toFixed(0)} rows/s, ${logger.ratio.toFixed(2)} times csv-stringify's stream ` +
      `${againstTarget(logger.ratio, "at least", LEAST_LOGGER_RATIO)}.`,
  ].join("\n");
}
