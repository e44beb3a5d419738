export type SavedEdges = Pick<EdgeLists, "first" | "last" | "next" | "to" | "weight" | "used" | "free">;

const MAX_EDGES = 2 ** 27;

/** The edges that leave each node, as linked lists in typed arrays. Edges are numbered from 1, and 0 ends a list. */
export class EdgeLists {
  first: Int32Array;
  last: Int32Array;
  next = new Int32Array(16);
  to = new Int32Array(16);
  weight = new Float64Array(16);
  used = 1;
  /** The first of the removed edges, which form a list too. */
  free = 0;

  constructor(nodes: number) {
    this.first = new Int32Array(nodes);
    this.last = new Int32Array(nodes);
  }

  add(from: number, to: number, weight: number): void {
    if (this.free === 0 && this.used === this.to.length) this.reserve(this.used);
    const edge = this.free || this.used++;
    if (edge === this.free) this.free = this.next[edge];
    this.next[edge] = 0;
    this.to[edge] = to;
    this.weight[edge] = weight;
    if (this.first[from] === 0) this.first[from] = edge;
    else this.next[this.last[from]] = edge;
    this.last[from] = edge;
  }

  /** Makes room for so many more edges. */
  reserve(count: number): void {
    const length = this.used + Math.ceil(count);
    if (length > MAX_EDGES) throw new RangeError(`A network can have at most ${MAX_EDGES / 4} edges.`);
    if (length <= this.to.length) return;
    const { next, to, weight } = this;
    (this.next = new Int32Array(length)).set(next);
    (this.to = new Int32Array(length)).set(to);
    (this.weight = new Float64Array(length)).set(weight);
  }

  find(from: number, to: number): number {
    let edge = this.first[from];
    while (edge > 0 && this.to[edge] !== to) edge = this.next[edge];
    return edge;
  }

  remove(from: number, to: number): void {
    let [before, edge] = [0, this.first[from]];
    for (; edge > 0 && this.to[edge] !== to; edge = this.next[edge]) before = edge;
    if (edge === 0) return;
    if (before === 0) this.first[from] = this.next[edge];
    else this.next[before] = this.next[edge];
    if (this.last[from] === edge) this.last[from] = before;
    this.next[edge] = this.free;
    this.free = edge;
  }
}
