import { BODY, type Bodies, type Finder } from "./bodies.js";

const MOST_BANDS = 64;

/**
 * The finder for small crowds, however dense. Each axis is cut into bands, and each cut has a bit for every body below
 * it. A box is then a few bit operations per 32 bodies, and the bits come in index order with no sorting.
 */
export class Bands implements Finder {
  values = new Float64Array(0);
  found = new Int32Array(0);

  #bands = 0;
  #words = 0;
  #below = new Int32Array(0);
  /** For each axis, where its two cuts start in `below`, and the bits to flip. */
  readonly #box = new Int32Array(9);
  #bodies!: Bodies;
  readonly #origin = new Float64Array(3);
  readonly #scale = new Float64Array(3);

  build(bodies: Bodies): void {
    const { values, count, dimensions } = (this.#bodies = bodies);
    this.values = values;
    const bands = (this.#bands = Math.min(MOST_BANDS, count + 1));
    const words = (this.#words = Math.ceil(count / 32));
    if (this.found.length !== 32 * words) {
      this.found = new Int32Array(32 * words);
      this.#below = new Int32Array(3 * (MOST_BANDS + 1) * words);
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

  startOf(index: number): number {
    return BODY * index;
  }

  search(place: Float64Array, radius: number): number {
    const { dimensions, count } = this.#bodies;
    const { found } = this;
    const below = this.#below;
    const box = this.#box;
    for (let axis = 0; axis < dimensions; axis++) this.#cut(axis, place[axis] - radius, place[axis] + radius);

    const left = box[0];
    const right = box[1];
    const flipX = box[2];
    const bottom = box[3];
    const top = box[4];
    const flipY = box[5];
    const stride = BODY;
    let total = 0;
    for (let w = 0, words = this.#words; w < words; w++) {
      let bits = (below[left + w] ^ below[right + w] ^ flipX) & (below[bottom + w] ^ below[top + w] ^ flipY);
      if (dimensions === 3) bits &= below[box[6] + w] ^ below[box[7] + w] ^ box[8];
      while (bits !== 0) {
        const lowest = bits & (~bits + 1);
        found[total++] = Math.imul(stride, (w << 5) | (31 ^ Math.clz32(lowest)));
        bits ^= lowest;
      }
    }
    // Flipping also sets the spare bits of the last word.
    while (total > 0 && found[total - 1] >= stride * count) total--;
    return total;
  }

  /** Notes the two cuts that bound a stretch of an axis. One that wraps round is all but the gap between them. */
  #cut(axis: number, low: number, high: number): void {
    const size = this.#bodies.period[axis];
    const wraps = size < Infinity && (low < 0 || high >= size);
    const start = this.#band(axis, wraps && low < 0 ? low + size : low);
    const end = this.#band(axis, wraps && high >= size ? high - size : high) + 1;
    const noGap = wraps && (high - low >= size || end >= start);
    const cuts = axis * (this.#bands + 1);
    this.#box[3 * axis] = (cuts + start) * this.#words;
    this.#box[3 * axis + 1] = (cuts + (noGap ? start : end)) * this.#words;
    this.#box[3 * axis + 2] = wraps ? -1 : 0;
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
