import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { compareLogs } from "../launcher/run-folder/compare-logs.js";
import { TemporaryFolder } from "../system/folders.js";
import { shortPath } from "../system/short-path.js";
import type { Experiment } from "./file/read.js";
import { LOGS_FOLDER } from "./folder-format.js";
import type { RunOutcome } from "./job/job.js";
import { Pool } from "./job/pool.js";
import { compareOutcomes, compareTables, type RunDifference } from "./results/compare-tables.js";
import { outcomesIn } from "./results/journal.js";
import { openExperiment, type ReopenOptions } from "./stored.js";

export interface ExperimentVerdict {
  readonly ok: boolean;
  readonly identical: boolean;
  /** Whether the folder had its own copy of the model. */
  readonly checked: boolean;
  /** The numbers of the runs that were done again. */
  readonly runs: readonly number[];
  readonly difference: RunDifference | null;
}

/** Does `count` of a folder's runs again, and compares their measures, series, deaths and logs. It writes nothing there. */
export async function verifyExperiment(
  folder: string,
  count: number,
  options: ReopenOptions,
): Promise<ExperimentVerdict> {
  const experiment = await openExperiment(folder, options);
  const scratch = new TemporaryFolder("fusim-verify-");
  const pool = new Pool(availableParallelism());
  try {
    const { model, space } = experiment;
    const sample = sampleOf(experiment, folder, count);
    const repeats = new Map<number, RunOutcome>();
    const work = { folder: scratch.path, onOutcome: (outcome: RunOutcome) => void repeats.set(outcome.run, outcome) };
    await Promise.all(sample.map(({ run }) => pool.run({ model, runs: [space.orderOf(run)] }, work)));

    const differenceOf = (stored: RunOutcome): RunDifference | undefined => {
      const { run, status, error } = repeats.get(stored.run)!;
      if (status !== "ok")
        throw new UserError(`Run ${run} of ${shortPath(folder)} fails when it is repeated. ${error}`);
      const { label } = space.orderOf(run);
      const [old, fresh] = [join(folder, LOGS_FOLDER, label), join(scratch.path, label)];
      const logs =
        model.protocol.logs && existsSync(old) ? readdirSync(fresh).filter((name) => name.endsWith(".csv")) : [];
      const inLogs = compareLogs(old, fresh, logs);
      if (inLogs) return { ...inLogs, run, message: `Run ${run} differs in its logs: ${inLogs.message}` };
      return compareOutcomes(experiment, stored, repeats.get(run)!);
    };
    const difference = sample.map(differenceOf).find(Boolean) ?? compareTables(experiment, folder, sample) ?? null;
    const runs = sample.map(({ run }) => run);
    return { ok: !difference, identical: !difference, checked: Boolean(experiment.restored), runs, difference };
  } finally {
    await pool.close();
    scratch.remove();
    experiment.close();
  }
}

/** The first and the last run that ended well, and others from all over the experiment. */
function sampleOf({ space }: Experiment, folder: string, count: number): RunOutcome[] {
  const ended = new Set<number>();
  for (const { run, status } of outcomesIn(folder, space)) if (status === "ok") ended.add(run);
  const runs = Float64Array.from(ended).sort();
  if (runs.length === 0)
    throw new UserError(`${shortPath(folder)} has no run that ended well, so none can be repeated.`);
  // Even steps could meet the same setting each time, and steps of the golden ratio do not.
  const chosen = new Set(count >= runs.length ? runs : [runs[0], runs.at(-1)!].slice(0, count));
  for (let n = 1; chosen.size < Math.min(count, runs.length); n++)
    chosen.add(runs[Math.floor((((n * (Math.sqrt(5) - 1)) / 2) % 1) * runs.length)]);
  const sample: RunOutcome[] = [];
  for (const outcome of outcomesIn(folder, space))
    if (outcome.status === "ok" && chosen.delete(outcome.run)) sample.push(outcome);
  return sample.sort((a, b) => a.run - b.run);
}
