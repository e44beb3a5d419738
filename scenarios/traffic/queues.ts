import { along, type Driver, type Hold } from "./driver.js";
import { CAR_LENGTH, STANDING_GAP, type Lane } from "./lane.js";

/** A car leaves the kerb only if the one behind is this many seconds away. */
const PULL_OUT_SECONDS = 4;

/**
 * Who is on each lane or has been let into it, the foremost first. No car overtakes, and cars from different lanes
 * never share a junction on their way into one lane, so this is also their order on the road.
 */
export class Queues {
  constructor(
    readonly lanes: readonly Lane[],
    private readonly holds: Map<number, Hold[]>,
  ) {}

  of(lane: number): readonly Hold[] {
    return this.holds.get(lane) ?? [];
  }

  ahead(hold: Hold): Hold | undefined {
    const queue = this.of(hold.lane);
    const at = queue.indexOf(hold);
    return at > 0 ? queue[at - 1] : undefined;
  }

  /** The first car of a lane that has not been let into the junction at its end. */
  head(lane: number): Hold | undefined {
    return this.of(lane).find(({ exit }) => exit === undefined);
  }

  /** Cars that have been let out do not count: each has room where it goes, so it is sure to leave. */
  hasRoom({ index, capacity }: Lane): boolean {
    let staying = 0;
    for (const { exit } of this.of(index)) if (exit === undefined) staying++;
    return staying < capacity;
  }

  /** Lets a car into the next lane of its route. */
  extend(driver: Driver): void {
    const last = driver.holds.at(-1)!;
    const lane = (last.exit = driver.trip!.route.pop()!);
    this.#insert({ driver, lane, start: last.start + this.lanes[last.lane].length }, this.of(lane).length);
  }

  /** Puts a parked car on a lane, if there is a gap. */
  pullOut(driver: Driver, lane: Lane): boolean {
    const queue = this.of(lane.index);
    const isAhead = (hold: Hold): boolean => along(hold) - CAR_LENGTH - STANDING_GAP >= lane.kerb;
    const isBehind = (hold: Hold): boolean =>
      hold.exit === undefined &&
      along(hold) + STANDING_GAP + PULL_OUT_SECONDS * hold.driver.speed <= lane.kerb - CAR_LENGTH;
    if (!this.hasRoom(lane) || !queue.every((hold) => isAhead(hold) || isBehind(hold))) return false;
    this.#insert({ driver, lane: lane.index, start: driver.odometer - lane.kerb }, queue.filter(isAhead).length);
    return true;
  }

  /** Gives up the lanes and junctions that a car has left behind. */
  release({ holds }: Driver): void {
    while (holds.length > 1 && along(holds[1]) - CAR_LENGTH >= this.lanes[holds[1].lane].lead)
      this.#remove(holds.shift()!);
  }

  park(driver: Driver): void {
    for (const hold of driver.holds) this.#remove(hold);
    Object.assign(driver, { kerb: driver.holds.at(-1)!.lane, holds: [], speed: 0, askingSince: undefined });
  }

  #insert(hold: Hold, at: number): void {
    if (!this.holds.has(hold.lane)) this.holds.set(hold.lane, []);
    this.holds.get(hold.lane)!.splice(at, 0, hold);
    hold.driver.holds.push(hold);
  }

  #remove(hold: Hold): void {
    const queue = this.holds.get(hold.lane)!;
    queue.splice(queue.indexOf(hold), 1);
    if (queue.length === 0) this.holds.delete(hold.lane);
  }
}
