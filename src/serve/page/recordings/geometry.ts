import type { DrawnTank, FilePlacement, PlayedTracks, TrackPoint } from "./protocol.js";

const CIRCLE_CORNERS = 96;
/** About so many positions are held against the tank. */
const TESTED_POSITIONS = 5000;

export const distanceOf = ([a, b]: readonly TrackPoint[]): number => Math.hypot(a.x - b.x, a.y - b.y);

export const placed = ({ x, y }: TrackPoint, { factor, top }: FilePlacement): TrackPoint => ({
  x: factor * x,
  y: factor * (top === undefined ? y : top - y),
});

export const unplaced = ({ x, y }: TrackPoint, { factor, top }: FilePlacement): TrackPoint => ({
  x: x / factor,
  y: top === undefined ? y / factor : top - y / factor,
});

/** To the decimal place of the last of so many digits of `size`. */
export const roundedFor = (size: number, value: number, digits = 5): number =>
  Number(value.toFixed(Math.max(0, Math.min(20, digits - 1 - Math.floor(Math.log10(size || 1)))))) + 0;

export function boundsOf(points: readonly TrackPoint[]): Record<"left" | "right" | "bottom" | "top", number> {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return { left: Math.min(...xs), right: Math.max(...xs), bottom: Math.min(...ys), top: Math.max(...ys) };
}

/** The longer side of the rectangle around the points. */
export function spanOf(points: readonly TrackPoint[]): number {
  const { left, right, bottom, top } = boundsOf(points);
  return Math.max(right - left, top - bottom);
}

/** As `--tank` takes it. */
export function tankText({ shape, points }: DrawnTank, placement: FilePlacement): string {
  const at = points.map((point) => placed(point, placement));
  const words = (...values: number[]): string => values.map((value) => roundedFor(spanOf(at), value)).join(" ");
  return shape === "circle"
    ? `circle ${words(at[0].x, at[0].y, distanceOf(at))}`
    : at.map(({ x, y }) => words(x, y)).join(", ");
}

export function wallOf({ shape, points }: DrawnTank): readonly TrackPoint[] {
  const [a, b] = points;
  if (shape === "polygon" || !b) return points;
  if (shape === "rectangle") return [a, { x: b.x, y: a.y }, b, { x: a.x, y: b.y }];
  const radius = distanceOf(points);
  return Array.from({ length: CIRCLE_CORNERS }, (_, at) => (2 * Math.PI * at) / CIRCLE_CORNERS).map((angle) => ({
    x: a.x + radius * Math.cos(angle),
    y: a.y + radius * Math.sin(angle),
  }));
}

/** Why these points make no tank, if they do not. */
export function tankFault(tank: DrawnTank): string | undefined {
  const { shape, points } = tank;
  if (shape === "polygon" ? points.length < 3 : points.length !== 2)
    return shape === "polygon" ? "A polygon needs three corners or more." : `A ${shape} needs two points.`;
  const wall = wallOf(tank);
  const sides = wall.map((from, at) => [from, wall[(at + 1) % wall.length]] as const);
  const turn = ([a, b]: readonly TrackPoint[], c: TrackPoint): number =>
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const parts = (side: readonly TrackPoint[], [a, b]: readonly TrackPoint[]): boolean =>
    turn(side, a) * turn(side, b) < 0;
  if (sides.some((one) => sides.some((other) => parts(one, other) && parts(other, one))))
    return "The tank's walls cross. Give its corners in their order round the tank.";
  const area = Math.abs(sides.reduce((sum, side) => sum + turn(side, wall[0]), 0));
  return area > 1e-4 * spanOf(wall) ** 2 ? undefined : "The tank has no area.";
}

function isInside(wall: readonly TrackPoint[], x: number, y: number): boolean {
  const crossed = wall.filter((a, at) => {
    const b = wall[(at + 1) % wall.length];
    return a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y);
  });
  return crossed.length % 2 === 1;
}

/** A warning if the wall cuts the tracks. */
export function outsideNote(tracks: PlayedTracks, wall?: readonly TrackPoint[]): string | undefined {
  if (!wall) return undefined;
  const { animals, origin } = tracks;
  const every = Math.ceil(animals.reduce((sum, { x }) => sum + x.length, 0) / TESTED_POSITIONS);
  let [tested, outside] = [0, 0];
  for (const { x, y } of animals)
    for (let at = 0; at < x.length; at += every) {
      if (x[at] === null) continue;
      tested++;
      if (!isInside(wall, origin.x + x[at]!, origin.y + y[at]!)) outside++;
    }
  const percent = Math.round((100 * outside) / tested);
  return percent > 0 ? `${percent}% of the positions lie outside the tank. Draw it round all the tracks.` : undefined;
}
