import { Moments } from "../../system/moments.js";
import { critical, estimateOf, meanOf } from "./describe.js";

/** A measure at one point of a design: the mean of its runs. Points with the same setting are one object. */
export interface DesignValue {
  readonly mean: number;
  /** The variance that chance gives this mean, or 0 if it is not known. */
  readonly noise: number;
}

export type SobolIndices = Record<"first" | "total" | `${"first" | "total"}${"Low" | "High"}`, number>;
export type MorrisIndices = Record<"muStar" | "muStarLow" | "muStarHigh" | "mu" | "muLow" | "muHigh" | "sigma", number>;

const sharedNoise = (a: DesignValue, b: DesignValue): number => (a === b ? a.noise : 0);

/**
 * Saltelli's (2010) first-order index and Jansen's total one, less what the runs' noise adds to each. A sample is
 * A, B and each mixed point. Both indices are ratios of means over the samples, with intervals by the delta method.
 */
export function sobolIndices(
  samples: readonly (readonly DesignValue[])[],
  parameter: number,
  confidence: number,
): SobolIndices {
  const centre = meanOf(samples.flatMap(([a, b]) => [a.mean, b.mean]));
  const spreads = samples.map(([a, b]) => ((a.mean - centre) ** 2 + (b.mean - centre) ** 2 - a.noise - b.noise) / 2);
  const variance = meanOf(spreads);
  const shareOf = (term: (a: DesignValue, b: DesignValue, mixed: DesignValue) => number): number[] => {
    const terms = samples.map((sample) => term(sample[0], sample[1], sample[2 + parameter]));
    const share = variance > 0 ? meanOf(terms) / variance : NaN;
    const residuals = Moments.of(terms.map((each, at) => each - share * spreads[at]));
    const margin = (critical(confidence, terms.length - 1) * Math.sqrt(residuals.variance / terms.length)) / variance;
    return [share, share - margin, share + margin];
  };
  const [first, firstLow, firstHigh] = shareOf(
    (a, b, mixed) => (b.mean - centre) * (mixed.mean - a.mean) - sharedNoise(b, mixed) + sharedNoise(b, a),
  );
  const [total, totalLow, totalHigh] = shareOf(
    (a, _, mixed) => ((a.mean - mixed.mean) ** 2 - a.noise - mixed.noise) / 2 + sharedNoise(a, mixed),
  );
  return { first, total, firstLow, firstHigh, totalLow, totalHigh };
}

/** Of one parameter's elementary effects: the mean size (Campolongo's mu*), the mean, and the standard deviation. */
export function morrisIndices(effects: readonly number[], confidence: number): MorrisIndices {
  const [size, signed] = [effects.map(Math.abs), effects].map((each) => estimateOf(Moments.of(each), confidence));
  const intervals = { muStarLow: size.low, muStarHigh: size.high, muLow: signed.low, muHigh: signed.high };
  return { muStar: size.mean, mu: signed.mean, sigma: signed.sd, ...intervals };
}
