import { BODY, type Bodies, type Finder } from "./bodies.js";

const MOST_BANDS = 64;

/**
 * The finder for small crowds, however dense. Each axis is cut into bands, and each cut has a bit for every body below
 * it. A box is then a few bit operations per 32 bodies, and the bits come in index order with no sorting.
 */
export class Bands implements Finder {
  found = new Int32Array(0);

  #bands = 0;
  #words = 0;
  #below = new Int32Array(0);
  #box = new Int32Array(0);
  #bodies!: Bodies;
  readonly #origin = new Float64Array(3);
  readonly #scale = new Float64Array(3);

  build(bodies: Bodies): void {
    const { values, count, dimensions } = (this.#bodies = bodies);
    const bands = (this.#bands = Math.min(MOST_BANDS, count + 1));
    const words = (this.#words = Math.ceil(count / 32));
    if (this.found.length !== count) {
      this.found = new Int32Array(count);
      this.#box = new Int32Array(words);
      this.#below = new Int32Array(3 * (bands + 1) * words);
    }
    const below = this.#below.fill(0);
    for (let axis = 0; axis < dimensions; axis++) {
      this.#measure(axis);
      const first = (axis * (bands + 1) + 1) * words;
      for (let i = 0; i < count; i++)
        below[first + this.#band(axis, values[BODY * i + axis]) * words + (i >> 5)] |= 1 << i;
      for (let at = first; at < first + bands * words; at++) below[at] |= below[at - words];
    }
  }

  search(place: Float64Array, radius: number): number {
    const { dimensions, period } = this.#bodies;
    const { found } = this;
    const words = this.#words;
    const below = this.#below;
    const box = this.#box;
    for (let axis = 0; axis < dimensions; axis++) {
      const low = place[axis] - radius;
      const high = place[axis] + radius;
      const size = period[axis];
      const wraps = size < Infinity && (low < 0 || high >= size);
      const start = this.#band(axis, wraps && low < 0 ? low + size : low);
      const end = this.#band(axis, wraps && high >= size ? high - size : high) + 1;
      // A stretch that wraps round is all but the gap between its ends.
      const noGap = wraps && (2 * radius >= size || end >= start);
      const cuts = axis * (this.#bands + 1);
      const from = (cuts + start) * words;
      const to = noGap ? from : (cuts + end) * words;
      const flip = (wraps ? cuts + this.#bands : cuts) * words;
      const first = axis === 0 ? -1 : 0;
      for (let w = 0; w < words; w++) box[w] = (box[w] | first) & (below[from + w] ^ below[to + w] ^ below[flip + w]);
    }
    let total = 0;
    for (let w = 0; w < words; w++) {
      for (let bits = box[w]; bits !== 0; bits &= (bits - 1) | 0)
        found[total++] = 32 * w + 31 - Math.clz32(bits & (~bits + 1));
    }
    return total;
  }

  /** Spreads the bands of an axis over the period, or else over the bodies. */
  #measure(axis: number): void {
    const { values, period } = this.#bodies;
    let least = Infinity;
    let most = -Infinity;
    for (let at = axis; at < values.length; at += BODY) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    if (period[axis] < Infinity) [least, most] = [0, period[axis]];
    const scale = this.#bands / (most - least);
    const usable = scale > 0 && scale < Infinity;
    this.#origin[axis] = usable ? least : 0;
    this.#scale[axis] = usable ? scale : 1;
  }

  #band(axis: number, coordinate: number): number {
    const band = (coordinate - this.#origin[axis]) * this.#scale[axis];
    return band >= this.#bands ? this.#bands - 1 : band > 0 ? band | 0 : 0;
  }
}
