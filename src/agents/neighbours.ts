import { Bands } from "./bands.js";
import { Bodies, BODY, type Finder } from "./bodies.js";
import { Buckets } from "./buckets.js";
import { Vector, wrap, type Point } from "./vector.js";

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
  /** The plain sum of their offsets, of the unit vectors to them, or of their headings. */
  sum(of: "offset" | "direction" | "heading"): Vector;
}

/** Each seen neighbour takes this many numbers: its offset, its distance and its index. */
const SEEN = 5;
/** Up to this many agents, bands are quicker than buckets. */
const SMALL_CROWD = 768;
/** Keeps rounding in the search from deciding who is at the very edge of a zone. */
const MARGIN = 1 + 1e-9;

/** All the agents of one step, ready to be looked at from the place of each in turn. */
export class Crowd {
  readonly #sight = new Sight();

  /**
   * Takes this step's state. `positions` holds x, y (and z) of each agent in turn, and `headings` a unit vector for each
   * in the same way, or in two dimensions an angle. Things that have no heading leave it out. With a `period`, space
   * wraps round at that size, and each neighbour is seen the shortest way.
   */
  update(positions: ArrayLike<number>, headings?: ArrayLike<number>, dimensions: 2 | 3 = 2, period?: Point): void {
    this.#sight.bodies.update(positions, headings, dimensions, period);
    this.#sight.beginStep();
  }

  /** What the agent at `index` sees, within a field of view of the given full angle in radians. */
  around(index: number, fieldOfView = 2 * Math.PI): Neighbours {
    const { bodies, eye } = this.#sight;
    for (let i = 0; i < BODY; i++) eye[i] = bodies.values[BODY * index + i];
    return this.#sight.beginLook(index, fieldOfView);
  }

  /** What an outsider sees of this crowd, such as a fish of the predators. `heading` is a unit vector. */
  from(position: Point, heading = Vector.zero, fieldOfView = 2 * Math.PI): Neighbours {
    const { bodies, eye } = this.#sight;
    eye[0] = wrap(position.x, bodies.period[0]);
    eye[1] = wrap(position.y, bodies.period[1]);
    eye[2] = bodies.dimensions === 3 ? wrap(position.z ?? 0, bodies.period[2]) : 0;
    eye[3] = heading.x;
    eye[4] = heading.y;
    eye[5] = heading.z;
    return this.#sight.beginLook(-1, fieldOfView);
  }
}

/** Its inner loops count with `+(condition)`, since the processor could not predict a branch there. */
class Sight implements Neighbours {
  readonly bodies = new Bodies();
  /** The body that looks. */
  readonly eye = new Float64Array(BODY);
  /** What this look has gathered, and each zone's places in that. Both only grow during a look, so zones stay valid. */
  seen = new Float64Array(64 * SEEN);
  picked = new Int32Array(64);

  readonly #bands = new Bands();
  readonly #buckets = new Buckets();
  #finder: Finder = this.#bands;
  #seenStart = 0;
  #seenEnd = 0;
  #pickedEnd = 0;
  #self = 0;
  #fieldOfView = Infinity;
  #leastCosine = -Infinity;
  /** The radius that the finder was built for in this step, and the one that `seen` was gathered with. */
  #built = -1;
  #gathered = -1;
  /** The largest radius asked for in this step, and in the one before. One search of it serves all of an agent's zones. */
  #asked = 0;
  #reach = 0;

  beginStep(): void {
    this.#finder = this.bodies.count <= SMALL_CROWD ? this.#bands : this.#buckets;
    this.#built = -1;
    this.#reach = this.#asked;
    this.#asked = 0;
  }

