import { shortest } from "../agents/arena.js";
import { Vector, type Point } from "../agents/vector.js";

const AXES = ["x", "y", "z"] as const;

/** Each is NaN where there are too few fish to define it. */
export interface SchoolMeasures {
  readonly meanDistance: number;
  readonly nearestNeighbourDistance: number;
  readonly polarization: number;
  readonly milling: number;
}

export interface Space {
  /** How many numbers each position has. */
  readonly dimensions?: number;
  /** The size at which the space wraps round. */
  readonly period?: Point;
  /** Where positions are flat, the z of each. */
  readonly heights?: ArrayLike<number>;
  /** Where headings are angles, the angle of each above the level. */
  readonly pitches?: ArrayLike<number>;
}

/** `positions` holds x, y (and z) of each fish in turn, and `headings` an angle or a direction for each. */
export function measureSchool(
  positions: ArrayLike<number>,
  headings: ArrayLike<number>,
  { dimensions = 2, period = Vector.zero, heights, pitches }: Space = {},
): SchoolMeasures {
  const places = vectorsOf(positions, dimensions, heights);
  const directions =
    headings.length === places.length
      ? places.map((_, index) => directionOf(headings[index], pitches?.[index] ?? 0))
      : vectorsOf(headings, headings.length / places.length).map((heading) => heading.unit());
  return { ...spacing(places, Vector.from(period)), ...order(places, directions, Vector.from(period)) };
}

function vectorsOf(numbers: ArrayLike<number>, lanes: number, heights?: ArrayLike<number>): Vector[] {
  const vectors: Vector[] = [];
  for (let at = 0; at < numbers.length; at += lanes)
    vectors.push(new Vector(numbers[at], numbers[at + 1], lanes === 3 ? numbers[at + 2] : heights?.[at / 2]));
  return vectors;
}

function directionOf(heading: number, pitch: number): Vector {
  const level = Math.cos(pitch);
  return new Vector(level * Math.cos(heading), level * Math.sin(heading), Math.sin(pitch));
}

function spacing(
  places: readonly Vector[],
  { x: width, y: height, z: depth }: Vector,
): Pick<SchoolMeasures, "meanDistance" | "nearestNeighbourDistance"> {
  const count = places.length;
  if (count < 2) return { meanDistance: NaN, nearestNeighbourDistance: NaN };
  const [xs, ys, zs] = AXES.map((axis) => Float64Array.from(places, (place) => place[axis]));
  const nearest = new Float64Array(count).fill(Infinity);
  let total = 0;
  let totalNearest = 0;
  for (let i = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++) {
      const dx = shortest(xs[j] - xs[i], width);
      const dy = shortest(ys[j] - ys[i], height);
      const dz = shortest(zs[j] - zs[i], depth);
      const apart = Math.sqrt(dx * dx + dy * dy + dz * dz);
      total += apart;
      if (apart < nearest[i]) nearest[i] = apart;
      if (apart < nearest[j]) nearest[j] = apart;
    }
    totalNearest += nearest[i];
  }
  return { meanDistance: total / ((count * (count - 1)) / 2), nearestNeighbourDistance: totalNearest / count };
}

function order(
  places: readonly Vector[],
  directions: readonly Vector[],
  period: Vector,
): Pick<SchoolMeasures, "polarization" | "milling"> {
  const [xs, ys, zs] = AXES.map((axis) =>
    fromCentre(
      places.map((place) => place[axis]),
      period[axis],
    ),
  );
  let [sum, spin] = [Vector.zero, Vector.zero];
  directions.forEach((v, index) => {
    const r = new Vector(xs[index], ys[index], zs[index]).unit();
    sum = sum.plus(v);
    spin = spin.plus(new Vector(r.y * v.z - r.z * v.y, r.z * v.x - r.x * v.z, r.x * v.y - r.y * v.x));
  });
  return { polarization: sum.length / places.length, milling: spin.length / places.length };
}

/** Each value less their mean. On an axis that wraps round, a school that lies across the seam is first made whole. */
function fromCentre(values: readonly number[], period: number): number[] {
  let whole = values;
  if (period > 0) {
    const turn = (2 * Math.PI) / period;
    const middle = values.reduce((sum, value) => sum.plus(Vector.fromAngle(value * turn)), Vector.zero).angle / turn;
    whole = values.map((value) => shortest(value - middle, period));
  }
  const mean = whole.reduce((sum, value) => sum + value, 0) / whole.length;
  return whole.map((value) => value - mean);
}
