import { Random } from "../agents/random.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { Executor, ModelPackage, RunOrder, RunOutcome } from "../experiment/job/job.js";
import { keepBusy } from "../experiment/job/dispatch.js";

const MAX_JOB_RUNS = 10;

export function orderOf(seed: number, run: number, values: Readonly<Record<string, unknown>>): RunOrder {
  const set = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
  const own = new Random(seed, `fit run ${run}`).integer(0, 2 ** 48 - 1);
  return { run, label: `replicate=${run}`, seed: own, set, replace: [] };
}

export const summaryIn = ({ tracks, measures = "" }: RunOutcome): readonly number[] =>
  tracks?.summary ?? measures.split(",").map((cell) => Number(cell || NaN));

/** Has the runs done, and reports each outcome once, in any order. Throws if `signal` stops it. */
export async function doRuns(
  model: ModelPackage,
  orders: readonly RunOrder[],
  { executor, signal: outer }: { readonly executor: Executor; readonly signal?: AbortSignal },
  hear: (outcome: RunOutcome) => void,
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(outer ? [outer] : [])]);

  const awaited = new Set(orders.map(({ run }) => run));
  const onOutcome = (outcome: RunOutcome): void => void (awaited.delete(outcome.run) && hear(outcome));
  const left = [...orders];
  await keepBusy(executor, signal, () => {
    if (left.length === 0) return undefined;
    const runs = left.splice(0, Math.min(MAX_JOB_RUNS, Math.ceil(left.length / (4 * executor.capacity))));
    return executor.run({ model, runs }, { signal, onOutcome }).catch((error: unknown) => failure.abort(error));
  });
  failure.signal.throwIfAborted();
  if (awaited.size > 0) throw new UserError("The fit was stopped. The same command goes on from there.");
}
