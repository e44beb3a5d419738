import { basename, resolve } from "node:path";
import { deviation, mean, variance } from "d3-array";
import { sentences } from "../analysis/report.js";
import { counted } from "../diagnostics/print.js";
import type { RunOutcome } from "../experiment/job/job.js";
import type { TrackMeasure } from "../tracks/measures/names.js";
import { CHECK_RUNS, comparedRules, distanceBetween, meanDistanceOf, type ComparedModel } from "./check.js";
import type { FitPosterior } from "./generations.js";
import { lacksScale, type Observation } from "./observed.js";
import type { ParameterEstimate } from "./parameters.js";
import type { FitPlan } from "./plan.js";
import type { FitRequest } from "./request.js";
import { summaryIn } from "./runs.js";

/** A measure's distances: of the model from each part of the recording, and of those parts from each other. */
export interface MeasureDistances {
  readonly measure: TrackMeasure;
  readonly fitted: number;
  readonly heldBack: number;
  readonly real: number;
  /** Of the compared model from the held-back part. */
  readonly other?: number;
}

export interface TargetReached {
  readonly measure: string;
  readonly unit?: string;
  readonly target: number;
  /** Over runs of the fitted model. */
  readonly mean: number;
  readonly sd: number;
}

/** What `fit.json` holds. */
export interface FitResult {
  readonly format: number;
  readonly parameters: Readonly<Record<string, ParameterEstimate>>;
  /** The mean over the measures, from the held-back part. With targets, the root mean square of the scaled misses. */
  readonly distance: number;
  readonly realDistance?: number;
  readonly measures?: readonly MeasureDistances[];
  readonly targets?: readonly TargetReached[];
  readonly comparison?: {
    readonly with: string;
    readonly distance: number;
    readonly closer: "this" | "other" | "neither";
  };
  /** The other keys that the fitted scenario sets. */
  readonly set: Readonly<Record<string, string>>;
  readonly runs: number;
  readonly failed: number;
  readonly generations: number;
  readonly seed: number;
  readonly notes: readonly string[];
}

export function likenessOf(
  [own, other]: readonly (ComparedModel | undefined)[],
  real: Observation,
  { compare }: FitRequest,
): Pick<FitResult, "distance" | "realDistance" | "measures" | "comparison"> {
  const { fitted, heldBack } = real;
  const { samples, distances } = own!;
  const measures = comparedRules(real).map((rule) => ({
    measure: rule.measure,
    fitted: distanceBetween(samples, fitted, rule),
    heldBack: distanceBetween(samples, heldBack, rule),
    real: distanceBetween(fitted, heldBack, rule),
    other: other && distanceBetween(other.samples, heldBack, rule),
  }));
  const likeness = { distance: meanDistanceOf(samples, real), realDistance: meanDistanceOf(fitted, real), measures };
  if (!other) return likeness;
  const distance = meanDistanceOf(other.samples, real);
  const error = Math.sqrt((variance(distances)! + variance(other.distances)!) / CHECK_RUNS);
  const closer =
    Math.abs(distance - likeness.distance) <= 2 * error ? "neither" : distance > likeness.distance ? "this" : "other";
  return { ...likeness, comparison: { with: basename(resolve(compare!)), distance, closer } };
}

export function missesOf(
  outcomes: readonly RunOutcome[],
  plan: FitPlan,
  { scales }: FitPosterior,
): Pick<FitResult, "distance" | "targets"> {
  const targets = plan.targets.map(({ name, unit, value }, at) => {
    const values = outcomes.map((outcome) => summaryIn(outcome)[at]);
    return { measure: name, unit, target: value, mean: mean(values) ?? NaN, sd: deviation(values) ?? NaN };
  });
  return {
    distance: Math.sqrt(mean(targets, (each, at) => ((each.mean - each.target) / scales[at]) ** 2) ?? NaN),
    targets,
  };
}

export function notesOn(
  estimates: FitResult["parameters"],
  { hasMisfit, isRough }: FitPosterior,
  { real }: FitPlan,
  failures: readonly string[],
): string[] {
  const all = Object.entries(estimates);
  const unsettled = all.filter(([, { settled }]) => !settled).map(([key]) => key);
  return sentences(
    real?.trials.some(lacksScale) &&
      "The recording has no scale, so every cm here is one of its own units, such as a pixel. --scale gives one.",
    !isRough && unsettled.length > 0 && `The data does not settle ${unsettled.join(", ")}: most of the range fits.`,
    ...all.map(
      ([key, { atEdge }]) => atEdge && `${key} sits at the ${atEdge} edge of its range. Its best value may lie beyond.`,
    ),
    hasMisfit &&
      (real
        ? "No parameters reproduce all of the recording within chance. The intervals were widened for that, and are those of the nearest model."
        : "No parameters reach all targets within their tolerance and chance. The estimate is the nearest."),
    isRough &&
      "There were too few runs for so many parameters, so the estimate is just the nearest run, and the intervals cannot be trusted. Raise --runs.",
    real?.isShortened &&
      "The runs were shorter than the fitted part, so the intervals are wider than they need be. --length sets that.",
    failures.length > 0 && `${counted(failures.length, "run")} failed, and counted for nothing. ${failures[0]}`,
  );
}
