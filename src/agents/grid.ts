/** Below this many points, looking at all of them is quicker than keeping cells. */
const FEW_POINTS = 48;
/** Up to this many results, sorting by insertion is quicker than the built-in sort. */
const FEW_RESULTS = 32;

/**
 * Finds the points near a place in time that does not grow with their number. Cells are hashed into buckets, so space
 * needs no bounds. Results are in index order, so sums over them do not depend on the cells or on far-away points.
 */
export class Grid {
  /** The indices that the last `search` found. */
  found = new Int32Array(64);

  #points: ArrayLike<number> = [];
  #dimensions = 2;
  #count = 0;
  #cell = 1;
  #mask = 0;
  #rowStride = 0;
  #starts = new Int32Array(0);
  #members = new Int32Array(0);

  /** Indexes `points`, which holds x, y (and z) of each in turn. Searches are quickest when `cell` is their radius. */
  build(points: ArrayLike<number>, dimensions: 2 | 3, cell: number): void {
    const count = points.length / dimensions;
    this.#points = points;
    this.#dimensions = dimensions;
    this.#count = count;
    this.#cell = cell > 0 ? cell : 1;
    if (this.found.length < count) this.found = new Int32Array(2 * count);
    if (count <= FEW_POINTS) return;

    const buckets = 2 ** Math.ceil(Math.log2(2 * count));
    this.#mask = buckets - 1;
    this.#rowStride = Math.round(buckets ** (1 / dimensions) * 1.618) | 1;
    if (this.#starts.length !== buckets + 1) {
      this.#starts = new Int32Array(buckets + 1);
      this.#members = new Int32Array(buckets);
    }
    const starts = this.#starts.fill(0);
    for (let i = 0; i < count; i++) starts[this.#bucketOf(i)]++;
    for (let bucket = 1; bucket <= buckets; bucket++) starts[bucket] += starts[bucket - 1];
    for (let i = count - 1; i >= 0; i--) this.#members[--starts[this.#bucketOf(i)]] = i;
  }

  /** Puts the indices of the points within `radius` of the place into `found`, and returns how many there are. */
  search(x: number, y: number, z: number, radius: number): number {
    const span = (2 * radius) / this.#cell + 2;
    if (this.#count <= FEW_POINTS || !(span ** this.#dimensions < this.#count)) return this.#searchAll(x, y, z, radius);

    const cell = this.#cell;
    const depth = this.#dimensions === 3 ? radius : 0;
    const [left, bottom, back] = [(x - radius) / cell, (y - radius) / cell, (z - depth) / cell];
    const [right, top, front] = [(x + radius) / cell, (y + radius) / cell, (z + depth) / cell];
    if (!(Math.abs(left) + Math.abs(bottom) + Math.abs(back) < 2 ** 50)) return this.#searchAll(x, y, z, radius);

    const { found } = this;
    const starts = this.#starts;
    let total = 0;
    for (let k = Math.floor(back); k <= front; k++) {
      for (let j = Math.floor(bottom); j <= top; j++) {
        for (let i = Math.floor(left); i <= right; i++) {
          const bucket = this.#bucket(i, j, k);
          for (let at = starts[bucket]; at < starts[bucket + 1]; at++) {
            const index = this.#members[at];
            if (this.#squareTo(index, x, y, z) > radius * radius) continue;
            // Two cells can share a bucket, so a point can turn up more than once.
            if (total === found.length) return this.#searchAll(x, y, z, radius);
            found[total++] = index;
          }
        }
      }
    }
    return sortDistinct(found, total);
  }

  #searchAll(x: number, y: number, z: number, radius: number): number {
    let total = 0;
    for (let i = 0; i < this.#count; i++) if (this.#squareTo(i, x, y, z) <= radius * radius) this.found[total++] = i;
    return total;
  }

  #squareTo(index: number, x: number, y: number, z: number): number {
    const at = index * this.#dimensions;
    const dx = this.#points[at] - x;
    const dy = this.#points[at + 1] - y;
    const dz = this.#dimensions === 3 ? this.#points[at + 2] - z : 0;
    const square = dx * dx + dy * dy + dz * dz;
    return Number.isNaN(square) ? Infinity : square;
  }

  #bucketOf(index: number): number {
    const at = index * this.#dimensions;
    const points = this.#points;
    const k = this.#dimensions === 3 ? Math.floor(points[at + 2] / this.#cell) : 0;
    return this.#bucket(Math.floor(points[at] / this.#cell), Math.floor(points[at + 1] / this.#cell), k);
  }

  #bucket(i: number, j: number, k: number): number {
    return ((i | 0) + Math.imul((j | 0) + Math.imul(k, this.#rowStride), this.#rowStride)) & this.#mask;
  }
}

/** Sorts the first `count` values, drops repeats, and returns how many are left. */
function sortDistinct(values: Int32Array, count: number): number {
  if (count > FEW_RESULTS) values.subarray(0, count).sort();
  else {
    for (let i = 1; i < count; i++) {
      const value = values[i];
      let at = i;
      for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
      values[at] = value;
    }
  }
  let kept = 0;
  for (let i = 0; i < count; i++) if (kept === 0 || values[i] !== values[kept - 1]) values[kept++] = values[i];
  return kept;
}
