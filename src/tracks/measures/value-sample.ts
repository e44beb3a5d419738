import { Moments } from "../../system/moments.js";

/** Also keeps the values. Past `capacity` it keeps a random sample of them, the same one each time. */
export class ValueSample extends Moments {
  min = Infinity;
  max = -Infinity;
  #state = 1;
  readonly #kept: number[] = [];

  constructor(readonly capacity: number) {
    super();
  }

  override add(value: number): void {
    if (Number.isNaN(value)) return;
    super.add(value);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    if (this.n <= this.capacity) return void this.#kept.push(value);
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) | 0;
    const place = Math.floor((this.#state / 2 ** 32 + 0.5) * this.n);
    if (place < this.capacity) this.#kept[place] = value;
  }

  /** The kept values, in rising order. */
  sorted(): Float64Array {
    return new Float64Array(this.#kept).sort();
  }
}
