import { along, type Driver } from "./driver.js";
import { brakingDistance, type Style } from "./following.js";
import type { Lane } from "./lane.js";
import type { Queues } from "./queues.js";

/** Others give way to a car from this many seconds before it needs the junction. */
const NOTICE_SECONDS = 3;
/** A ring of full lanes counts as locked once a car has waited for it this long. */
const GRIDLOCK_SECONDS = 15;
/** In a sharper turn, two cars cannot pass each other. */
const SHARP_TURN = (105 * Math.PI) / 180;

/** A car that is the next of its lane to cross. */
export interface Approach {
  readonly driver: Driver;
  readonly from: Lane;
  /** Its next lanes, up to the first on which it can stand. It is let into all of them or none. */
  readonly passage: readonly Lane[];
  /** Metres to its stop line, and whether it has to brake unless it is let in now. */
  readonly distance: number;
  readonly isDue: boolean;
}

export function approachOf(driver: Driver, queues: Queues, style: Style, dt: number): Approach | undefined {
  const { lanes } = queues;
  const { route } = driver.trip!;
  const last = driver.holds.at(-1)!;
  const from = lanes[last.lane];
  const distance = from.stopLine - along(last);
  const spare = distance - brakingDistance(driver.speed, style, dt);
  if (route.length === 0 || spare > NOTICE_SECONDS * driver.speed || queues.head(last.lane) !== last) return undefined;
  const passage = [];
  do passage.push(lanes[route[route.length - 1 - passage.length]]);
  while (passage.at(-1)!.capacity === 0);
  return { driver, from, passage, distance, isDue: spare <= 0 };
}

/**
 * Lets cars into junctions. The higher road goes first, and among equals the first to come, but a car that has waited
 * for `patience` seconds goes before all. Nobody enters without room on the other side, so junctions always clear.
 */
export function giveWay(approaches: readonly Approach[], queues: Queues, time: number, patience: number): void {
  for (const { driver } of approaches) driver.askingSince ??= time;
  const rankOf = ({ driver, from }: Approach): number =>
    time - driver.askingSince! >= patience ? Number.MAX_SAFE_INTEGER : from.road.rank;
  const inTurn = [...approaches].sort((a, b) => rankOf(b) - rankOf(a) || a.driver.askingSince! - b.driver.askingSince!);
  /** By the lane that they come from, the exits of the cars that go first and are not in yet. */
  const promised = new Map<Lane, Lane[]>();

  for (const { driver, from, passage, isDue } of inTurn) {
    if (!queues.hasRoom(passage.at(-1)!)) continue;
    const turns = passage.map((exit, index) => [passage[index - 1] ?? from, exit]);
    const isClear = ([entry, exit]: Lane[]): boolean =>
      entry.rivals.every((rival) => {
        // Cars of one lane follow each other, and two that swap roads pass side by side.
        const passes = (theirs?: number): boolean =>
          theirs === undefined ||
          (rival === exit.opposite && theirs === entry.opposite?.index && entry.turnInto(exit) < SHARP_TURN);
        return (
          rival === entry ||
          (queues.of(rival.index).every((hold) => hold.driver === driver || passes(hold.exit)) &&
            (promised.get(rival) ?? []).every(({ index }) => passes(index)))
        );
      });
    if (isDue && turns.every(isClear)) {
      passage.forEach(() => queues.extend(driver));
      driver.askingSince = undefined;
    } else for (const [entry, exit] of turns) promised.set(entry, [...(promised.get(entry) ?? []), exit]);
  }
}

/** One car of each ring of full lanes whose first cars all wait for the next lane. Nothing else can last for ever. */
export function gridlocked(approaches: readonly Approach[], queues: Queues, time: number): Approach[] {
  const waiting = new Map<Lane, Approach>();
  for (const approach of approaches) {
    const { driver, from, passage } = approach;
    const hasWaited = time - (driver.askingSince ?? time) >= GRIDLOCK_SECONDS;
    if (hasWaited && !queues.hasRoom(passage.at(-1)!)) waiting.set(from, approach);
  }
  const found = [];
  for (const first of waiting.values()) {
    const chain = [];
    let lane = first.from;
    for (let next: Approach | undefined = first; next; next = waiting.get(lane)) {
      chain.push(next);
      waiting.delete(lane);
      lane = next.passage.at(-1)!;
    }
    const closing = chain.find(({ from }) => from === lane);
    if (closing) found.push(closing);
  }
  return found;
}
