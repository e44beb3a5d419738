import { Vector } from "./vector.js";

/** How far agents stay from an edge, so that rounding never decides which side of it they are on. */
const CLEARANCE = 1e-6;
const CIRCLE_CORNERS = 96;

/** A figure in the plane. In three dimensions it stands upright, from the floor to the surface. */
export interface Shape {
  /** Its edge, for drawing. */
  readonly corners: readonly Vector[];
  encloses(point: Vector): boolean;
  /** Whether the straight way between two points crosses or grazes its edge. */
  meets(from: Vector, to: Vector): boolean;
  /** The offset to `point` from each stretch of its edge that is within `reach`. */
  offsetsTo(point: Vector, reach: number): Vector[];
  shifted(offset: Vector): Shape;
}

export class Circle implements Shape {
  constructor(
    readonly centre: Vector,
    readonly radius: number,
  ) {}

  get corners(): Vector[] {
    return Array.from({ length: CIRCLE_CORNERS }, (_, index) =>
      Vector.fromAngle((2 * Math.PI * index) / CIRCLE_CORNERS)
        .times(this.radius)
        .plus(this.centre),
    );
  }

  encloses(point: Vector): boolean {
    return point.minus(this.centre).length < this.radius;
  }

  meets(from: Vector, to: Vector): boolean {
    const { centre, radius } = this;
    const furthest = Math.max(from.minus(centre).length, to.minus(centre).length);
    const step = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
    if (furthest - step > radius + 2 * CLEARANCE) return false;
    return furthest > radius - CLEARANCE && offsetFromLine(from, to, centre).length < radius + CLEARANCE;
  }

  offsetsTo(point: Vector, reach: number): Vector[] {
    const outwards = point.minus(this.centre);
    const beyond = outwards.length - this.radius;
    return Math.abs(beyond) < reach ? [outwards.unit().times(beyond)] : [];
  }

  shifted(offset: Vector): Circle {
    return new Circle(this.centre.plus(offset), this.radius);
  }
}

/** It may be concave. With two corners it is a thin wall. */
export class Polygon implements Shape {
  readonly #edges: readonly (readonly [Vector, Vector])[];
  readonly box: { left: number; right: number; bottom: number; top: number };

  constructor(readonly corners: readonly Vector[]) {
    const edges = corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]] as const);
    this.#edges = corners.length === 2 ? edges.slice(0, 1) : edges;
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    this.box = { left: Math.min(...xs), right: Math.max(...xs), bottom: Math.min(...ys), top: Math.max(...ys) };
  }

  /** Whether two of its edges cross. */
  get isTangled(): boolean {
    return this.#edges.some(([a, b], index) => this.#edges.some(([c, d], other) => other > index && cross(a, b, c, d)));
  }

  encloses({ x, y }: Vector): boolean {
    const toTheRight = this.#edges.filter(
      ([a, b]) => a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y),
    );
    return this.corners.length > 2 && toTheRight.length % 2 === 1;
  }

  meets(from: Vector, to: Vector): boolean {
    if (this.#isFar(from, Math.abs(to.x - from.x) + Math.abs(to.y - from.y))) return false;
    const grazes = (start: Vector, end: Vector, point: Vector): boolean =>
      offsetFromLine(start, end, point).length < CLEARANCE;
    return (
      this.#edges.some(([a, b]) => cross(a, b, from, to) || grazes(a, b, to)) ||
      this.corners.some((corner) => grazes(from, to, corner))
    );
  }

  offsetsTo(point: Vector, reach: number): Vector[] {
    if (this.#isFar(point, reach)) return [];
    return this.#edges.map(([a, b]) => offsetFromLine(a, b, point)).filter(({ length }) => length < reach);
  }

  shifted(offset: Vector): Polygon {
    return new Polygon(this.corners.map((corner) => corner.plus(offset)));
  }

  /** A quick test that spares most agents a look at each edge. */
  #isFar({ x, y }: Vector, reach: number): boolean {
    const { left, right, bottom, top } = this.box;
    return Math.max(left - x, x - right, bottom - y, y - top) > reach + 2 * CLEARANCE;
  }
}

/** The offset to `point` from the nearest place between `start` and `end`. */
function offsetFromLine(start: Vector, end: Vector, point: Vector): Vector {
  const way = end.minus(start);
  const offset = point.minus(start);
  const share = offset.dot(way) / (way.dot(way) || 1);
  return offset.minus(way.times(Math.max(0, Math.min(1, share))));
}

/** Whether the lines from `a` to `b` and from `c` to `d` pass through each other. */
function cross(a: Vector, b: Vector, c: Vector, d: Vector): boolean {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

function side(start: Vector, end: Vector, point: Vector): number {
  return Math.sign((end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x));
}
