import { JUNCTION_REACH, Lane, type RoadPlan } from "./lane.js";

const MOST_REACH = 40;
/** Two lanes whose middles are this far apart leave room between their cars. */
const CLEARANCE = 3;

/** The lanes of a map, and how they connect. */
export class Network {
  readonly lanes: Lane[] = [];
  /** Where trips start and end: in the largest part of the map where every lane leads to every other. */
  readonly ends: readonly Lane[];

  constructor(roads: readonly RoadPlan[]) {
    const leaving = new Map<number, Lane[]>();
    const coming = new Map<number, Lane[]>();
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
      if (road.backwardLimit > 0) {
        lane.opposite = add(road, false);
        lane.opposite.opposite = lane;
      }
    }
    for (const [junction, lanes] of coming) {
      const out = at(leaving, junction);
      const reach = reachOf(lanes, out);
      for (const lane of lanes) lane.tail = reach;
      for (const lane of out) lane.lead = reach;
    }
    const isLong = ({ capacity }: Lane): boolean => capacity > 0;
    const core = circuits(this.lanes, entries)
      .map((lanes) => lanes.filter(isLong))
      .reduce((best, lanes) => (lanes.length > best.length ? lanes : best), []);
    // A map of one-way roads may have no circuit at all.
    this.ends = core.length > 1 ? core : this.lanes.filter(isLong);
  }
}

/** A junction reaches as far as its roads need to part, which is far where they meet at a narrow angle. */
function reachOf(coming: readonly Lane[], leaving: readonly Lane[]): number {
  const arms = [...leaving, ...coming.filter(({ opposite }) => !opposite)];
  let reach = JUNCTION_REACH;
  for (; reach < MOST_REACH; reach += 2) {
    const points = arms.flatMap((lane, index) =>
      lane.length < reach ? [] : { ...lane.middleAt(index < leaving.length ? reach : lane.length - reach), lane },
    );
    const areApart = points.every((a) =>
      points.every((b) => a === b || Math.hypot(a.x - b.x, a.y - b.y) >= CLEARANCE + a.lane.offset + b.lane.offset),
    );
    if (areApart) break;
  }
  return reach;
}

/** The strongly connected components, by Kosaraju's method. `entries` has the lanes that lead into each lane. */
function circuits(lanes: readonly Lane[], entries: readonly (readonly Lane[])[]): Lane[][] {
  const finished: Lane[] = [];
  const met = new Set<Lane>();
  for (const root of lanes) {
    if (met.has(root)) continue;
    met.add(root);
    for (const path = [root]; path.length > 0;) {
      const next = path.at(-1)!.exits.find((lane) => !met.has(lane));
      if (next) {
        met.add(next);
        path.push(next);
      } else finished.push(path.pop()!);
    }
  }
  return finished.reverse().map((root) => {
    const found = met.delete(root) ? [root] : [];
    for (const lane of found) found.push(...entries[lane.index].filter((entry) => met.delete(entry)));
    return found;
  });
}
