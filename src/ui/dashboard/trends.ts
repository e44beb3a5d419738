import { ChartHistory } from "../viewer/chart-history.js";
import type { Viewer } from "../viewer/viewer.js";

export interface Trend {
  readonly name: string;
  readonly unit: string;
  /** Oldest first. A gap is NaN. */
  readonly samples: readonly number[];
  readonly latest: number;
}

const SAMPLE_MILLISECONDS = 250;

/** The recent past of the view's charts. It moves on only while the run does. */
export class Trends {
  #sampled = { at: -Infinity, step: 0, count: 0 };
  readonly #charts: ChartHistory[];

  constructor(viewer: Viewer) {
    this.#charts = viewer.view.charts.map((source) => new ChartHistory(viewer, source));
  }

  get all(): Trend[] {
    return this.#charts.map(({ name, unit, owner, history: [counts, values] }) => {
      const hasNamesake = owner && this.#charts.some((other) => other.name === name && other.owner !== owner);
      // Step 0 gets no sample: a statistic may not have been worked out yet, and its zero would set the scale.
      const samples = values.slice(counts[0] === 0 ? 1 : 0).map((value) => value ?? NaN);
      return { name: hasNamesake ? `${owner}.${name}` : name, unit, samples, latest: values.at(-1) ?? NaN };
    });
  }

  sample(step: number): void {
    const [last, at] = [this.#sampled, performance.now()];
    if (step !== last.step && at >= last.at + SAMPLE_MILLISECONDS) this.#sampled = { at, step, count: last.count + 1 };
    for (const chart of this.#charts) chart.sample(this.#sampled.count);
  }
}
