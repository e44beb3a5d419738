import { quantile } from "d3-array";
import type { MeasureSamples, TrackMeasure } from "./names.js";

/** How one distribution becomes a few numbers: the means of its values between quantiles. It is plain JSON. */
export interface SummaryRule {
  readonly measure: TrackMeasure;
  readonly cuts: readonly number[];
  /** With it, the logarithm of the value plus this is averaged, so that a long tail counts no more than the rest. */
  readonly offset?: number;
  /** The recording's own spread, which makes measures comparable. */
  readonly spread: number;
}

/** The extremes are left out, since those of a recording are mostly the tracker's mistakes. */
const FINE = [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98];
const COARSE = [0.02, 0.5, 0.95];
const FEWEST_VALUES = 20;
const LEAST_SPREAD = 0.2;

/** `top` is the greatest value of a measure that has one. */
const SUMMARIZED: readonly { measure: TrackMeasure; cuts: number[]; top?: number; animals?: number }[] = [
  { measure: "speed", cuts: FINE },
  { measure: "acceleration", cuts: FINE },
  { measure: "turningRate", cuts: FINE },
  { measure: "wallDistance", cuts: FINE },
  { measure: "nearestNeighbourDistance", cuts: FINE },
  { measure: "polarization", cuts: FINE, top: 1 },
  // For a pair, these say the same as the two above.
  { measure: "relativeHeading", cuts: COARSE, top: 180, animals: 3 },
  { measure: "meanDistance", cuts: COARSE, animals: 3 },
  { measure: "milling", cuts: COARSE, top: 1, animals: 3 },
  { measure: "boutDuration", cuts: COARSE },
  { measure: "pauseDuration", cuts: COARSE },
];

/** A rule for each measure of which a recording of so many animals has enough values. They must be sorted. */
export function summaryRules(sorted: MeasureSamples, count: number): SummaryRule[] {
  return SUMMARIZED.flatMap(({ measure, cuts, top, animals = 1 }): SummaryRule[] => {
    const values = sorted[measure];
    if (values.length < FEWEST_VALUES || count < animals) return [];
    if (top) return [{ measure, cuts, spread: top / 2 }];
    const [low, high] = [0.1, 0.9].map((share) => quantile(values, share)!);
    const offset = (high || values.at(-1) || 1) / 20;
    // A coarse one has few values to go by, and so counts for less.
    const least = cuts === COARSE ? 2 : LEAST_SPREAD;
    return [{ measure, cuts, offset, spread: Math.max(least, Math.log((high + offset) / (low + offset))) }];
  });
}

/** The samples must be sorted. A measure with no values counts as 0. */
export function summaryOf(sorted: MeasureSamples, rules: readonly SummaryRule[]): number[] {
  return rules.flatMap(({ measure, cuts, offset, spread }) => {
    const values = sorted[measure].length > 0 ? sorted[measure] : [0];
    return cuts.slice(1).map((cut, index) => {
      const [from, to] = [cuts[index] * values.length, cut * values.length];
      let sum = 0;
      for (let at = Math.floor(from); at < to; at++)
        sum += (Math.min(to, at + 1) - Math.max(from, at)) * (offset ? Math.log(values[at] + offset) : values[at]);
      return sum / (to - from) / spread;
    });
  });
}

export function sortedSamples(
  samples: MeasureSamples,
  measures = Object.keys(samples) as TrackMeasure[],
): MeasureSamples {
  for (const measure of measures) samples[measure].sort();
  return samples;
}

/** A fit holds back every fourth block of time, from the second on, so that both parts span the whole recording. */
export const isHeldBack = (time: number, block: number): boolean => Math.floor(time / block + 1e-9) % 4 === 1;