  beginLook(self: number, fieldOfView: number): this {
    if (fieldOfView !== this.#fieldOfView)
      this.#leastCosine = fieldOfView >= 2 * Math.PI ? -Infinity : Math.cos(fieldOfView / 2);
    this.#fieldOfView = fieldOfView;
    this.#self = self;
    this.#gathered = -1;
    this.#seenEnd = this.#pickedEnd = 0;
    return this;
  }

  within(radius: number): Zone {
    return this.between(-1, radius);
  }

  between(inner: number, outer: number): Zone {
    if (!(outer >= 0)) throw new RangeError(`A radius must be a number from 0 up, not ${outer}.`);
    if (outer > this.#asked) this.#asked = outer;
    if (outer > this.#gathered) this.#gather(Math.max(this.#asked, this.#reach));

    const start = this.#pickedEnd;
    const last = this.#seenEnd;
    if (this.picked.length < start + last) this.picked = grown(this.picked, new Int32Array(2 * (start + last)));
    const { seen, picked } = this;
    let end = start;
    for (let at = this.#seenStart; at < last; at += SEEN) {
      picked[end] = at;
      end += +(seen[at + 3] > inner) & +(seen[at + 3] <= outer);
    }
    this.#pickedEnd = end;
    return new Ring(this, start, end);
  }

  #gather(radius: number): void {
    const { bodies, eye } = this;
    if (radius > 2 * this.#built) this.#finder.build(bodies, (this.#built = radius));
    const total = this.#finder.search(eye, radius * MARGIN);
    let end = (this.#seenStart = this.#seenEnd);
    if (this.seen.length < end + total * SEEN) this.seen = grown(this.seen, new Float64Array(2 * (end + total * SEEN)));

    const { seen } = this;
    const { found } = this.#finder;
    const { values, period } = bodies;
    const self = this.#self;
    const leastCosine = this.#leastCosine;
    const x = eye[0];
    const y = eye[1];
    const z = eye[2];
    const wraps =
      reachesEdge(x, radius, period[0]) || reachesEdge(y, radius, period[1]) || reachesEdge(z, radius, period[2]);
    for (let i = 0; i < total; i++) {
      const other = found[i];
      let dx = values[BODY * other] - x;
      let dy = values[BODY * other + 1] - y;
      let dz = values[BODY * other + 2] - z;
      if (wraps) {
        dx = shortest(dx, period[0]);
        dy = shortest(dy, period[1]);
        dz = shortest(dz, period[2]);
      }
      const apart = Math.sqrt(dx * dx + dy * dy + dz * dz);
      seen[end] = dx;
      seen[end + 1] = dy;
      seen[end + 2] = dz;
      seen[end + 3] = apart;
      seen[end + 4] = other;
      let visible = +(apart <= radius) & +(other !== self);
      if (leastCosine > -Infinity) visible &= +(dx * eye[3] + dy * eye[4] + dz * eye[5] >= leastCosine * apart);
      end += SEEN * visible;
    }
    this.#seenEnd = end;
    this.#gathered = radius;
  }
}

class Ring implements Zone {
  declare private readonly sight: Sight;
  declare private readonly start: number;
  declare private readonly end: number;

  constructor(sight: Sight, start: number, end: number) {
    this.sight = sight;
    this.start = start;
    this.end = end;
  }

  get count(): number {
    return this.end - this.start;
  }

  towards(): Vector {
    return this.sum("direction").unit();
  }

  away(): Vector {
    return this.towards().times(-1);
  }

  heading(own = Vector.zero): Vector {
    return this.sum("heading").plus(own).unit();
  }

  sum(of: "offset" | "direction" | "heading"): Vector {
    const { start, end } = this;
    const { seen, picked, bodies } = this.sight;
    let x = 0;
    let y = 0;
    let z = 0;
    if (of === "heading") {
      const { values } = bodies;
      for (let i = start; i < end; i++) {
        const at = BODY * (seen[picked[i] + 4] | 0);
        x += values[at + 3];
        y += values[at + 4];
        z += values[at + 5];
      }
    } else {
      const units = of === "direction";
      for (let i = start; i < end; i++) {
        const at = picked[i];
        // One that is on the very same spot lies in no direction.
        const weight = units && seen[at + 3] > 0 ? 1 / seen[at + 3] : 1;
        x += seen[at] * weight;
        y += seen[at + 1] * weight;
        z += seen[at + 2] * weight;
      }
    }
    return new Vector(x, y, z);
  }

  [Symbol.iterator](): Iterator<Neighbour> {
    const { seen, picked, bodies } = this.sight;
    const list: Neighbour[] = [];
    for (let i = this.start; i < this.end; i++) {
      const at = picked[i];
      const index = seen[at + 4];
      list.push({
        index,
        offset: vectorAt(seen, at),
        distance: seen[at + 3],
        heading: vectorAt(bodies.values, BODY * index + 3),
      });
    }
    return list.values();
  }
}

function vectorAt(values: Float64Array, at: number): Vector {
  return new Vector(values[at], values[at + 1], values[at + 2]);
}

function grown<T extends Float64Array | Int32Array>(old: T, larger: T): T {
  larger.set(old);
  return larger;
}

function reachesEdge(coordinate: number, radius: number, period: number): boolean {
  return period < Infinity && (coordinate <= radius || coordinate + radius >= period);
}

function shortest(offset: number, period: number): number {
  return 2 * offset > period ? offset - period : 2 * offset < -period ? offset + period : offset;
}
