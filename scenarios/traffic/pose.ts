import { along, type Driver, type Hold } from "./driver.js";
import { CAR_LENGTH, JUNCTION_REACH, type Lane, type Place } from "./network.js";

/** From the middle of a two-way road to the middle of a lane. */
const LANE_OFFSET = 1.75;
/** From the middle of a lane to the middle of a car that is parked beside it. */
const KERB_OFFSET = 3;

export interface Pose {
  readonly position: Place;
  readonly heading: number;
  readonly road: string;
  readonly along: number;
}

/** Where a car is on the map. `side` is 1 where cars keep right, and -1 where they keep left. */
export function poseOf({ holds, kerb }: Driver, lanes: readonly Lane[], side: number): Pose {
  const hold: Hold | undefined = holds[holdAt(holds, 0)];
  const lane = lanes[hold?.lane ?? kerb];
  const at = hold ? along(hold) : lane.kerb;
  const [front, rear] = [0, CAR_LENGTH].map((back) =>
    hold ? pointOf(holds, lanes, back, side) : onLane(lane, at - back, side, KERB_OFFSET),
  );
  return {
    position: between(front, rear, 0.5),
    heading: Math.atan2(front.y - rear.y, front.x - rear.x),
    road: lane.road.id,
    along: lane.isForward ? at : -at,
  };
}

/** Which hold has the point that is `back` metres behind the car's front. */
function holdAt(holds: readonly Hold[], back: number): number {
  let index = holds.length - 1;
  while (index > 0 && along(holds[index]) <= back) index--;
  return index;
}

function pointOf(holds: readonly Hold[], lanes: readonly Lane[], back: number, side: number): Place {
  const index = holdAt(holds, back);
  const [lane, at] = [lanes[holds[index].lane], along(holds[index]) - back];
  if (index > 0 && at < reachInto(lane)) return inJunction(lanes[holds[index - 1].lane], lane, at, side);
  if (index < holds.length - 1 && at > lane.length - reachInto(lane))
    return inJunction(lane, lanes[holds[index + 1].lane], at - lane.length, side);
  return onLane(lane, at, side);
}

function reachInto({ length }: Lane): number {
  return Math.min(JUNCTION_REACH, length / 2);
}

/** A point of the curve from one lane to the next, `at` metres after the middle of the junction. */
function inJunction(from: Lane, to: Lane, at: number, side: number): Place {
  const [before, after] = [reachInto(from), reachInto(to)];
  const share = (at + before) / (before + after) || 0;
  const corner = between(onLane(from, from.length, side), onLane(to, 0, side), 0.5);
  const [start, end] = [onLane(from, from.length - before, side), onLane(to, after, side)];
  return between(between(start, corner, share), between(corner, end, share), share);
}

function onLane({ marks, course, opposite }: Lane, at: number, side: number, offset = 0): Place {
  let low = 0;
  for (let high = marks.length - 2; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (marks[middle] <= at) low = middle;
    else high = middle - 1;
  }
  const [from, to, length] = [course[low], course[low + 1], marks[low + 1] - marks[low] || 1];
  const [share, aside] = [(at - marks[low]) / length, (side * (offset + (opposite ? LANE_OFFSET : 0))) / length];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return { x: from.x + share * dx + aside * dy, y: from.y + share * dy - aside * dx };
}

function between(a: Place, b: Place, share: number): Place {
  return { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) };
}
