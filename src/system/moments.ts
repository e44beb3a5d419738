/** Welford's running mean and variance, which are exact for a constant and stay accurate far from zero. */
export class Moments {
  n = 0;
  #mean = 0;
  #squares = 0;

  static of(values: Iterable<number>): Moments {
    const moments = new Moments();
    for (const value of values) moments.add(value);
    return moments;
  }

  /** Skips NaN, which is a missing value. */
  add(value: number): void {
    if (Number.isNaN(value)) return;
    const step = value - this.#mean;
    this.#mean += step / ++this.n;
    this.#squares += step * (value - this.#mean);
  }

  get mean(): number {
    return this.n > 0 ? this.#mean : NaN;
  }

  get variance(): number {
    return this.n > 1 ? this.#squares / (this.n - 1) : NaN;
  }

  get sd(): number {
    return Math.sqrt(this.variance);
  }
}
