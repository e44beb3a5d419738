import { power } from "fusim";
import { along, type Driver, type Hold } from "./driver.js";
import { CAR_LENGTH, JUNCTION_REACH, STANDING_GAP, type Lane } from "./lane.js";
import type { Queues } from "./queues.js";

/** The parameters of the Intelligent Driver Model (Treiber, Hennecke and Helbing, 2000), in metres and seconds. */
export interface Style {
  readonly acceleration: number;
  readonly braking: number;
  readonly headway: number;
}

/** However long a step is, a car ends it this far behind where the one ahead began it. */
const LEAST_GAP = 0.5;
/** The speed round a right angle. */
const CORNER_SPEED = 5;

/** The model's acceleration, for a gap that shrinks at `closing` m/s. */
export function idm(style: Style, speed: number, wanted: number, gap = Infinity, closing = 0): number {
  const { acceleration, braking, headway } = style;
  const moving = speed * headway + (speed * closing) / (2 * Math.sqrt(acceleration * braking));
  return acceleration * (1 - power(speed / wanted, 4) - ((STANDING_GAP + Math.max(0, moving)) / gap) ** 2);
}

/** From how far a driver heeds a stop line. */
export function brakingDistance(speed: number, { braking }: Style, dt: number): number {
  return speed ** 2 / (2 * braking) + speed * (1 + dt) + 5;
}

/** How far a car goes in this step, and how fast it is then. It changes nothing, so that all cars see one state. */
export function nextMove(driver: Driver, queues: Queues, style: Style, dt: number): { way: number; speed: number } {
  const { holds, speed } = driver;
  const wanted = allowedSpeed(driver, queues.lanes, style, dt);
  let acceleration = idm(style, Math.min(speed, wanted), wanted);
  const last = holds.at(-1)!;
  let room = Math.max(0, queues.lanes[last.lane].stopLine - along(last));
  if (room <= brakingDistance(speed, style, dt))
    acceleration = Math.min(acceleration, idm(style, speed, wanted, room + STANDING_GAP, speed));
  for (const hold of holds) {
    const leader = queues.ahead(hold);
    if (!leader || leader.driver === driver) continue;
    const gap = along(leader) - CAR_LENGTH - along(hold) - cutCorner(leader, queues.lanes);
    acceleration = Math.min(acceleration, idm(style, speed, wanted, gap, speed - leader.driver.speed));
    room = Math.max(0, Math.min(room, gap - LEAST_GAP));
  }

  const reached = Math.min(wanted, speed + acceleration * dt);
  const way = reached < 0 ? speed ** 2 / (-2 * acceleration) : ((speed + reached) / 2) * dt;
  return way > room
    ? { way: room, speed: Math.max(0, Math.min(reached, room / dt)) }
    : { way, speed: Math.max(0, reached) };
}

/** The limit here, or less where a lower limit or a corner lies ahead. */
function allowedSpeed({ holds, speed }: Driver, lanes: readonly Lane[], style: Style, dt: number): number {
  const stride = (speed + style.acceleration * dt) * dt;
  let allowed = Infinity;
  holds.forEach((hold, index) => {
    const lane = lanes[hold.lane];
    const ahead = -along(hold);
    if (-ahead > lane.length) return;
    const corner =
      ahead > 0 && index > 0 ? (CORNER_SPEED * Math.PI) / 2 / lanes[holds[index - 1].lane].turnInto(lane) : Infinity;
    const limit = Math.min(lane.limit, corner);
    allowed = Math.min(allowed, Math.sqrt(limit ** 2 + 2 * style.braking * Math.max(0, ahead - stride)));
  });
  return allowed;
}

/** A car that turns in a junction is nearer to the one behind it than their odometers say, by up to this much. */
function cutCorner(leader: Hold, lanes: readonly Lane[]): number {
  const lane = lanes[leader.lane];
  const past = along(leader) - Math.max(0, lane.length - JUNCTION_REACH);
  if (leader.exit === undefined || past <= 0) return 0;
  return (Math.min(past, 3 * JUNCTION_REACH) * lane.turnInto(lanes[leader.exit])) / Math.PI;
}
