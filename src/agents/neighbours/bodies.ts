import { Vector, wrap, type Point } from "../vector.js";
import type { Neighbour } from "./zone.js";

/** A body is x and y of its position, then of its heading, and in three dimensions then z of each. */
export const HEADING = 2;
export const Z = 4;
/** Where in a body each coordinate of its position is. */
export const AXES = [0, 1, Z];

/** The parts of a zone's totals, in their order: a sum of offsets or else of directions, one of headings, the count. */
export const OFFSETS = 1;
export const DIRECTIONS = 2;
export const HEADINGS = 4;
export const COUNT = 8;
/** Stands for the end of the totals. */
export const WIDTH = 16;

/** Where a part lies in totals that have these parts. */
export function placeOf(part: number, parts: number, dimensions: number): number {
  const before = part > DIRECTIONS ? parts & (part - 1) : 0;
  return (before & (OFFSETS | DIRECTIONS) ? dimensions : 0) + (before & HEADINGS ? dimensions : 0) + (before >> 3);
}

/** A zone with no inner edge has a negative one. */
export function squareOf(inner: number): number {
  return inner < 0 ? -1 : inner * inner;
}

/** The positions and headings of a crowd in one array, so that a neighbour is one read of memory. */
export class Bodies {
  values = new Float64Array(0);
  count = 0;
  dimensions: 2 | 3 = 2;
  /** Numbers per body. */
  stride = 4;
  /** By axis, and Infinity where space does not wrap round. */
  readonly period = [Infinity, Infinity, Infinity];
  isPeriodic = false;

  update(positions: ArrayLike<number>, headings: ArrayLike<number> = [], dimensions: 2 | 3, period?: Point): void {
    const count = positions.length / dimensions;
    const hasVectors = headings.length === positions.length;
    const hasAngles = dimensions === 2 && headings.length === count;
    if (!Number.isInteger(count) || !(hasVectors || hasAngles || headings.length === 0)) {
      const sizes = `${positions.length} coordinates and ${headings.length} heading values`;
      throw new RangeError(`${sizes} do not make a crowd in ${dimensions} dimensions.`);
    }
    const stride = (this.stride = 2 * dimensions);
    if (this.values.length !== stride * count) this.values = new Float64Array(stride * count);
    this.count = count;
    this.dimensions = dimensions;
    const width = (this.period[0] = period?.x || Infinity);
    const height = (this.period[1] = period?.y || Infinity);
    const depth = (this.period[2] = (dimensions === 3 && period?.z) || Infinity);
    this.isPeriodic = Math.min(width, height, depth) < Infinity;

    const { values } = this;
    for (let i = 0, from = 0, to = 0; i < count; i++, from += dimensions, to += stride) {
      values[to] = wrap(positions[from], width);
      values[to + 1] = wrap(positions[from + 1], height);
      values[to + HEADING] = hasVectors ? headings[from] : hasAngles ? Math.cos(headings[i]) : 0;
      values[to + HEADING + 1] = hasVectors ? headings[from + 1] : hasAngles ? Math.sin(headings[i]) : 0;
      if (dimensions === 2) continue;
      values[to + Z] = wrap(positions[from + 2], depth);
      values[to + Z + 1] = hasVectors ? headings[from + 2] : 0;
    }
  }

  /** A body's position (0) or heading (1). */
  vectorOf(index: number, which: 0 | 1): Vector {
    const { values, stride, count } = this;
    if (!(index >>> 0 === index && index < count)) throw new RangeError(`A crowd of ${count} has no agent ${index}.`);
    const at = stride * index + HEADING * which;
    return new Vector(values[at], values[at + 1], stride > Z ? values[stride * index + Z + which] : 0);
  }

  /** The shortest way along an axis. */
  shortest(offset: number, axis: number): number {
    const size = this.period[axis];
    return size < Infinity ? offset - size * Math.floor(offset * (1 / size) + 0.5) : offset;
  }
}

/** Where a crowd is looked at from. search.wat does the same arithmetic as `measure`: change both or neither. */
export class Viewpoint {
  /** The body that looks, or -1 for the outsider. */
  index = -1;
  readonly outsider = [0.5, 0, 0, 0, 0, 0];
  /** The signed square of the cosine at the edge of the field of view, or -Infinity if it sees all round. */
  edge = -Infinity;
  /** The offset that `measure` last found. */
  readonly offset = [0.5, 0, 0];
  /** The body that looks, as of the last `locate`. */
  readonly eye = [0.5, 0, 0, 0, 0, 0];

  constructor(readonly bodies: Bodies) {}

  /** Call it before `measure`. */
  locate(): void {
    const { eye, index, outsider } = this;
    const { values, stride } = this.bodies;
    eye[Z] = eye[Z + 1] = 0;
    for (let k = 0; k < stride; k++) eye[k] = index < 0 ? outsider[k] : values[stride * index + k];
  }

  /** The squared distance to a body, or NaN if it is out of view. */
  measure(index: number): number {
    const { bodies, eye, offset } = this;
    const { values, stride } = bodies;
    let x = values[stride * index] - eye[0];
    let y = values[stride * index + 1] - eye[1];
    let z = stride > Z ? values[stride * index + Z] - eye[Z] : 0;
    if (bodies.isPeriodic) {
      x = bodies.shortest(x, 0);
      y = bodies.shortest(y, 1);
      z = bodies.shortest(z, 2);
    }
    offset[0] = x;
    offset[1] = y;
    offset[2] = z;
    const square = x * x + y * y + z * z;
    const ahead = x * eye[HEADING] + y * eye[HEADING + 1] + z * eye[Z + 1];
    return index === this.index || signedSquare(ahead) < this.edge * square ? NaN : square;
  }

  neighbour(index: number): Neighbour {
    const distance = Math.sqrt(this.measure(index));
    const { offset } = this;
    const { values, stride } = this.bodies;
    const at = stride * index;
    // Adding 0 turns -0 into 0, which would give another angle.
    const heading = new Vector(values[at + 2] + 0, values[at + 3] + 0, stride > Z ? values[at + Z + 1] + 0 : 0);
    return { index, offset: new Vector(offset[0] + 0, offset[1] + 0, offset[2] + 0), distance, heading };
  }
}

export function signedSquare(value: number): number {
  return value * Math.abs(value);
}

/** Finds and adds up what a viewpoint sees. All add in index order, so they agree to the last bit. */
export interface RangeSearch {
  /** Holds the totals. */
  readonly numbers: Float64Array;
  /** Adds up a zone's `sum` (offsets or directions), headings and count, and returns where in `numbers`. */
  add(inner: number, outer: number, sum: number): number;
  /** The indices of its bodies. */
  list(inner: number, outer: number): number[];
}
