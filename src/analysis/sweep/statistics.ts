import { Moments } from "../../system/moments.js";
import { anova, type Effect } from "../stats/anova.js";
import { adjust } from "../stats/correction.js";
import { estimateOf, quantile, sortedValues, type Estimate } from "../stats/describe.js";
import type { Predictor } from "../stats/least-squares.js";
import { INTERCEPT, regress, type Coefficient, type Regression } from "../stats/regression.js";
import { compare, type Comparison } from "./comparisons.js";
import type { Design, RunFactor } from "./design.js";
import { groupingsOf } from "./groups.js";
import { valuesOf, type RunMeasure } from "./runs.js";

export const BLOCK = "(replicate)";
/** A paired design with more replicates than this is fitted without them. */
const MAX_BLOCKS = 200;

type Of = { readonly measure: string };
type Adjusted = { readonly adjustedP: number };

type MeanRow = Of & Estimate & Record<"by" | "group", string> & Record<"missing" | "median" | "min" | "max", number>;

/** Each list is a CSV file. */
export interface StatisticsRows {
  readonly means: readonly MeanRow[];
  readonly comparisons: readonly Comparison[];
  readonly anova: readonly (Of & Omit<Effect, "term"> & Adjusted & { readonly term: string })[];
  readonly regression: readonly (Of & Coefficient & Adjusted)[];
  readonly fits: readonly (Of & Omit<Regression, "coefficients">)[];
}

/** Everything that is worked out for one measure. */
export interface Statistics extends StatisticsRows {
  readonly measure: RunMeasure;
  readonly overall: Moments;
  /** The ANOVA's terms, as the names of their factors. */
  readonly terms: readonly (readonly string[])[];
  /** The factors, from the one that explains most. */
  readonly ranked: readonly RunFactor[];
}

export function statisticsOf(design: Design, measure: RunMeasure): Statistics {
  const { confidence, correction } = design.options;
  const y = valuesOf(design.observations, measure);
  const overall = Moments.of(y);
  const varies = overall.variance > 0 && design.factors.length > 0;
  const of = { measure: measure.name };
  const corrected = <T extends { term: string; p: number }>(rows: readonly T[]): (Of & T & Adjusted)[] => {
    const ps = rows.map(({ term, p }) => (term === BLOCK || term === INTERCEPT ? NaN : p));
    return adjust(ps, correction).map((adjustedP, at) => ({ ...of, ...rows[at], adjustedP }));
  };

  const asLevels = design.factors.map((factor) => predictorOf(design, factor, factor.binned));
  const effects = varies ? anova(y, asLevels, blockOf(design)) : [];
  const asNumbers = design.factors.map((factor) => predictorOf(design, factor, factor.positions !== undefined));
  const fitted = varies ? regress(y, asNumbers, confidence) : undefined;
  const table = corrected(effects.map((effect) => ({ ...effect, term: effect.term.join(" × ") })));
  const weight = ({ name }: RunFactor): number => table.find(({ term }) => term === name)?.sumOfSquares ?? 0;
  return {
    measure,
    overall,
    means: meansOf(design, measure),
    comparisons: varies ? compare(design, measure) : [],
    anova: table,
    regression: corrected(fitted?.coefficients ?? []),
    fits: (fitted ? [fitted] : []).map(({ coefficients, ...fit }) => ({ ...of, ...fit })),
    terms: effects.slice(0, -1).map(({ term }) => term),
    ranked: design.factors.toSorted((a, b) => weight(b) - weight(a)),
  };
}

function meansOf(design: Design, measure: RunMeasure): MeanRow[] {
  return groupingsOf(design).flatMap(({ name: by, groups }) =>
    groups.map(({ label: group, observations }) => {
      const sorted = sortedValues(valuesOf(observations, measure));
      const estimate = estimateOf(Moments.of(sorted), design.options.confidence);
      const [min, median, max] = [0, 0.5, 1].map((share) => quantile(sorted, share));
      const missing = observations.length - sorted.length;
      return { measure: measure.name, by, group, ...estimate, median, min, max, missing };
    }),
  );
}

function predictorOf({ observations }: Design, factor: RunFactor, isNumber: boolean): Predictor {
  const { name, levels, index } = factor;
  if (isNumber) return { name, values: observations.map(({ parameters }) => parameters[index] as number) };
  return { name, levels, values: observations.map(factor.levelOf) };
}

/** Where replicates share their seed across settings, each is a block. */
function blockOf({ paired, observations }: Design): Predictor | undefined {
  const replicates = paired ? [...new Set(observations.map(({ replicate }) => replicate))] : [];
  if (replicates.length < 2 || replicates.length > MAX_BLOCKS) return undefined;
  const values = observations.map(({ replicate }) => replicates.indexOf(replicate));
  return { name: BLOCK, levels: replicates.map(String), values };
}
