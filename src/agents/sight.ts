import { Bands } from "./bands.js";
import { Bodies, BODY, INDEX, type Finder } from "./bodies.js";
import { Buckets } from "./buckets.js";
import type { Neighbour, Neighbours, Zone } from "./neighbours.js";
import { Vector } from "./vector.js";

/** Up to this many agents, bands are quicker than buckets. */
const SMALL_CROWD = 768;
/** Keeps rounding in the search from deciding who is at the very edge of a zone. */
const MARGIN = 1 + 1e-9;

/** How far one may look, and who says so. */
export interface Limit {
  readonly distance: number;
  readonly whose: string;
}

export const NO_LIMIT: Limit = { distance: Infinity, whose: "" };
let promised = NO_LIMIT;

/** Holds every look that `work` takes, at any crowd, to a limit. */
export function withinSight<T>(limit: Limit, work: () => T): T {
  promised = limit;
  try {
    return work();
  } finally {
    promised = NO_LIMIT;
  }
}

/**
 * One look at a crowd after another. Models spend most of their time here, so the inner loops keep to plain variables,
 * and count with `+(condition)` where the processor could not predict a branch.
 */
export class Sight implements Neighbours {
  readonly bodies = new Bodies();
  /** The body that looks. */
  readonly eye = new Float64Array(BODY);
  limit = NO_LIMIT;

  readonly #bands = new Bands();
  readonly #buckets = new Buckets();
  #finder: Finder = this.#bands;
  /** A slot for each neighbour of this look: its offset and squared distance, and where it starts in the finder's values. */
  #offsets = new Float64Array(0);
  #starts = new Int32Array(0);
  /** A zone is the slots that a search has filled, or else a stretch of this list of slots. */
  #members = new Int32Array(0);
  /** The slots that the last search has filled, and the least of their squared distances. */
  #first = 0;
  #end = 0;
  #least = Infinity;
  #used = 0;
  #self = 0;
  #fieldOfView = Infinity;
  /** The signed square of the cosine at the edge of the field of view. Comparing squares saves taking roots. */
  #edge = -1;
  /** The radius that the finder was built for in this step, and the one that this look has gathered. */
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
    if (fieldOfView !== this.#fieldOfView) this.#edge = signedSquare(Math.cos(fieldOfView / 2));
    this.#fieldOfView = fieldOfView;
    this.#self = self;
    this.#gathered = -1;
    this.#used = 0;
    return this;
  }

  within(radius: number): Zone {
    return this.between(-1, radius);
  }

