import fCdf from "@stdlib/stats-base-dists-f-cdf";
import { NormalEquations, widthOf, type Predictor, type ModelTerm } from "./least-squares.js";

/** Bounds on a model, so that it is fitted in about a second. */
export const MAX_COLUMNS = 700;
const MAX_INTERACTIONS = 60;
const MAX_WORK = 2e9;
const MAX_ORDER = 3;

export const RESIDUAL = "(residual)";

export interface Effect {
  /** The predictors' names. */
  readonly term: readonly string[];
  readonly df: number;
  readonly sumOfSquares: number;
  readonly f: number;
  readonly p: number;
  /** The term's share of the total sum of squares, and of its own plus the residual one. */
  readonly etaSquared: number;
  readonly partialEtaSquared: number;
}

/** The chance of a greater F. Taking the lower tail from 1 would lose small values. */
export const upperF = (f: number, df: number, residualDf: number): number => (f > 0 ? fCdf(1 / f, residualDf, df) : 1);

/**
 * Type II sums of squares: each term is tested after all others that do not contain it. The model has every interaction
 * up to the highest order that is small enough and leaves a residual. A block has no interactions. The last row is the
 * residual's, and there are no rows if no model leaves one.
 */
export function anova(y: ArrayLike<number>, predictors: readonly Predictor[], block?: Predictor): Effect[] {
  for (const terms of models(predictors, block).reverse()) {
    const equations = new NormalEquations(y, terms);
    const full = equations.fit(terms);
    const residual = { df: equations.response.n - full.columns.length, sumOfSquares: full.residual };
    if (residual.df < 1) continue;
    const effects = terms.map((term): Effect => {
      const others = terms.filter((other) => !term.every((predictor) => other.includes(predictor)));
      const { columns, effects } = equations.fit([...others, term]);
      const own = new Set(equations.columnsOf(term));
      const added = effects.filter((_, index) => own.has(columns[index]));
      const [df, sumOfSquares] = [added.length, added.reduce((sum, effect) => sum + effect ** 2, 0)];
      const testable = df > 0 && full.residual > 0;
      const f = testable ? sumOfSquares / df / (full.residual / residual.df) : NaN;
      return {
        term: term.map(({ name }) => name),
        df,
        sumOfSquares,
        f,
        p: testable ? upperF(f, df, residual.df) : NaN,
        etaSquared: df > 0 ? sumOfSquares / equations.total : NaN,
        partialEtaSquared: testable ? sumOfSquares / (sumOfSquares + full.residual) : NaN,
      };
    });
    const shares = { etaSquared: full.residual / equations.total, partialEtaSquared: NaN };
    return [...effects, { term: [RESIDUAL], ...residual, f: NaN, p: NaN, ...shares }];
  }
  return [];
}

/** The models that are within bounds: main effects, then with each further order of interaction. */
function models(predictors: readonly Predictor[], block?: Predictor): ModelTerm[][] {
  const found: ModelTerm[][] = [];
  let newest: ModelTerm[] = predictors.map((predictor) => [predictor]);
  let terms: ModelTerm[] = [...(block ? [[block]] : []), ...newest];
  for (let order = 1; order <= MAX_ORDER && newest.length > 0; order++) {
    const width = terms.reduce((sum, term) => sum + widthOf(term), 1);
    const interactions = terms.filter((term) => term.length > 1).length;
    const costly = order > 1 && (interactions > MAX_INTERACTIONS || terms.length * width ** 3 > MAX_WORK);
    if (width > MAX_COLUMNS || costly) break;
    found.push(terms);
    newest = newest.flatMap((term) => predictors.slice(predictors.indexOf(term.at(-1)!) + 1).map((p) => [...term, p]));
    terms = [...terms, ...newest];
  }
  return found;
}
