import { wrap, type Point } from "./vector.js";

/** Each body takes this many numbers: x, y and z of its position, then of its heading, then its index. */
export const BODY = 7;
export const INDEX = 6;

/** The positions and headings of a crowd in one array, so that looking at a neighbour is one trip to memory. */
export class Bodies {
  values = new Float64Array(0);
  count = 0;
  dimensions: 2 | 3 = 2;
  /** By axis, and Infinity where space does not wrap round. */
  readonly period = new Float64Array(3);
  /** The three periods and then one over each, as the inner loops want them: 0 where space does not wrap round. */
  readonly sizes = new Float64Array(6);

  update(positions: ArrayLike<number>, headings: ArrayLike<number> = [], dimensions: 2 | 3, period?: Point): void {
    const count = positions.length / dimensions;
    if (!Number.isInteger(count) || ![0, positions.length, dimensions === 2 ? count : 0].includes(headings.length)) {
      const sizes = `${positions.length} coordinates and ${headings.length} heading values`;
      throw new RangeError(`${sizes} do not make a crowd in ${dimensions} dimensions.`);
    }
    if (this.count !== count || this.dimensions !== dimensions) this.values = new Float64Array(BODY * count);
    this.count = count;
    this.dimensions = dimensions;
    const sizes = [period?.x, period?.y, dimensions === 3 ? period?.z : 0];
    for (let axis = 0; axis < 3; axis++) {
      this.period[axis] = sizes[axis] || Infinity;
      this.sizes[axis] = this.period[axis] < Infinity ? this.period[axis] : 0;
      this.sizes[3 + axis] = 1 / this.period[axis];
    }

    const { values } = this;
    const angles = headings.length === count;
    for (let axis = 0; axis < dimensions; axis++) {
      const size = this.period[axis];
      for (let at = axis, to = axis; to < values.length; at += dimensions, to += BODY) {
        values[to] = wrap(positions[at], size);
        if (!angles) values[to + 3] = headings.length > 0 ? headings[at] : 0;
      }
    }
    for (let i = 0; i < count; i++) values[BODY * i + INDEX] = i;
    for (let i = 0; angles && i < count; i++) {
      values[BODY * i + 3] = Math.cos(headings[i]);
      values[BODY * i + 4] = Math.sin(headings[i]);
    }
  }
}
