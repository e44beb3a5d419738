import { Grid } from "./grid.js";
import { Vector, type Point } from "./vector.js";

/** The other agents that one agent can see. Valid during one decision. */
export interface Neighbours {
  /** Those no further away than `radius`. */
  within(radius: number): Zone;
  /** Those further away than `inner`, and no further than `outer`. */
  between(inner: number, outer: number): Zone;
}

/** One agent as another sees it. */
export interface Neighbour {
  /** Its place among all the agents, such as `this.Fish.all`. */
  readonly index: number;
  /** From the agent that looks to this one. */
  readonly offset: Vector;
  readonly distance: number;
  readonly heading: Vector;
}

/** The neighbours in a ring around an agent, in id order. Directions are unit vectors, or zero if there is none. */
export interface Zone extends Iterable<Neighbour> {
  readonly count: number;
  /** The direction of the sum of the unit vectors to them. */
  towards(): Vector;
  away(): Vector;
  /** The direction of the sum of their headings, and of `own` if it is given. */
  heading(own?: Vector): Vector;
}

/** Each seen neighbour takes this many numbers: its offset, its distance and its index. */
const STRIDE = 5;

/** All the agents of one step, ready to be looked at from the place of each in turn. */
export class Crowd {
  readonly #sight = new Sight();

  /**
   * Takes this step's state. `positions` holds x, y (and z) of each agent in turn. In two dimensions `headings` holds
   * one angle per agent, and in three a unit vector; things that have none leave it out. With a `period`, space wraps
   * round at that size, and each neighbour is seen the shortest way.
   */
  update(positions: ArrayLike<number>, headings?: ArrayLike<number>, dimensions: 2 | 3 = 2, period?: Point): void {
    this.#sight.update(positions, headings, dimensions, period);
  }

  /** What the agent at `index` sees, within a field of view of the given full angle in radians. */
  around(index: number, fieldOfView = 2 * Math.PI): Neighbours {
    return this.#sight.around(index, fieldOfView);
  }

  /** What an outsider sees of this crowd, such as a fish of the predators. `heading` is a unit vector. */
  from(position: Point, heading = Vector.zero, fieldOfView = 2 * Math.PI): Neighbours {
    return this.#sight.from(-1, Vector.from(position), heading, fieldOfView);
  }
}

class Sight implements Neighbours {
  seen = new Float64Array(64 * STRIDE);
  end = 0;
  headings = new Float64Array(0);

  readonly #grid = new Grid();
  #positions: ArrayLike<number> = [];
  #dimensions: 2 | 3 = 2;
  #self = 0;
  #eye = Vector.zero;
  #facing = Vector.zero;
  #period: Point | undefined;
  #leastCosine = -Infinity;
  /** The radius that the grid was built for in this step, and the one that `seen` was gathered with. */
  #cell = -1;
  #gathered = -1;
  /** The largest radius asked for in this step, and in the one before. One search of it serves all of an agent's zones. */
  #asked = 0;
  #reach = 0;

  update(
    positions: ArrayLike<number>,
    headings: ArrayLike<number> | undefined,
    dimensions: 2 | 3,
    period?: Point,
  ): void {
    this.#period = period;
    const count = positions.length / dimensions;
    this.#positions = positions;
    this.#dimensions = dimensions;
    this.#cell = -1;
    this.#reach = this.#asked;
    this.#asked = 0;
    if (this.headings.length !== 3 * count) this.headings = new Float64Array(3 * count);
    if (!headings) return void this.headings.fill(0);
    if (dimensions === 3) return this.headings.set(headings);
    for (let i = 0; i < count; i++) {
      this.headings[3 * i] = Math.cos(headings[i]);
      this.headings[3 * i + 1] = Math.sin(headings[i]);
      this.headings[3 * i + 2] = 0;
    }
  }

