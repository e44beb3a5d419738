import { Random } from "fusim";
import type { RoadPlan } from "./lane.js";
import { Network } from "./network.js";
import { Router } from "./router.js";

const SAMPLE_TRIPS = 200;
/** Where so many of the busiest roads have no way round, the map is too much of a tree. */
const MOST_TRIED = 200;

/**
 * Up to `count` roads whose closing is felt: each is the busiest that has a way round, once those before it are
 * closed. They depend on the map alone, so that all replicates of an experiment meet the same ones.
 */
export function busiestRoads(roads: readonly RoadPlan[], count: number): Set<string> {
  const closed = new Set<string>();
  if (count === 0) return closed;
  const network = new Network(roads);
  const { lanes, ends } = network;
  const router = new Router(network);
  const random = new Random(1, "road works");
  const trips = Array.from({ length: SAMPLE_TRIPS }, () => [random.pick(ends), random.pick(ends)]);

  const hasWayRound = (road: RoadPlan): boolean => {
    const shut = new Set(closed).add(road.id);
    return lanes
      .filter((lane) => lane.road === road)
      .every((lane) => {
        // A route from a lane that ends where this one starts, to one that ends where this one does.
        const from = lanes.find((each) => each !== lane.opposite && each.exits.includes(lane));
        const to = lane.rivals.find((each) => !shut.has(each.road.id));
        return from && to && router.route(from, to, shut)?.every((index) => !shut.has(lanes[index].road.id));
      });
  };
  while (closed.size < count) {
    const uses = new Map<RoadPlan, number>();
    for (const [from, to] of trips)
      for (const { road } of (router.route(from, to, closed) ?? []).map((index) => lanes[index]))
        uses.set(road, (uses.get(road) ?? 0) + 1);
    const busiest = [...uses]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_TRIED)
      .find(([road]) => !closed.has(road.id) && hasWayRound(road));
    if (!busiest) break;
    closed.add(busiest[0].id);
  }
  return closed;
}
