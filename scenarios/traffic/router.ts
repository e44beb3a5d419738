import type { Lane } from "./lane.js";
import type { Network } from "./network.js";

const U_TURN_SECONDS = 20;
/** A blocked road is a last resort, so that a car whose goal is cut off still drives as far as the barrier. */
const BLOCKED_SECONDS = 1e7;

/** Finds the quickest routes at the speed limits, by A*. */
export class Router {
  readonly #lanes: readonly Lane[];
  readonly #topSpeed: number;
  /** By lane: the seconds to its end, the lane before it, and the search for which those two hold. */
  readonly #seconds: Float64Array;
  readonly #before: Int32Array;
  readonly #search: Float64Array;
  #searches = 0;

  constructor({ lanes }: Network) {
    this.#lanes = lanes;
    this.#topSpeed = lanes.reduce((top, { limit }) => Math.max(top, limit), 0);
    this.#seconds = new Float64Array(lanes.length);
    this.#before = new Int32Array(lanes.length);
    this.#search = new Float64Array(lanes.length);
  }

  /** The numbers of the lanes after `from` up to `to`, the last first. `blocked` holds ids of roads. */
  route(from: Lane, to: Lane, blocked: { has(road: string): boolean }): number[] | undefined {
    const [seconds, before, search] = [this.#seconds, this.#before, this.#search];
    const stamp = ++this.#searches;
    const goal = to.course.at(-1)!;
    const open = new Heap();
    const reach = (lane: Lane, previous: number, time: number): void => {
      const { index, course } = lane;
      if (Math.abs(search[index]) === stamp && seconds[index] <= time) return;
      [search[index], seconds[index], before[index]] = [stamp, time, previous];
      const { x, y } = course[course.length - 1];
      open.push(time + Math.sqrt((x - goal.x) ** 2 + (y - goal.y) ** 2) / this.#topSpeed, index);
    };

    reach(from, -1, 0);
    for (let index = open.pop(); index !== undefined; index = open.pop()) {
      if (index === to.index) {
        const route = [];
        for (let at = index; at !== from.index; at = before[at]) route.push(at);
        return route;
      }
      // A negative stamp marks a lane whose exits have been tried.
      if (search[index] < 0) continue;
      search[index] = -stamp;
      const { exits, opposite } = this.#lanes[index];
      for (const exit of exits) {
        const extra =
          (exit === opposite ? U_TURN_SECONDS : 0) + (exit !== to && blocked.has(exit.road.id) ? BLOCKED_SECONDS : 0);
        reach(exit, index, seconds[index] + exit.length / exit.limit + extra);
      }
    }
    return undefined;
  }
}

/** A binary heap that gives the item with the least key first. */
class Heap {
  readonly #keys: number[] = [];
  readonly #items: number[] = [];

  push(key: number, item: number): void {
    let at = this.#keys.length;
    for (let up = (at - 1) >> 1; at > 0 && this.#keys[up] > key; at = up, up = (at - 1) >> 1)
      this.#put(at, this.#keys[up], this.#items[up]);
    this.#put(at, key, item);
  }

  pop(): number | undefined {
    const keys = this.#keys;
    const top = this.#items[0];
    const [key, item] = [keys.pop()!, this.#items.pop()!];
    let at = 0;
    for (let down = 1; down < keys.length; at = down, down = 2 * at + 1) {
      if (down + 1 < keys.length && keys[down + 1] < keys[down]) down++;
      if (keys[down] >= key) break;
      this.#put(at, keys[down], this.#items[down]);
    }
    if (keys.length > 0) this.#put(at, key, item);
    return top;
  }

  #put(at: number, key: number, item: number): void {
    this.#keys[at] = key;
    this.#items[at] = item;
  }
}
