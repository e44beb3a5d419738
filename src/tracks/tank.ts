/** The shapes of tanks, as files, flags and scenarios give them. */
import type { ArenaLayout } from "../agents/arena.js";
import { Polygon } from "../agents/arena-shapes.js";
import type { Point } from "../agents/vector.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { extentOf, type RecordedTank, type TrackBounds, type TrackRecording } from "./recording.js";

const ROUND_CORNERS = 96;
const NOWHERE = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };

/** Where the animals swim. */
export interface MeasuredTank extends RecordedTank {
  /** A simulated space may have no walls. */
  readonly edges?: "walled" | "open" | "periodic";
  /** Where z wraps round, in periodic space. */
  readonly depth?: number;
}

/** From x, y, x, y, ... */
export const pointsIn = (numbers: readonly number[]): Point[] =>
  numbers.flatMap((x, at) => (at % 2 ? [] : { x, y: numbers[at + 1] }));

/** The rectangle that holds `bounds` and the points. Those with NaN are left out. */
export function boundsAround(
  points: Iterable<Point>,
  { left, right, bottom, top }: TrackBounds = NOWHERE,
): TrackBounds {
  for (const { x, y } of points) {
    if (Number.isNaN(x + y)) continue;
    [left, right, bottom, top] = [Math.min(left, x), Math.max(right, x), Math.min(bottom, y), Math.max(top, y)];
  }
  return { left, right, bottom, top };
}

export function roundTank(x: number, y: number, radius: number): RecordedTank {
  return { left: x - radius, right: x + radius, bottom: y - radius, top: y + radius, round: true };
}

/** About the middle of the positions' bounds, and through the furthest of them. */
export function roundTankAround(recording: TrackRecording): RecordedTank {
  const { left, right, bottom, top } = extentOf(recording);
  const [cx, cy] = [(left + right) / 2, (bottom + top) / 2];
  let radius = 0;
  for (const { x, y } of recording.animals)
    for (let at = 0; at < x.length; at++) radius = Math.max(radius, Math.hypot(x[at] - cx, y[at] - cy) || 0);
  return roundTank(cx, cy, radius);
}

/** Nothing unless the numbers are the x and y of three corners or more. */
export function polygonTank(numbers: readonly number[]): RecordedTank | undefined {
  if (numbers.length < 6 || numbers.length % 2 > 0 || !numbers.every(Number.isFinite)) return undefined;
  return { ...boundsAround(pointsIn(numbers)), corners: pointsIn(numbers) };
}

/** The tank that `--tank` describes. */
export function parseTank(text: string, recording: TrackRecording): RecordedTank {
  const [, isCircle, rest] = /^\s*(circle)?(.*)$/is.exec(text)!;
  const numbers = (rest.match(/[^\s,;]+/g) ?? []).map(Number);
  let tank: RecordedTank | undefined;
  if (!isCircle) tank = numbers.length === 4 ? boundsAround(pointsIn(numbers)) : polygonTank(numbers);
  else if (numbers.length === 3) tank = roundTank(numbers[0], numbers[1], numbers[2]);
  else if (numbers.length === 0) tank = roundTankAround(recording);
  if (tank && numbers.every(Number.isFinite) && tank.right > tank.left && tank.top > tank.bottom) return tank;
  throw new UserError(
    `--tank ${text}: write two opposite corners ("0 0, 60 40"), all corners in order, "circle X Y RADIUS" or "circle".`,
    2,
  );
}

export function tankFrom({ edges, origin, size, outline }: ArenaLayout): MeasuredTank {
  const bounds = { left: origin.x, right: origin.x + size.x, bottom: origin.y, top: origin.y + size.y };
  const shape = outline instanceof Polygon ? { corners: outline.corners } : { round: !!outline };
  return { ...bounds, ...shape, edges, depth: size.z };
}

/** Its wall, for drawing. */
export function tankOutline({ left, right, bottom, top, round, corners }: MeasuredTank): Point[] {
  if (corners) return corners.map(({ x, y }) => ({ x, y }));
  if (!round) return [left, right, right, left].map((x, at) => ({ x, y: at < 2 ? bottom : top }));
  const radius = Math.min(right - left, top - bottom) / 2;
  return Array.from({ length: ROUND_CORNERS }, (_, at) => (2 * Math.PI * at) / ROUND_CORNERS).map((angle) => ({
    x: (left + right) / 2 + radius * Math.cos(angle),
    y: (bottom + top) / 2 + radius * Math.sin(angle),
  }));
}

/** The recording's own tank, or else the rectangle that its positions fill. */
export const tankOf = (recording: TrackRecording): MeasuredTank => recording.tank ?? extentOf(recording);

/** The size at which each axis wraps round, or 0. */
export const periodsOf = ({ edges, left, right, bottom, top, depth = 0 }: MeasuredTank): [number, number, number] =>
  edges === "periodic" ? [right - left, top - bottom, depth] : [0, 0, 0];

/** Gives the distance to the nearest side wall, seen from above. It is 0 outside a round or rectangular tank. */
export function wallDistanceIn(tank: MeasuredTank): (x: number, y: number) => number {
  const { left, right, bottom, top, round, corners, edges = "walled" } = tank;
  if (edges !== "walled") return () => NaN;
  if (corners) return (x, y) => distanceToEdges(corners, x, y);
  if (!round) return (x, y) => Math.max(0, Math.min(x - left, right - x, y - bottom, top - y));
  const [cx, cy, radius] = [(left + right) / 2, (bottom + top) / 2, Math.min(right - left, top - bottom) / 2];
  return (x, y) => Math.max(0, radius - Math.sqrt((x - cx) * (x - cx) + (y - cy) * (y - cy)));
}

function distanceToEdges(corners: readonly Point[], x: number, y: number): number {
  let least = Infinity;
  for (let at = 0, from = corners.at(-1)!; at < corners.length; from = corners[at++]) {
    const [ex, ey, px, py] = [corners[at].x - from.x, corners[at].y - from.y, x - from.x, y - from.y];
    const share = Math.max(0, Math.min(1, (px * ex + py * ey) / (ex * ex + ey * ey || 1)));
    least = Math.min(least, Math.hypot(px - share * ex, py - share * ey));
  }
  return least;
}
