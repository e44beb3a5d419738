/** In metres: a car, the gap that it leaves when it stands, and how far a junction reaches into each of its roads. */
export const CAR_LENGTH = 4.5;
export const STANDING_GAP = 2;
export const JUNCTION_REACH = 6;
/** On a shorter lane, no car can stand clear of both junctions. */
export const SHORTEST_LANE = 2 * JUNCTION_REACH + CAR_LENGTH + STANDING_GAP;

export interface Place {
  readonly x: number;
  readonly y: number;
}

/** What driving needs of a `Road` object. */
export interface RoadPlan {
  readonly id: string;
  readonly course: readonly Place[];
  readonly start: number;
  readonly end: number;
  readonly forwardLimit: number;
  readonly backwardLimit: number;
  readonly rank: number;
}

/** One direction of a road. */
export class Lane {
  /** How far along it each corner of its course is. */
  readonly marks: number[] = [0];
  readonly length: number;
  /** How many cars can stand on it. */
  readonly capacity: number;
  opposite?: Lane;
  /** The lanes that leave the junction at its end, and those that come to it, this one included. */
  exits: readonly Lane[] = [];
  rivals: readonly Lane[] = [];

  constructor(
    readonly index: number,
    readonly road: RoadPlan,
    readonly isForward: boolean,
    readonly course: readonly Place[] = isForward ? road.course : [...road.course].reverse(),
    readonly limit: number = isForward ? road.forwardLimit : road.backwardLimit,
  ) {
    for (let at = 1; at < course.length; at++)
      this.marks.push(this.marks[at - 1] + Math.hypot(course[at].x - course[at - 1].x, course[at].y - course[at - 1].y));
    this.length = this.marks.at(-1)!;
    this.capacity = Math.max(0, Math.floor((this.length - 2 * JUNCTION_REACH) / (CAR_LENGTH + STANDING_GAP)));
  }

  /** Where the front of a car waits for the junction. */
  get stopLine(): number {
    return this.length - JUNCTION_REACH;
  }

  /** Where the front of a car is when its trip starts or ends here. */
  get kerb(): number {
    return (this.length + CAR_LENGTH) / 2;
  }
}

/** The lanes of a map, and how they connect. */
export class Network {
  readonly lanes: Lane[] = [];
  /** Where trips start and end: in the largest part of the map where every lane leads to every other. */
  readonly ends: readonly Lane[];

  constructor(roads: readonly RoadPlan[]) {
    const [leaving, coming] = [new Map<number, Lane[]>(), new Map<number, Lane[]>()];
    const at = (lists: Map<number, Lane[]>, junction: number): Lane[] =>
      lists.get(junction) ?? lists.set(junction, []).get(junction)!;
    const entries: Lane[][] = [];
    const add = (road: RoadPlan, isForward: boolean): Lane => {
      const [from, to] = isForward ? [road.start, road.end] : [road.end, road.start];
      const lane = new Lane(this.lanes.length, road, isForward);
      this.lanes.push(lane);
      at(leaving, from).push(lane);
      at(coming, to).push(lane);
      entries.push(at(coming, from));
      return Object.assign(lane, { exits: at(leaving, to), rivals: at(coming, to) });
    };
    for (const road of roads) {
      const lane = add(road, true);
      if (road.backwardLimit > 0) (lane.opposite = add(road, false)).opposite = lane;
    }
    const isLong = ({ capacity }: Lane): boolean => capacity > 0;
    const core = circuits(this.lanes, entries)
      .map((lanes) => lanes.filter(isLong))
      .reduce((best, lanes) => (lanes.length > best.length ? lanes : best), []);
    // A map of one-way roads may have no circuit at all.
    this.ends = core.length > 1 ? core : this.lanes.filter(isLong);
  }
}

/** The strongly connected components, by Kosaraju's method. `entries` has the lanes that lead into each lane. */
function circuits(lanes: readonly Lane[], entries: readonly (readonly Lane[])[]): Lane[][] {
  const finished: Lane[] = [];
  const left = new Set<Lane>();
  for (const root of lanes) {
    if (left.has(root)) continue;
    left.add(root);
    for (const path = [root]; path.length > 0; ) {
      const next = path.at(-1)!.exits.find((lane) => !left.has(lane));
      if (next) left.add(next);
      if (next) path.push(next);
      else finished.push(path.pop()!);
    }
  }
  return finished.reverse().map((root) => {
    const found = left.delete(root) ? [root] : [];
    for (const lane of found) found.push(...entries[lane.index].filter((entry) => left.delete(entry)));
    return found;
  });
}
