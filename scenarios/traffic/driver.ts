/** A car and its driver. It is plain data, as checkpoints need, so it names lanes by their numbers. */
export interface Driver {
  readonly id: string;
  /** It seeds the trips, so that they are the same whatever happens on the way. */
  readonly luck: number;
  readonly informed: boolean;
  /** The roads that it takes for blocked, each with the time at which it learnt that. */
  readonly blocked: Map<string, number>;
  /** How often it has drawn a goal. */
  draws: number;
  tripsEnded: number;
  /** When it sets off next. */
  restsUntil: number;
  trip?: Trip;
  /** The lane beside which it is parked, or was last. */
  kerb: number;

  /** How far its front has come on this trip. */
  odometer: number;
  speed: number;
  /** The lanes that it is on or has been let into, in order. There are none while it is parked. */
  holds: Hold[];
  /** Since when it has wanted to cross the next junction. */
  askingSince?: number;
}

export interface Trip {
  readonly goal: number;
  /** The lanes still to be let into, the next one last. */
  route: number[];
  began?: number;
  barriers: number;
  pullOvers: number;
}

/** A car's place in the queue of a lane. It lasts until the car's rear is clear of the junction at the lane's end. */
export interface Hold {
  readonly driver: Driver;
  readonly lane: number;
  /** What the odometer reads when the car's front is at the start of the lane. */
  readonly start: number;
  /** The lane that the car turns into, once it may. From then on, it occupies the junction. */
  exit?: number;
}

export function newDriver(id: string, luck: number, informed: boolean, kerb: number, restsUntil: number): Driver {
  const parked = { trip: undefined, odometer: 0, speed: 0, holds: [], askingSince: undefined };
  return { id, luck, informed, blocked: new Map(), draws: 0, tripsEnded: 0, kerb, restsUntil, ...parked };
}

/** How far the car's front is along the lane. It is negative before the lane, and over its length after it. */
export function along({ driver, start }: Hold): number {
  return driver.odometer - start;
}
