import { HEADING, Z } from "./neighbours/bodies.js";
import { NeighbourQuery, NO_LIMIT, type SightLimit } from "./neighbours/query.js";
import type { Neighbours, Zone } from "./neighbours/zone.js";
import { Vector, wrap, type Point } from "./vector.js";

export type { Neighbour, Neighbours, Zone } from "./neighbours/zone.js";

const NOWHERE = { x: NaN, y: NaN };
const limits = new WeakMap<object, SightLimit>();

/** Says that these positions are complete only so far around each agent. */
export function limitSight(positions: object, distance: number, className: string): void {
  limits.set(positions, { distance, whose: `the split of ${className}` });
}

/** All the agents of one step, ready to be looked at from the place of each in turn. */
export class Crowd {
  readonly #query = new NeighbourQuery();
  /** @internal Tells a checkpoint whether each step fills it again. */
  updates = 0;

  /**
   * Takes this step's state. `positions` holds x, y (and z) of each agent in turn, and `headings` a unit vector for each
   * in the same way, or in two dimensions an angle. Things that have no heading leave it out. With a `period`, space
   * wraps round at that size, and each neighbour is seen the shortest way.
   */
  update(positions: ArrayLike<number>, headings?: ArrayLike<number>, dimensions: 2 | 3 = 2, period?: Point): void {
    this.updates++;
    this.#query.view.bodies.update(positions, headings, dimensions, period);
    this.#query.limit = limits.get(positions) ?? NO_LIMIT;
    this.#query.reset();
  }

  /** What the agent at `index` sees, within a field of view of the given full angle in radians. At -1, nobody. */
  around(index: number, fieldOfView = 2 * Math.PI): Neighbours {
    const { count } = this.#query.view.bodies;
    if (!(index >>> 0 === index && index < count)) return this.from(NOWHERE);
    return this.#query.lookFrom(index, fieldOfView);
  }

  /** Where the agent at `index` is, as of `update`. */
  positionOf(index: number): Vector {
    return this.#query.view.bodies.vectorOf(index, 0);
  }

  /** Its heading as a vector, as of `update`. That saves working it out from an angle again. */
  headingOf(index: number): Vector {
    return this.#query.view.bodies.vectorOf(index, 1);
  }

  /** What an outsider sees of this crowd, such as a fish of the predators. `heading` is a unit vector. */
  from(position: Point, heading = Vector.zero, fieldOfView = 2 * Math.PI): Neighbours {
    const { bodies, outsider: eye } = this.#query.view;
    eye[0] = wrap(position.x, bodies.period[0]);
    eye[1] = wrap(position.y, bodies.period[1]);
    eye[Z] = bodies.dimensions === 3 ? wrap(position.z ?? 0, bodies.period[2]) : 0;
    eye[HEADING] = heading.x;
    eye[HEADING + 1] = heading.y;
    eye[Z + 1] = heading.z;
    return this.#query.lookFrom(-1, fieldOfView);
  }

  /** @internal For fusim's own indexes. They look further than the model has asked, so no declared sight holds. */
  near(point: Point, radius: number): Zone {
    this.from(point);
    return this.#query.unlimited(radius);
  }
}
