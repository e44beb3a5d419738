import { DIRECTIONS, HEADING, type RangeSearch, squareOf, type Viewpoint, Z } from "./bodies.js";
import type { BodyTree } from "./tree.js";

/** The search of a process that cannot run search.wat. */
export class PlainSearch implements RangeSearch {
  readonly numbers = new Float64Array(7);
  readonly #view: Viewpoint;
  readonly #tree: BodyTree;

  constructor(view: Viewpoint, tree: BodyTree) {
    this.#view = view;
    this.#tree = tree;
  }

  add(inner: number, outer: number, sum: number): number {
    const { offset, bodies } = this.#view;
    const { values, stride, dimensions } = bodies;
    const totals = this.numbers.fill(0);
    for (const index of this.list(inner, outer)) {
      const square = this.#view.measure(index);
      // One that is on the very same spot lies in no direction.
      const weight = sum === DIRECTIONS ? 1 / (Math.sqrt(square) || 1) : 1;
      for (let axis = 0; axis < dimensions; axis++) {
        totals[axis] += offset[axis] * weight;
        totals[dimensions + axis] += values[stride * index + (axis < 2 ? HEADING + axis : Z + 1)];
      }
      totals[2 * dimensions]++;
    }
    return 0;
  }

  list(inner: number, outer: number): number[] {
    return this.#tree.search(squareOf(inner), outer * outer, Infinity).sort((a, b) => a - b);
  }
}