  around(index: number, fieldOfView: number): this {
    const [p, h, at] = [this.#positions, this.headings, index * this.#dimensions];
    const eye = new Vector(p[at], p[at + 1], this.#dimensions === 3 ? p[at + 2] : 0);
    return this.from(index, eye, new Vector(h[3 * index], h[3 * index + 1], h[3 * index + 2]), fieldOfView);
  }

  from(index: number, eye: Vector, facing: Vector, fieldOfView: number): this {
    this.#eye = eye;
    this.#facing = facing;
    this.#self = index;
    this.#leastCosine = fieldOfView >= 2 * Math.PI ? -Infinity : Math.cos(fieldOfView / 2);
    this.#gathered = -1;
    return this;
  }

  within(radius: number): Zone {
    return this.between(-1, radius);
  }

  between(inner: number, outer: number): Zone {
    if (!(outer >= 0)) throw new RangeError(`A radius must be a number from 0 up, not ${outer}.`);
    if (outer > this.#asked) this.#asked = outer;
    if (outer > this.#gathered) this.#gather(Math.max(this.#asked, this.#reach));
    return new Ring(this, inner, outer);
  }

  #gather(radius: number): void {
    const points = this.#positions;
    const dimensions = this.#dimensions;
    if (radius > 2 * this.#cell) this.#grid.build(points, dimensions, (this.#cell = radius));

    const self = this.#self;
    const { x, y, z } = this.#eye;
    const period = this.#period;
    // The margin keeps rounding in the search from deciding who is at the very edge of a zone.
    const total = this.#grid.search(x, y, dimensions === 3 ? z : 0, period ? Infinity : radius * (1 + 1e-9));
    if (this.seen.length < total * STRIDE) this.seen = new Float64Array(2 * total * STRIDE);

    const { seen } = this;
    let end = 0;
    for (let i = 0; i < total; i++) {
      const other = this.#grid.found[i];
      if (other === self) continue;
      const dx = shortest(points[other * dimensions] - x, period?.x);
      const dy = shortest(points[other * dimensions + 1] - y, period?.y);
      const dz = dimensions === 3 ? shortest(points[other * 3 + 2] - z, period?.z) : 0;
      const apart = Math.sqrt(dx * dx + dy * dy + dz * dz);
      const ahead = dx * this.#facing.x + dy * this.#facing.y + dz * this.#facing.z;
      if (ahead < this.#leastCosine * apart) continue;
      seen[end] = dx;
      seen[end + 1] = dy;
      seen[end + 2] = dz;
      seen[end + 3] = apart;
      seen[end + 4] = other;
      end += STRIDE;
    }
    this.end = end;
    this.#gathered = radius;
  }
}

class Ring implements Zone {
  constructor(
    private readonly sight: Sight,
    private readonly inner: number,
    private readonly outer: number,
  ) {}

  get count(): number {
    let count = 0;
    for (let at = 0; at < this.sight.end; at += STRIDE) if (this.holds(at)) count++;
    return count;
  }

  towards(): Vector {
    const { seen, end } = this.sight;
    let [x, y, z] = [0, 0, 0];
    for (let at = 0; at < end; at += STRIDE) {
      const apart = seen[at + 3];
      // One that is on the very same spot lies in no direction.
      if (apart === 0 || !this.holds(at)) continue;
      x += seen[at] / apart;
      y += seen[at + 1] / apart;
      z += seen[at + 2] / apart;
    }
    return new Vector(x, y, z).unit();
  }

  away(): Vector {
    return this.towards().times(-1);
  }

  heading(own = Vector.zero): Vector {
    const { seen, end, headings } = this.sight;
    let { x, y, z } = own;
    for (let at = 0; at < end; at += STRIDE) {
      if (!this.holds(at)) continue;
      const other = 3 * seen[at + 4];
      x += headings[other];
      y += headings[other + 1];
      z += headings[other + 2];
    }
    return new Vector(x, y, z).unit();
  }

  [Symbol.iterator](): Iterator<Neighbour> {
    const { seen, end, headings } = this.sight;
    const list: Neighbour[] = [];
    for (let at = 0; at < end; at += STRIDE) {
      if (!this.holds(at)) continue;
      const index = seen[at + 4];
      list.push({
        index,
        offset: new Vector(seen[at], seen[at + 1], seen[at + 2]),
        distance: seen[at + 3],
        heading: new Vector(headings[3 * index], headings[3 * index + 1], headings[3 * index + 2]),
      });
    }
    return list.values();
  }

  private holds(at: number): boolean {
    const apart = this.sight.seen[at + 3];
    return apart > this.inner && apart <= this.outer;
  }
}

function shortest(offset: number, period?: number): number {
  return period ? offset - period * Math.round(offset / period) : offset;
}
