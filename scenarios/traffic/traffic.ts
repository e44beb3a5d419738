import { Random } from "fusim";
import { along, type Driver, type Hold, type Trip } from "./driver.js";
import { nextMove, type Style } from "./following.js";
import { approachOf, giveWay, gridlocked, type Approach } from "./junctions.js";
import type { Network } from "./network.js";
import { Queues } from "./queues.js";
import { Router } from "./router.js";

/** A car that has no way round a barrier parks this near to it. */
const PARKING_METRES = 2;
/** Long enough for the others to take the room that it has made. */
const PULL_OVER_SECONDS = 20;

/** All that changes as the cars drive. */
export interface TrafficState {
  readonly drivers: Driver[];
  readonly holds: Map<number, Hold[]>;
}

export interface Habits extends Style {
  readonly patience: number;
  readonly memory: number;
  readonly rest: number;
  /** For each car. 0 is no end. */
  readonly trips: number;
}

/** What the cars make known. */
export interface Listener {
  found(driver: Driver, road: string, blocked: boolean): void;
  ended(driver: Driver, trip: Trip, arrived: boolean): void;
}

/** Cars on a network. It knows nothing of the federation. */
export class Traffic {
  /** The roads that really are blocked. */
  blocked: ReadonlySet<string> = new Set();
  readonly #router: Router;
  readonly #queues: Queues;

  constructor(
    readonly network: Network,
    private readonly state: TrafficState,
    private readonly habits: Habits,
    private readonly listener: Listener,
  ) {
    this.#router = new Router(network);
    this.#queues = new Queues(network.lanes, state.holds);
  }

  step(time: number, dt: number): void {
    const queues = this.#queues;
    const { drivers } = this.state;
    const approaches = drivers.flatMap((driver) => (driver.holds.length > 0 && this.#approach(driver, time, dt)) || []);
    giveWay(approaches, queues, time, this.habits.patience);
    const locked = gridlocked(approaches, queues, time);
    for (const driver of drivers) if (driver.holds.length === 0 && time > driver.restsUntil) this.#setOff(driver, time);
    for (const { driver } of locked) {
      queues.park(driver);
      driver.trip!.pullOvers++;
      driver.restsUntil = time + PULL_OVER_SECONDS;
    }

    const driving = drivers.filter(({ holds }) => holds.length > 0);
    const moves = driving.map((driver) => nextMove(driver, queues, this.habits, dt));
    driving.forEach((driver, index) => {
      driver.odometer += moves[index].way;
      driver.speed = moves[index].speed;
      queues.release(driver);
      const last = driver.holds.at(-1)!;
      if (driver.trip!.route.length === 0 && along(last) >= this.network.lanes[last.lane].kerb)
        this.#end(driver, time, true);
    });
  }

  /** Tells a driver how a road is. It looks for another route if that may change its mind. */
  learn(driver: Driver, road: string, blocked: boolean, time: number): void {
    const isNews = driver.blocked.has(road) !== blocked;
    if (blocked) driver.blocked.set(road, time);
    else driver.blocked.delete(road);
    const { trip, holds } = driver;
    const { lanes } = this.network;
    if (!isNews || !trip || (blocked && !trip.route.some((lane) => lanes[lane].road.id === road))) return;
    trip.route = this.#router.route(lanes[holds.at(-1)?.lane ?? driver.kerb], lanes[trip.goal], driver.blocked)!;
  }

  /** A driver sees whether a road is blocked only from the junction where it begins. */
  #approach(driver: Driver, time: number, dt: number): Approach | undefined {
    const approach = approachOf(driver, this.#queues, this.habits, dt);
    if (!approach?.isDue) return approach;
    const { from, passage, distance } = approach;
    const barrier = passage.find(({ road }) => this.blocked.has(road.id));
    const isSurprise = barrier && !driver.blocked.has(barrier.road.id);
    const news = isSurprise
      ? barrier
      : from.exits.find(({ road: { id } }) => driver.blocked.has(id) && !this.blocked.has(id));
    if (news) {
      if (isSurprise) driver.trip!.barriers++;
      this.learn(driver, news.road.id, news === barrier, time);
      this.listener.found(driver, news.road.id, news === barrier);
      return undefined;
    }
    if (barrier && distance <= PARKING_METRES) this.#end(driver, time, false);
    return barrier ? undefined : approach;
  }

  #setOff(driver: Driver, time: number): void {
    const trip = (driver.trip ??= this.#plan(driver, time));
    if (trip && this.#queues.pullOut(driver, this.network.lanes[driver.kerb])) trip.began ??= time;
  }

  /** Returns nothing if the goal that it drew is no trip. It then draws again in the next step. */
  #plan(driver: Driver, time: number): Trip | undefined {
    const random = new Random(driver.luck, `trip ${driver.draws++}`);
    const { lanes, ends } = this.network;
    const from = lanes[driver.kerb];
    const to = random.pick(ends);
    for (const [road, learnt] of driver.blocked) if (time - learnt > this.habits.memory) driver.blocked.delete(road);
    const route = from !== to && this.#router.route(from, to, driver.blocked);
    // On a map of one-way roads that lead nowhere, it has left the map and comes in again somewhere else.
    if (route === undefined) driver.kerb = random.pick(ends).index;
    driver.odometer = 0;
    return route ? { goal: to.index, route, barriers: 0, pullOvers: 0 } : undefined;
  }

  #end(driver: Driver, time: number, arrived: boolean): void {
    const { rest, trips } = this.habits;
    this.listener.ended(driver, driver.trip!, arrived);
    this.#queues.park(driver);
    driver.trip = undefined;
    const pause = new Random(driver.luck, `rest ${++driver.tripsEnded}`).exponential(rest);
    driver.restsUntil = trips > 0 && driver.tripsEnded >= trips ? Infinity : time + pause;
  }
}
