import { along, type Driver, type Hold } from "./driver.js";
import { between, CAR_LENGTH, JUNCTION_REACH, type Lane, type Place } from "./lane.js";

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
  const lane = lanes[holds[index].lane];
  const at = along(holds[index]) - back;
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
  const corner = beside(from.course.at(-2), to.course[0], to.course[1], side * from.offset, side * to.offset);
  const [start, end] = [onLane(from, from.length - before, side), onLane(to, after, side)];
  return between(between(start, corner, share), between(corner, end, share), share);
}

function onLane(lane: Lane, at: number, side: number, further = 0): Place {
  const { course } = lane;
  const [low, share] = lane.stretchAt(at);
  const aside = side * (lane.offset + further);
  const [from, to] = [low, low + 1].map((at) => beside(course[at - 1], course[at], course[at + 1], aside, aside));
  return between(from, to, share);
}

/** Where two lines meet that run to the right of the stretches before and after a corner. An end has only one. */
function beside(
  before: Place | undefined,
  corner: Place,
  after: Place | undefined,
  first: number,
  second: number,
): Place {
  const a = before ? rightOf(before, corner) : rightOf(corner, after!);
  const b = after ? rightOf(corner, after) : a;
  // In a hairpin they would meet far away.
  const scale = 1 / Math.max(0.5, 1 + a.x * b.x + a.y * b.y);
  return { x: corner.x + scale * (first * a.x + second * b.x), y: corner.y + scale * (first * a.y + second * b.y) };
}

function rightOf(from: Place, to: Place): Place {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.sqrt(dx * dx + dy * dy) || 1;
  return { x: dy / length, y: -dx / length };
}
