import { Moments } from "../../system/moments.js";

/** A column is collinear with the earlier ones if they leave less than this share of its sum of squares. */
const ALIASED = 1e-10;
/** A residual below this share of the total is rounding error. */
const ROUNDING = 1e-11;

/** Numbers, or with `levels` the index of each row's level. Level 0 is the reference. */
export interface Predictor {
  readonly name: string;
  readonly values: ArrayLike<number>;
  readonly levels?: readonly string[];
}

/** A main effect, or the interaction of several predictors. */
export type ModelTerm = readonly Predictor[];

export const widthOf = (term: ModelTerm): number =>
  term.reduce((width, { levels }) => width * (levels ? levels.length - 1 : 1), 1);

/** Cholesky's factor of the chosen columns, less those that repeat earlier ones. */
export interface Fit {
  readonly columns: readonly number[];
  readonly factor: readonly Float64Array[];
  /** The square of each is the sum of squares that its column adds to the columns before it. */
  readonly effects: readonly number[];
  readonly residual: number;
}

/**
 * The cross products of a linear model with an intercept in column 0. A row fills at most one column of each term, so
 * one pass builds them quickly, and any part of the model is then fitted without the rows.
 */
export class NormalEquations {
  readonly response = new Moments();
  /** Numeric predictors are standardised, which keeps the equations well conditioned. */
  readonly scales = new Map<Predictor, { mean: number; sd: number }>();
  readonly #starts = new Map<ModelTerm, number>();
  readonly #gram: Float64Array[];
  readonly #products: Float64Array;

  constructor(y: ArrayLike<number>, terms: readonly ModelTerm[]) {
    const rows = Array.from(y, (_, row) => row).filter((row) => !Number.isNaN(y[row]));
    for (const row of rows) this.response.add(y[row]);
    for (const predictor of new Set(terms.flat().filter(({ levels }) => !levels))) {
      const { mean, sd } = Moments.of(rows.map((row) => predictor.values[row]));
      this.scales.set(predictor, { mean, sd: sd || 1 });
    }
    let width = 1;
    for (const term of terms) {
      this.#starts.set(term, width);
      width += widthOf(term);
    }
    this.#gram = Array.from({ length: width }, (_, column) => new Float64Array(column + 1));
    this.#products = new Float64Array(width);
    this.#accumulate(y, rows, terms);
  }

  get total(): number {
    return this.response.variance * (this.response.n - 1);
  }

  columnsOf(term: ModelTerm): number[] {
    return Array.from({ length: widthOf(term) }, (_, offset) => this.#starts.get(term)! + offset);
  }

  fit(terms: readonly ModelTerm[]): Fit {
    const [columns, factor, effects]: [number[], Float64Array[], number[]] = [[], [], []];
    for (const column of [0, ...terms.flatMap((term) => this.columnsOf(term))]) {
      const rank = columns.length;
      const row = new Float64Array(rank + 1);
      const square = this.#gram[column][column];
      let [left, product] = [square, this.#products[column]];
      for (let j = 0; j < rank; j++) {
        const earlier = factor[j];
        let sum = this.#gram[Math.max(column, columns[j])][Math.min(column, columns[j])];
        for (let k = 0; k < j; k++) sum -= row[k] * earlier[k];
        row[j] = sum / earlier[j];
        left -= row[j] ** 2;
        product -= row[j] * effects[j];
      }
      if (!(left > ALIASED * square)) continue;
      row[rank] = Math.sqrt(left);
      columns.push(column);
      factor.push(row);
      effects.push(product / row[rank]);
    }
    const residual = effects.reduce((left, effect) => left - effect ** 2, this.total);
    return { columns, factor, effects, residual: residual > ROUNDING * this.total ? residual : 0 };
  }

  #accumulate(y: ArrayLike<number>, rows: readonly number[], terms: readonly ModelTerm[]): void {
    const [columns, cells] = [new Int32Array(terms.length + 1), new Float64Array(terms.length + 1).fill(1)];
    const plans = terms.map((term) => ({
      start: this.#starts.get(term)!,
      parts: term.map((each) => ({ values: each.values, width: widthOf([each]), scale: this.scales.get(each) })),
    }));
    const { mean } = this.response;
    for (const row of rows) {
      let filled = 1;
      for (const { start, parts } of plans) {
        let offset = 0;
        let cell = 1;
        for (const { values, width, scale } of parts) {
          if (scale) cell *= (values[row] - scale.mean) / scale.sd;
          else if (values[row] === 0) cell = 0;
          else offset = offset * width + values[row] - 1;
        }
        if (cell === 0) continue;
        columns[filled] = start + offset;
        cells[filled++] = cell;
      }
      for (let i = 0; i < filled; i++) {
        const line = this.#gram[columns[i]];
        for (let j = 0; j <= i; j++) line[columns[j]] += cells[i] * cells[j];
        this.#products[columns[i]] += cells[i] * (y[row] - mean);
      }
    }
  }
}
