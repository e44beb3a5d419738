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
  /** The period and one over it as the inner loops want them: both 0 where space does not wrap round. */
  sizeX = 0;
  sizeY = 0;
  sizeZ = 0;
  inverseX = 0;
  inverseY = 0;
  inverseZ = 0;

  update(positions: ArrayLike<number>, headings: ArrayLike<number> = [], dimensions: 2 | 3, period?: Point): void {
    const count = positions.length / dimensions;
    if (!Number.isInteger(count) || ![0, positions.length, dimensions === 2 ? count : 0].includes(headings.length)) {
      const sizes = `${positions.length} coordinates and ${headings.length} heading values`;
      throw new RangeError(`${sizes} do not make a crowd in ${dimensions} dimensions.`);
    }
    if (this.count !== count || this.dimensions !== dimensions) this.values = new Float64Array(BODY * count);
    this.count = count;
    this.dimensions = dimensions;
    this.period.set([period?.x || Infinity, period?.y || Infinity, (dimensions === 3 && period?.z) || Infinity]);
    [this.sizeX, this.sizeY, this.sizeZ] = this.period.map((size) => (size < Infinity ? size : 0));
    [this.inverseX, this.inverseY, this.inverseZ] = this.period.map((size) => 1 / size);

    const { values } = this;
    const angles = headings.length === count;
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < dimensions; axis++) {
        const at = i * dimensions + axis;
        values[BODY * i + axis] = wrap(positions[at], this.period[axis]);
        if (!angles) values[BODY * i + 3 + axis] = headings.length > 0 ? headings[at] : 0;
      }
      values[BODY * i + INDEX] = i;
      if (!angles) continue;
      values[BODY * i + 3] = Math.cos(headings[i]);
      values[BODY * i + 4] = Math.sin(headings[i]);
    }
  }
}