  between(inner: number, outer: number): Zone {
    if (!(outer >= 0 && outer <= promised.distance && outer <= this.limit.distance)) refuse(outer, this.limit);
    if (outer > this.#asked) this.#asked = outer;
    if (outer > this.#gathered) this.#gather(Math.max(this.#asked, this.#reach));

    if (inner < 0 && outer === this.#gathered) return new Ring(this, this.#first, this.#end, undefined);
    const start = this.#used;
    if (outer * outer >= this.#least) this.#pick(inner < 0 ? -1 : inner * inner, outer * outer);
    return new Ring(this, start, this.#used, this.#members);
  }

  indexOf(slot: number): number {
    return this.#finder.values[this.#starts[slot] + INDEX];
  }

  sumOfHeadings(start: number, end: number, members?: Int32Array): Vector {
    const starts = this.#starts;
    const { values } = this.#finder;
    const deep = this.bodies.dimensions === 3;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = start; i < end; i++) {
      const at = starts[members === undefined ? i : members[i]];
      x += values[(at + 3) | 0];
      y += values[(at + 4) | 0];
      if (deep) z += values[(at + 5) | 0];
    }
    return new Vector(x, y, z);
  }

  sumOfOffsets(start: number, end: number, units: boolean, members?: Int32Array): Vector {
    const offsets = this.#offsets;
    const deep = this.bodies.dimensions === 3;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = start; i < end; i++) {
      const at = (members === undefined ? i : members[i]) << 2;
      // One that is on the very same spot lies in no direction.
      const weight = units ? 1 / (Math.sqrt(offsets[at | 3]) || 1) : 1;
      x += offsets[at] * weight;
      y += offsets[at | 1] * weight;
      if (deep) z += offsets[at | 2] * weight;
    }
    return new Vector(x, y, z);
  }

  #pick(above: number, upTo: number): void {
    const end = this.#end;
    this.#makeRoom(end - this.#first);
    const members = this.#members;
    const offsets = this.#offsets;
    let used = this.#used;
    for (let slot = this.#first; slot < end; slot++) {
      const square = offsets[(slot << 2) | 3];
      members[used] = slot;
      used = (used + (+(square > above) & +(square <= upTo))) | 0;
    }
    this.#used = used;
  }

  #gather(radius: number): void {
    const { bodies, eye } = this;
    // Building moves the bodies, so it must wait while this look has zones.
    if (radius > 2 * this.#built && this.#used === 0) this.#finder.build(bodies, (this.#built = radius));
    const total = this.#finder.search(eye, radius * MARGIN);
    this.#makeRoom(total);

    const { found, values } = this.#finder;
    const { period, sizeX, sizeY, sizeZ, inverseX, inverseY, inverseZ } = bodies;
    const offsets = this.#offsets;
    const starts = this.#starts;
    const self = this.#self < 0 ? -1 : this.#finder.startOf(this.#self);
    const deep = bodies.dimensions === 3;
    const narrow = this.#fieldOfView < 2 * Math.PI;
    const edge = this.#edge;
    const x = eye[0];
    const y = eye[1];
    const z = eye[2];
    const wraps =
      reachesEdge(x, radius, period[0]) || reachesEdge(y, radius, period[1]) || reachesEdge(z, radius, period[2]);
    const most = radius * radius;
    let least = Infinity;
    let slot = (this.#first = this.#used);
    for (let i = 0; i < total; i++) {
      const at = found[i];
      if (at === self) continue;
      let dx = values[at] - x;
      let dy = values[(at + 1) | 0] - y;
      let dz = deep ? values[(at + 2) | 0] - z : 0;
      if (wraps) {
        dx = shortest(dx, sizeX, inverseX);
        dy = shortest(dy, sizeY, inverseY);
        if (deep) dz = shortest(dz, sizeZ, inverseZ);
      }
      const square = dx * dx + dy * dy + dz * dz;
      if (square < least) least = square;
      offsets[slot << 2] = dx;
      offsets[(slot << 2) | 1] = dy;
      if (deep) offsets[(slot << 2) | 2] = dz;
      offsets[(slot << 2) | 3] = square;
      starts[slot] = at;
      let seen = +(square <= most);
      if (narrow) seen &= 1 ^ +(signedSquare(dx * eye[3] + dy * eye[4] + dz * eye[5]) < edge * square);
      slot = (slot + seen) | 0;
    }
    this.#used = this.#end = slot;
    this.#least = least;
    this.#gathered = radius;
  }

  #makeRoom(more: number): void {
    if (this.#used + more <= this.#members.length) return;
    const slots = 2 * (this.#used + more);
    this.#offsets = enlarged(this.#offsets, new Float64Array(4 * slots));
    this.#starts = enlarged(this.#starts, new Int32Array(slots));
    this.#members = enlarged(this.#members, new Int32Array(slots));
  }
}

class Ring implements Zone {
  declare private readonly sight: Sight;
  declare private readonly start: number;
  declare private readonly end: number;
  declare private readonly members: Int32Array | undefined;

  constructor(sight: Sight, start: number, end: number, members: Int32Array | undefined) {
    this.members = members;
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
    if (this.start === this.end) return Vector.zero;
    return of === "heading"
      ? this.sight.sumOfHeadings(this.start, this.end, this.members)
      : this.sight.sumOfOffsets(this.start, this.end, of === "direction", this.members);
  }

  [Symbol.iterator](): Iterator<Neighbour> {
    const { sight } = this;
    const list: Neighbour[] = [];
    for (let at = this.start; at < this.end; at++) {
      const slot = this.members?.[at] ?? at;
      const offset = sight.sumOfOffsets(slot, slot + 1, false);
      list.push({
        index: sight.indexOf(slot),
        offset,
        distance: offset.length,
        heading: sight.sumOfHeadings(slot, slot + 1),
      });
    }
    return list.values();
  }
}

function refuse(radius: number, limit: Limit): never {
  if (!(radius >= 0)) throw new RangeError(`A radius must be a number from 0 up, not ${radius}.`);
  const { distance, whose } = radius > promised.distance ? promised : limit;
  throw new RangeError(`An agent looked ${radius} far, but ${whose} declares a sight of ${distance}.`);
}

function enlarged<T extends Float64Array | Int32Array>(old: T, larger: T): T {
  larger.set(old);
  return larger;
}

function signedSquare(value: number): number {
  return value * Math.abs(value);
}

function reachesEdge(coordinate: number, radius: number, period: number): boolean {
  return period < Infinity && (coordinate <= radius || coordinate + radius >= period);
}

/** `size` and `inverse` are the period and one over it, or both 0 in open space. */
function shortest(offset: number, size: number, inverse: number): number {
  return offset - size * Math.floor(offset * inverse + 0.5);
}
