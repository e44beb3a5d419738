import { MAX_COLUMNS, upperF } from "./anova.js";
import { critical, twoSided } from "./describe.js";
import { NormalEquations, widthOf, type Predictor } from "./least-squares.js";

export const INTERCEPT = "(intercept)";

export interface Coefficient {
  readonly term: string;
  /** For a predictor with levels, the one that is compared with the first. */
  readonly level?: string;
  readonly estimate: number;
  readonly standardError: number;
  readonly low: number;
  readonly high: number;
  readonly t: number;
  readonly p: number;
  /** Standard deviations of the response per standard deviation of a number, or per change of level. */
  readonly standardised: number;
}

export interface Regression {
  readonly coefficients: readonly Coefficient[];
  readonly n: number;
  readonly df: number;
  readonly rSquared: number;
  readonly adjustedRSquared: number;
  readonly p: number;
}

/** Ordinary least squares on all predictors at once. One that only repeats earlier ones is left out. */
export function regress(
  y: ArrayLike<number>,
  predictors: readonly Predictor[],
  confidence: number,
): Regression | undefined {
  const terms = predictors.map((predictor) => [predictor]);
  if (terms.reduce((sum, term) => sum + widthOf(term), 1) > MAX_COLUMNS) return undefined;
  const equations = new NormalEquations(y, terms);
  const { columns, factor, effects, residual } = equations.fit(terms);
  const { n, mean } = equations.response;
  const [rank, df] = [columns.length, n - columns.length];
  if (rank < 2) return undefined;

  /** A weighted sum of the fitted columns' coefficients, which undoes their standardising. */
  const combine = (weights: Map<number, number>, shift = 0): Omit<Coefficient, "term" | "standardised"> => {
    const solved: number[] = [];
    factor.forEach((row, i) => {
      const sum = solved.reduce((left, value, k) => left - row[k] * value, weights.get(columns[i]) ?? 0);
      solved.push(sum / row[i]);
    });
    const estimate = solved.reduce((sum, value, i) => sum + value * effects[i], shift);
    const spread = solved.reduce((sum, value) => sum + value ** 2, 0);
    const standardError = df > 0 && residual > 0 ? Math.sqrt((residual / df) * spread) : NaN;
    const [t, margin] = [estimate / standardError, critical(confidence, df) * standardError];
    return { estimate, standardError, low: estimate - margin, high: estimate + margin, t, p: twoSided(t, df) };
  };

  const origin = new Map([[0, 1]]);
  const slopes = terms.flatMap((term) =>
    equations.columnsOf(term).flatMap((column, index): Coefficient[] => {
      if (!columns.includes(column)) return [];
      const [{ name, levels }] = term;
      const { mean: centre = 0, sd = 1 } = equations.scales.get(term[0]) ?? {};
      origin.set(column, -centre / sd);
      const slope = combine(new Map([[column, 1 / sd]]));
      const standardised = (slope.estimate * sd) / equations.response.sd;
      return [{ term: name, level: levels?.[index + 1], ...slope, standardised }];
    }),
  );
  const rSquared = 1 - residual / equations.total;
  const f = (equations.total - residual) / (rank - 1) / (residual / df);
  return {
    coefficients: [{ term: INTERCEPT, level: undefined, ...combine(origin, mean), standardised: NaN }, ...slopes],
    n,
    df,
    rSquared,
    adjustedRSquared: df > 0 ? 1 - ((1 - rSquared) * (n - 1)) / df : NaN,
    p: df > 0 && residual > 0 ? upperF(f, rank - 1, df) : NaN,
  };
}
