import { AXES, type Viewpoint, Z } from "./bodies.js";

const LEAF = 8;
/** Building takes about as long as this many looks at every body. */
const SCANS_BEFORE_BUILDING = 16;
const LEAST_TO_BUILD = 48;
/** Keeps rounding from hiding a body at the very edge of a search. */
const MARGIN = 1 + 1e-9;

/** A k-d tree, for the nearest bodies at any distance. It is built once enough searches have asked for it. */
export class BodyTree {
  readonly #view: Viewpoint;
  #scans = 0;
  #isBuilt = false;
  #order = new Int32Array(0);
  /** For each node, the least and the greatest coordinate on each axis. The children of node n are 2n and 2n + 1. */
  #boxes = new Float64Array(0);

  #above = -1;
  #upTo = Infinity;
  #most = 0;
  #found: number[] = [];
  #squares: number[] = [];

  constructor(view: Viewpoint) {
    this.#view = view;
  }

  /** The bodies have changed. */
  reset(): void {
    this.#scans = 0;
    this.#isBuilt = false;
  }

  /** The nearest `most` in view with `above < square <= upTo`, the nearest first. With Infinity, all in any order. */
  search(above: number, upTo: number, most: number): number[] {
    const { count } = this.#view.bodies;
    this.#view.locate();
    this.#above = above;
    this.#upTo = upTo;
    this.#most = most;
    this.#found = [];
    this.#squares = [];
    if (!this.#isBuilt && count >= LEAST_TO_BUILD && this.#scans++ >= SCANS_BEFORE_BUILDING) this.#build();
    if (this.#isBuilt) this.#visit(1, 0, this.#order.length);
    else this.#scan();
    return this.#found;
  }

  /** Most bodies are too far by x and y alone, which is several times quicker to tell than to measure them. */
  #scan(): void {
    const { eye, bodies } = this.#view;
    const { values, stride, count, isPeriodic } = bodies;
    const eyeX = eye[0];
    const eyeY = eye[1];
    for (let index = 0, upTo = this.#upTo; index < count; index++) {
      const x = values[stride * index] - eyeX;
      const y = values[stride * index + 1] - eyeY;
      if (x * x + y * y > upTo && !isPeriodic) continue;
      this.#consider(index);
      upTo = this.#upTo;
    }
  }

  #consider(index: number): void {
    const square = this.#view.measure(index);
    if (square > this.#above && square <= this.#upTo) this.#keep(index, square);
  }

  #keep(index: number, square: number): void {
    const found = this.#found;
    const squares = this.#squares;
    const most = this.#most;
    if (most === Infinity) return void found.push(index);
    let at = found.length;
    for (; at > 0 && (squares[at - 1] > square || (squares[at - 1] === square && found[at - 1] > index)); at--) {
      if (at === most) continue;
      found[at] = found[at - 1];
      squares[at] = squares[at - 1];
    }
    if (at === most) return;
    found[at] = index;
    squares[at] = square;
    if (found.length === most) this.#upTo = squares[most - 1];
  }

  #visit(node: number, from: number, to: number): void {
    if (to - from <= LEAF) {
      for (let at = from; at < to; at++) this.#consider(this.#order[at]);
      return;
    }
    const middle = (from + to) >> 1;
    const left = this.#squareTo(2 * node);
    const right = this.#squareTo(2 * node + 1);
    if (left <= right && left <= this.#upTo * MARGIN) this.#visit(2 * node, from, middle);
    if (right <= this.#upTo * MARGIN) this.#visit(2 * node + 1, middle, to);
    if (left > right && left <= this.#upTo * MARGIN) this.#visit(2 * node, from, middle);
  }

  /** The squared distance to a node's box. */
  #squareTo(node: number): number {
    const { eye, bodies } = this.#view;
    let square = 0;
    for (let axis = 0; axis < bodies.dimensions; axis++) {
      const below = this.#boxes[6 * node + 2 * axis] - eye[AXES[axis]];
      const beyond = eye[AXES[axis]] - this.#boxes[6 * node + 2 * axis + 1];
      let gap = below > beyond ? below : beyond;
      const period = bodies.period[axis];
      if (period < Infinity) gap = Math.min(gap, period + Math.min(below, beyond)) - period * 1e-15;
      if (gap > 0) square += gap * gap;
    }
    return square;
  }

  #build(): void {
    const { values, count, stride } = this.#view.bodies;
    const order = new Int32Array(count);
    let placed = 0;
    for (let index = 0, at = 0; index < count; index++, at += stride)
      if (!Number.isNaN(Math.max(values[at], values[at + 1], stride > Z ? values[at + Z] : 0))) order[placed++] = index;
    this.#order = order.subarray(0, placed);
    const nodes = 2 << (32 - Math.clz32(count / LEAF));
    if (this.#boxes.length < 6 * nodes) this.#boxes = new Float64Array(6 * nodes);
    this.#split(1, 0, placed);
    this.#isBuilt = true;
  }

  #split(node: number, from: number, to: number): void {
    const { values, stride, dimensions } = this.#view.bodies;
    const order = this.#order;
    let longest = 0;
    for (let axis = 0, length = 0; axis < dimensions; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = from; at < to; at++) {
        const value = values[stride * order[at] + AXES[axis]];
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      this.#boxes[6 * node + 2 * axis] = least;
      this.#boxes[6 * node + 2 * axis + 1] = most;
      if (!(most - least > length)) continue;
      length = most - least;
      longest = AXES[axis];
    }
    if (to - from <= LEAF) return;

    // Hoare's selection puts the median in the middle.
    const middle = (from + to) >> 1;
    for (let low = from, high = to - 1; low < high;) {
      const pivot = values[stride * order[middle] + longest];
      let i = low;
      let j = high;
      while (i <= j) {
        while (values[stride * order[i] + longest] < pivot) i++;
        while (values[stride * order[j] + longest] > pivot) j--;
        if (i > j) break;
        const index = order[i];
        order[i++] = order[j];
        order[j--] = index;
      }
      if (j < middle) low = i;
      if (middle < i) high = j;
    }
    this.#split(2 * node, from, middle);
    this.#split(2 * node + 1, middle, to);
  }
}
