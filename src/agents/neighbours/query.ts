import { Vector } from "../vector.js";
import {
  Bodies,
  COUNT,
  DIRECTIONS,
  HEADINGS,
  OFFSETS,
  placeOf,
  type RangeSearch,
  signedSquare,
  squareOf,
  Viewpoint,
  WIDTH,
} from "./bodies.js";
import { noteBatched } from "./inlining.js";
import { loadKernel } from "./kernel.js";
import { PlainSearch } from "./js-search.js";
import { BodyTree } from "./tree.js";
import { MAX_ZONES } from "./variants.js";
import { VectorSearch } from "./vector-search.js";
import type { Neighbour, Neighbours, Zone } from "./zone.js";

/** How far an agent may look, and who says so. */
export interface SightLimit {
  readonly distance: number;
  readonly whose: string;
}

export const NO_LIMIT: SightLimit = { distance: Infinity, whose: "" };
let declared = NO_LIMIT;

/** Holds every search from now on, in any crowd, to a limit. */
export function declareSight(limit: SightLimit): void {
  declared = limit;
}

/** The same, until `work` is over. */
export function withSight<T>(limit: SightLimit, work: () => T): T {
  const before = declared;
  declared = limit;
  try {
    return work();
  } finally {
    declared = before;
  }
}

const LEAST_ASKS = 512;
const NO_BLOCK = -2;

/**
 * Answers one agent after another about a crowd. Most models ask for the same zones in every step, so those of the last
 * step are added up beforehand in batches: in the order of the tiles, and on all cores. Any other zone is searched for
 * when it is asked. Both ways give the same bits, and the model's own code runs in its own order on one thread.
 */
export class NeighbourQuery implements Neighbours {
  readonly view = new Viewpoint(new Bodies());
  limit = NO_LIMIT;
  /** Holds the totals that `totals` last found. */
  numbers: Float64Array;
  dimensions = 2;
  /** Where the present agent's totals start, or -1 if no batch has them. */
  row = -1;

  readonly #tree = new BodyTree(this.view);
  readonly #vector?: VectorSearch;
  readonly #search: RangeSearch;
  #fieldOfView = Infinity;
  /** The zone whose totals were last searched for singly, with their parts and place. No parts if the agent is new. */
  readonly #single = { inner: 0.5, outer: 0.5, parts: 0, at: 0 };
  /** The greatest radius of this step, and of the one before. The tiles are made for it. */
  #radius = 0;
  #lastRadius = 0;

  /** The zones that agents have asked for. Those in this step's batches come first. */
  readonly #zones: Ring[] = [];
  /** The field of view that `#zones` are of, and the numbers that each agent has in the batches. */
  #batchEdge = NaN;
  #width = 0;
  /** The block whose totals are ready, where they would start for index 0, and the first block that is yet to come. */
  #block = NO_BLOCK;
  #blockBits = 0;
  #base = 0;
  #nextBlock = 0;
  #batchedTurns = 0;

  constructor(kernel = loadKernel() ?? null) {
    this.#vector = kernel ? new VectorSearch(this.view, kernel) : undefined;
    this.#search = this.#vector ?? new PlainSearch(this.view, this.#tree);
    this.numbers = this.#search.numbers;
  }

