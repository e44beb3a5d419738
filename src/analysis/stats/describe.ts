import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { quantileSorted } from "d3-array";
import { Moments } from "../../system/moments.js";

/** A mean with Student's interval. Whatever too few values leave undefined is NaN. */
export interface Estimate {
  readonly n: number;
  readonly mean: number;
  readonly sd: number;
  readonly low: number;
  readonly high: number;
}

export const meanOf = (values: Iterable<number>): number => Moments.of(values).mean;

export function estimateOf({ n, mean, variance, sd }: Moments, confidence: number): Estimate {
  const margin = critical(confidence, n - 1) * Math.sqrt(variance / n);
  return { n, mean, sd, low: mean - margin, high: mean + margin };
}

/** Thousands of groups share a few sizes, and the quantile is found by iteration. */
let last = { confidence: NaN, df: NaN, value: NaN };

/** How many standard errors an interval reaches to each side. */
export function critical(confidence: number, df: number): number {
  if (!(df > 0)) return NaN;
  if (last.confidence !== confidence || last.df !== df)
    last = { confidence, df, value: tQuantile((1 + confidence) / 2, df) };
  return last.value;
}

export const twoSided = (t: number, df: number): number => 2 * tCdf(-Math.abs(t), df);

/** R's default, type 7. */
export const quantile = (sorted: ArrayLike<number>, share: number): number =>
  quantileSorted(sorted as number[], share) ?? NaN;

/** The values that are not missing, in rising order. */
export const sortedValues = (values: ArrayLike<number>): Float64Array =>
  Float64Array.from(values)
    .filter((value) => !Number.isNaN(value))
    .sort();

/** The least and greatest finite value. Spreading into `Math.min` would overflow the stack. */
export function extent(values: Iterable<number>): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return [least, most];
}
