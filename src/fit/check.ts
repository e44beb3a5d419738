/** Runs a fitted model, and sets it beside the part of the recording that the fit has not seen. */
import { mean, range } from "d3-array";
import { UserError } from "../diagnostics/diagnostic.js";
import type { ModelPackage, RunOutcome } from "../experiment/job/job.js";
import type { MeasureSamples } from "../tracks/measures/names.js";
import { measureSamples } from "../tracks/measures/samples.js";
import { sortedSamples, summaryOf, type SummaryRule } from "../tracks/measures/summary.js";
import { tankOf, type MeasuredTank } from "../tracks/tank.js";
import type { TrackRecording } from "../tracks/recording.js";
import { evenRecording } from "../tracks/resample.js";
import { pooled, type Observation } from "./observed.js";
import { doRuns, orderOf } from "./runs.js";

export const CHECK_RUNS = 8;
const DISTANCE_CUTS = range(2, 99, 2).map((percent) => percent / 100);

export interface ComparedModel {
  readonly samples: MeasureSamples;
  /** Each run's mean distance from the held-back part. */
  readonly distances: readonly number[];
  readonly recording: TrackRecording;
  readonly tank: MeasuredTank;
}

/** The earth mover's distance: the mean gap between the quantiles of two sorted samples, in the rule's scale. */
export function distanceBetween(a: MeasureSamples, b: MeasureSamples, rule: SummaryRule): number {
  const [first, second] = [a, b].map((samples) => summaryOf(samples, [{ ...rule, cuts: DISTANCE_CUTS }]));
  return mean(first, (value, at) => Math.abs(value - second[at]))!;
}

/** Those that were fitted and that the held-back part has too. */
export const comparedRules = ({ protocol, heldBack }: Observation): SummaryRule[] =>
  protocol.rules.filter(({ measure }) => heldBack[measure].length > 0);

export const meanDistanceOf = (samples: MeasureSamples, real: Observation): number =>
  mean(comparedRules(real), (rule) => distanceBetween(samples, real.heldBack, rule)) ?? NaN;

/** Its seeds are none of the fit's own. */
export async function checkRuns(
  model: ModelPackage,
  values: Readonly<Record<string, number>>,
  seed: number,
  options: Parameters<typeof doRuns>[2],
): Promise<RunOutcome[]> {
  const first = 1e6;
  const outcomes: RunOutcome[] = [];
  const orders = range(CHECK_RUNS).map((at) => orderOf(seed, first + at, values));
  await doRuns(model, orders, options, (outcome) => (outcomes[outcome.run - first] = outcome));
  const failed = outcomes.find(({ status }) => status !== "ok");
  if (failed) throw new UserError(`A run of the fitted model failed. ${failed.error}`);
  return outcomes;
}

export function measureCheck(outcomes: readonly RunOutcome[], real: Observation): ComparedModel {
  const { interval, thresholds } = real.protocol;
  const runs = outcomes.map(({ tracks }) => {
    const recording = evenRecording(tracks!.animals!, interval);
    const tank = tracks!.tank ?? tankOf(recording);
    return { recording, tank, samples: sortedSamples(measureSamples(recording, { ...thresholds, tank })) };
  });
  return {
    ...runs[0],
    samples: pooled(runs.map(({ samples }) => samples)),
    distances: runs.map(({ samples }) => meanDistanceOf(samples, real)),
  };
}