  /** Call it when the bodies have changed. */
  reset(): void {
    const { count, dimensions } = this.view.bodies;
    this.dimensions = dimensions;
    this.#tree.reset();
    if (this.view.index >= count) this.view.index = -1;
    this.#planBatches(count);
    for (let k = 0; k < this.#zones.length; k++) this.#zones[k].asks = 0;
  }

  /** Chooses the zones of the batches, from what so many agents have asked. */
  #planBatches(agents: number): void {
    this.#forgetTotals();
    this.#nextBlock = 0;
    this.#lastRadius = this.#radius;
    this.#radius = 0;
    if (!this.#vector) return;
    const zones = this.#zones;
    const { dimensions } = this;
    // Finding the neighbours costs most, so once it pays for one zone it pays for rarer ones too.
    let pays = false;
    for (let k = 0; k < zones.length; k++) pays ||= 2 * zones[k].asks >= agents;
    let kept = 0;
    for (let k = 0, at = 0; k < zones.length; k++) {
      const zone = zones[k];
      const parts = (zone.parts = pays && 8 * zone.asks >= agents ? zone.wanted : 0);
      if (parts === 0) continue;
      zones[kept++] = zone;
      zone.sumAt = at;
      zone.headingsAt = at + placeOf(HEADINGS, parts, dimensions);
      zone.countAt = at + placeOf(COUNT, parts, dimensions);
      at += placeOf(WIDTH, parts, dimensions);
      if (zone.outer > this.#lastRadius) this.#lastRadius = zone.outer;
    }
    if (kept < zones.length) zones.length = kept;
    if (kept > 0) noteBatched(this.view.bodies.count, (this.#batchedTurns += this.view.bodies.count));
    // The parts of a split model have a core each.
    this.#vector.reset(zones, this.limit === NO_LIMIT);
    this.#blockBits = this.#vector.blockBits;
    this.#width = this.#vector.width;
  }

  /** Turns to the body at `index`, or at -1 to the outsider. */
  lookFrom(index: number, fieldOfView: number): this {
    if (fieldOfView !== this.#fieldOfView) {
      this.#fieldOfView = fieldOfView;
      this.view.edge = fieldOfView < 2 * Math.PI ? signedSquare(Math.cos(fieldOfView / 2)) : -Infinity;
    }
    this.view.index = index;
    this.#single.parts = 0;
    const isReady = index >> this.#blockBits === this.#block && this.view.edge === this.#batchEdge;
    this.row = isReady ? this.#base + index * this.#width : -1;
    return this;
  }

  within(radius: number): Zone {
    return this.between(-1, radius);
  }

  between(inner: number, outer: number): Zone {
    if (!(outer >= 0 && outer <= declared.distance && outer <= this.limit.distance)) refuse(outer, this.limit);
    const zones = this.#zones;
    for (let k = 0; k < zones.length; k++) if (zones[k].outer === outer && zones[k].inner === inner) return zones[k];
    return new Ring(this, inner, outer);
  }

  /** `within`, whatever sight has been declared. */
  unlimited(radius: number): Zone {
    return new Ring(this, -1, radius);
  }

  /** Whether the totals at `row` are still there. */
  get isIntact(): boolean {
    return this.#vector!.isIntact;
  }

  /** Where in `numbers` a part of a zone's totals is, until the next call. It is too long for V8 to inline. */
  totals(inner: number, outer: number, part: number): number {
    const { index, edge } = this.view;
    const zones = this.#zones;
    if (zones.length === 0) this.#batchEdge = edge;
    let zone: Ring | undefined;
    if (index >= 0 && edge === this.#batchEdge && this.#vector) {
      for (const each of zones)
        if (each.outer === outer && each.inner === inner && ~(each.wanted | part) & (OFFSETS | DIRECTIONS))
          zone ??= each;
      if (!zone && zones.length < MAX_ZONES) zones.push((zone = new Ring(this, inner, outer)));
    }
    if (zone) {
      zone.asks++;
      zone.wanted |= part;
      // A new crowd has no last step, so its first agents stand in.
      if (this.#width === 0 && zone.asks >= LEAST_ASKS && 16 * zone.asks >= this.view.bodies.count)
        this.#planBatches(zone.asks);
      // Blocks come in order, so agents that ask in another order cost at most one batch each.
      if (zone.parts & part && index >> this.#blockBits >= this.#nextBlock) this.#addUpBlock(index);
      if (zone.parts & part && this.row >= 0 && this.isIntact)
        return this.row + (part === COUNT ? zone.countAt : part === HEADINGS ? zone.headingsAt : zone.sumAt);
    }
    const single = this.#single;
    this.#prepare(outer);
    if (single.outer !== outer || single.inner !== inner || (single.parts & part) === 0) {
      const sum = part === OFFSETS ? OFFSETS : DIRECTIONS;
      single.at = this.#search.add((single.inner = inner), (single.outer = outer), sum);
      single.parts = sum | HEADINGS | COUNT;
    }
    return single.at + placeOf(part, single.parts, this.dimensions);
  }

  list(inner: number, outer: number): Neighbour[] {
    this.#prepare(outer);
    this.view.locate();
    return this.#search.list(inner, outer).map((index) => this.view.neighbour(index));
  }

  nearest(inner: number, outer: number, count: number): Neighbour[] {
    if (!(count >= 0 && Math.floor(count) === count))
      throw new RangeError(`A number of neighbours must be a whole number from 0 up, not ${count}.`);
    const most = Math.min(count, this.view.bodies.count);
    return this.#tree.search(squareOf(inner), outer * outer, most).map((index) => this.view.neighbour(index));
  }

  #addUpBlock(index: number): void {
    const block = index >> this.#blockBits;
    this.#prepare(0);
    const follows = block === this.#block + 1;
    const first = this.#vector!.batch(block, follows);
    this.#base = first - (block << this.#blockBits) * this.#width;
    this.#nextBlock = (this.#block = block) + 1;
    this.row = this.#base + index * this.#width;
  }

  #prepare(radius: number): void {
    if (radius > this.#radius) this.#radius = radius;
    if (this.#vector?.prepare(Math.max(this.#radius, this.#lastRadius)) !== false) return;
    this.numbers = this.#vector.numbers;
    this.#forgetTotals();
  }

  #forgetTotals(): void {
    this.#block = NO_BLOCK;
    this.row = -1;
    this.#single.parts = 0;
  }
}

/** A zone of whichever agent is looking. One that is often asked for is kept, and knows its place in the batches. */
class Ring implements Zone {
  asks = 0;
  /** The parts that have been asked for, and those of them that this step's batches have. */
  wanted = 0;
  parts = 0;
  /** Where those lie among the totals of an agent. */
  sumAt = 0;
  headingsAt = 0;
  countAt = 0;
  declare readonly query: NeighbourQuery;
  declare readonly inner: number;
  declare readonly outer: number;

  constructor(query: NeighbourQuery, inner: number, outer: number) {
    this.query = query;
    this.inner = inner;
    this.outer = outer;
  }

  get count(): number {
    const at = this.#find(COUNT, this.countAt);
    return this.query.numbers[at] | 0;
  }

  towards(): Vector {
    return this.#vector(DIRECTIONS, this.sumAt).unit();
  }

  away(): Vector {
    return this.towards().times(-1);
  }

  heading(own = Vector.zero): Vector {
    return this.#vector(HEADINGS, this.headingsAt).plus(own).unit();
  }

  sum(of: "offset" | "direction" | "heading"): Vector {
    const part = of === "heading" ? HEADINGS : of === "direction" ? DIRECTIONS : OFFSETS;
    return this.#vector(part, part === HEADINGS ? this.headingsAt : this.sumAt);
  }

  nearest(): Neighbour | undefined;
  nearest(count: number): Neighbour[];
  nearest(count?: number): Neighbour | Neighbour[] | undefined {
    const found = this.query.nearest(this.inner, this.outer, count ?? 1);
    return count === undefined ? found[0] : found;
  }

  [Symbol.iterator](): Iterator<Neighbour> {
    return this.query.list(this.inner, this.outer).values();
  }

  #vector(part: number, place: number): Vector {
    const at = this.#find(part, place);
    const { numbers, dimensions } = this.query;
    return new Vector(numbers[at], numbers[at + 1], dimensions === 3 ? numbers[at + 2] : 0);
  }

  #find(part: number, place: number): number {
    const { query } = this;
    if ((this.parts & part) === 0 || query.row < 0 || !query.isIntact)
      return query.totals(this.inner, this.outer, part);
    this.asks++;
    return query.row + place;
  }
}

function refuse(radius: number, limit: SightLimit): never {
  if (!(radius >= 0)) throw new RangeError(`A radius must be a number from 0 up, not ${radius}.`);
  const { distance, whose } = radius > declared.distance ? declared : limit;
  throw new RangeError(`An agent looked ${radius} far, but ${whose} declares a sight of ${distance}.`);
}
