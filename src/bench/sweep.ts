import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { readExperiment, type Experiment } from "../experiment/file/read.js";
import type { Executor } from "../experiment/job/job.js";
import { Pool } from "../experiment/job/pool.js";
import { Sweep } from "../experiment/sweep.js";
import { launch } from "../launcher/federation.js";
import {
  againstTarget,
  inScratchFolder,
  medians,
  prepareBundled,
  secondsOf,
  table,
  verdict,
  withSeed,
} from "./measure.js";
import { startRedis, throughRedis } from "./redis.js";
import { swimBare } from "./tank-floor.js";

const SETTINGS = { "fish.count": 25, steps: 100 };
/** The default tank, the runs that warm a worker and those of a round, and the least share of the floor. */
const TANK = { settings: { "fish.count": 25, steps: 1500 }, runs: 100, target: 0.3 };

/** The ways to do the runs, each with the least that it must reach beside the bare loop. */
const LOCAL_CASES = [
  { name: "1 worker", target: 0.8, open: () => new Pool(1) },
  { name: "2 workers", target: 1.5, open: () => new Pool(2) },
];
const REDIS_CASE = { name: "2 workers through Redis", target: 1.3 };
const NO_REDIS = `Skipped "${REDIS_CASE.name}": there is no program "redis-server".`;

/** One warm worker on the default tank, beside the same fish in bare JavaScript. Both are in fish-steps per second. */
export interface TankResult {
  readonly agentStepsPerSecond: number;
  readonly floor: number;
  readonly share: number;
  readonly target: number;
}

export interface SweepTable {
  readonly tank: TankResult;
  readonly runs: number;
  readonly bareRunsPerSecond: number;
  readonly cases: readonly { name: string; runsPerSecond: number; ratio: number; target: number }[];
  /** Why a case was left out. */
  readonly skipped: readonly string[];
}

/** The fish tank with no logger, once for each of so many seeds. The ways take turns. */
export async function benchSweep(runs: number, say: (line: string) => void): Promise<SweepTable> {
  const redis = await startRedis();
  if (!redis) say(NO_REDIS);
  const cases = [...LOCAL_CASES, ...(redis ? [{ ...REDIS_CASE, open: () => throughRedis(redis.url, 2) }] : [])];
  const seconds = await inScratchFolder(async (folder) => {
    const experiment = await writeExperiment(folder, runs);
    const sweeps = cases.map(({ open }) => async () => {
      const executor: Executor = await open();
      return timeSweep(executor, experiment, folder).finally(() => executor.close());
    });
    const sayRound = (round: string): void => say(`Measuring ${runs} runs, ${round}`);
    return medians([() => timeBareLoop(experiment, folder), ...sweeps], sayRound);
  }).finally(() => redis?.stop());
  const [bare, ...rates] = seconds.map((each) => runs / each);
  return {
    tank: await benchTank(runs, say),
    runs,
    bareRunsPerSecond: bare,
    cases: cases.map(({ name, target }, at) => ({ name, runsPerSecond: rates[at], ratio: rates[at] / bare, target })),
    skipped: redis ? [] : [NO_REDIS],
  };
}

/** The worker and the floor take turns, and the first turn of each only warms it. */
export async function benchTank(mostRuns: number, say: (line: string) => void): Promise<TankResult> {
  const { settings, target } = TANK;
  const runs = Math.min(mostRuns, TANK.runs);
  const swimAll = (): void => {
    for (let run = 0; run < runs; run++) swimBare(settings["fish.count"], settings.steps);
  };
  say(`Measuring ${runs} runs of the default tank`);
  const pool = new Pool(1);
  const seconds = await inScratchFolder(async (folder) => {
    const experiment = await writeExperiment(folder, runs, settings);
    const ways = [() => secondsOf(swimAll), () => timeSweep(pool, experiment, folder)];
    for (const warm of ways) await warm();
    return medians(ways);
  }).finally(() => pool.close());
  const [floor, agentStepsPerSecond] = seconds.map((each) => (runs * settings["fish.count"] * settings.steps) / each);
  return { agentStepsPerSecond, floor, share: agentStepsPerSecond / floor, target };
}

function writeExperiment(folder: string, runs: number, settings = SETTINGS): Promise<Experiment> {
  const sets = Object.entries(settings).map(([key, value]) => `<set key="${key}" value="${value}"/>`);
  const measure = '<measure name="polarization" value="SwarmStatistics.polarization"/>';
  const file = join(folder, "bench.xml");
  writeFileSync(file, `<experiment scenario="fish" replicates="${runs}">${sets.join("")}${measure}</experiment>`);
  return readExperiment(file);
}

/** The same runs in this process, with nothing measured or kept. */
async function timeBareLoop({ space }: Experiment, out: string): Promise<number> {
  const prepared = await prepareBundled("fish", { ...SETTINGS, "logger.federates": 0 });
  const loaded = new Map(
    await Promise.all(prepared.plan.members.map(async (each) => [each.name, await prepared.load(each)] as const)),
  );
  const warm = { ...prepared, load: async ({ name }: { name: string }) => loaded.get(name)! };
  return secondsOf(async () => {
    for (let run = 1; run <= space.runs; run++)
      await launch(withSeed(warm, space.orderOf(run).seed), { out, inProcess: true });
  });
}

/** The time includes writing the results, and starting the workers of a new executor. */
function timeSweep(executor: Executor, experiment: Experiment, folder: string): Promise<number> {
  return secondsOf(async () => {
    const out = mkdtempSync(join(folder, "out-"));
    const { runs, done, failed } = await new Sweep(experiment, { out, executor }).run();
    if (done < runs || failed > 0) throw new UserError(`Only ${done - failed} of the ${runs} runs ended well.`);
  });
}

export function formatTank({ agentStepsPerSecond, floor, share, target }: TankResult): string {
  return (
    `One warm worker does ${agentStepsPerSecond.toFixed(0)} fish-steps/s in the default tank, ${share.toFixed(2)} of ` +
    `the floor's ${floor.toFixed(0)} ${againstTarget(share, "at least", target)}.`
  );
}

export function formatSweep({ bareRunsPerSecond, cases, tank }: SweepTable): string {
  const rates = table([
    ["", "runs/s", "× bare loop", "target", ""],
    ["bare loop", bareRunsPerSecond.toFixed(1), "1.00", "", ""],
    ...cases.map(({ name, runsPerSecond, ratio, target }) => [
      name,
      runsPerSecond.toFixed(1),
      ratio.toFixed(2),
      `${target}`,
      verdict(ratio >= target),
    ]),
  ]);
  return `${rates}\n${formatTank(tank)}`;
}
