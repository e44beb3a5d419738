import type { Arena } from "../arena.js";
import { Crowd } from "../crowd.js";
import type { Vector } from "../vector.js";
import type { Resident } from "./residents.js";

/** @internal */
export interface PointResident extends Resident {
  $point: Vector;
  /** Where the index has it. Undefined if the index cannot find it. */
  $indexed: Vector | undefined;
}

/** Makes up for rounding, so that the index's age never decides who is found. */
const MARGIN = 1 + 1e-9;

/**
 * @internal Finds agents that move between searches. A `Crowd` holds where they were: a search of it is widened by the
 * longest move since, and the few that are new or have jumped are looked at one by one.
 */
export class MovingIndex {
  /** In the order of their arrival. */
  readonly agents = new Set<PointResident>();
  readonly #arena: Arena;
  readonly #crowd = new Crowd();
  readonly #unindexed = new Set<PointResident>();
  #indexed: PointResident[] = [];
  #arrivals = 0;
  #changes = 0;
  #drift = 0;
  /** A longer move is a jump. */
  #lastRadius = 0;

  constructor(arena: Arena) {
    this.#arena = arena;
  }

  add(agent: PointResident, point: Vector): void {
    agent.$place = this.#arrivals++;
    agent.$point = point;
    agent.$indexed = undefined;
    this.agents.add(agent);
    this.#unindexed.add(agent);
  }

  remove(agent: PointResident): void {
    agent.$place = -1;
    agent.$indexed = undefined;
    this.agents.delete(agent);
    this.#unindexed.delete(agent);
    this.#changes++;
  }

  move(agent: PointResident, point: Vector): void {
    agent.$point = point;
    this.#changes++;
    if (agent.$indexed === undefined) return;
    const { length } = this.#arena.offset(agent.$indexed, point);
    if (length <= this.#lastRadius) return void (this.#drift = Math.max(this.#drift, length));
    agent.$indexed = undefined;
    this.#unindexed.add(agent);
  }

  /** In the order of their arrival. */
  within(centre: Vector, radius: number): PointResident[] {
    const { size } = this.agents;
    if (this.#changes > size || this.#unindexed.size > 2 * Math.sqrt(size)) this.#rebuild();
    this.#lastRadius = radius;
    const isNear = (agent: PointResident): boolean => this.#arena.offset(centre, agent.$point).length <= radius;
    const found: PointResident[] = [];
    if (this.#indexed.length > 0) {
      for (const { index } of this.#crowd.near(centre, (radius + this.#drift) * MARGIN + MARGIN - 1)) {
        const agent = this.#indexed[index];
        if (agent.$indexed !== undefined && isNear(agent)) found.push(agent);
      }
    }
    const sorted = found.length;
    for (const agent of this.#unindexed) if (isNear(agent)) found.push(agent);
    return found.length > sorted ? found.sort((a, b) => a.$place - b.$place) : found;
  }

  #rebuild(): void {
    const { dimensions, period } = this.#arena;
    const positions = new Float64Array(this.agents.size * dimensions);
    this.#indexed = [...this.agents];
    this.#indexed.forEach((agent, index) => {
      const { x, y, z } = (agent.$indexed = agent.$point);
      positions[index * dimensions] = x;
      positions[index * dimensions + 1] = y;
      if (dimensions === 3) positions[index * 3 + 2] = z;
    });
    this.#crowd.update(positions, undefined, dimensions, period);
    this.#unindexed.clear();
    this.#changes = this.#drift = 0;
  }
}
