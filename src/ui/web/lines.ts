/** The geometry of lines, for the page and the dashboard. */
import { groupBy } from "../../system/group-by.js";

/** The corners of a line: x, y, x, y, ... */
export type Polyline = readonly number[];
export type ScreenPoint = readonly [x: number, y: number];

/** The line that passes nearest to a spot, if one is within `reach`. `project` takes a corner to the spot's plane. */
export function nearestLine(
  polylines: readonly Polyline[],
  project: (x: number, y: number) => ScreenPoint,
  spot: ScreenPoint,
  reach: (row: number) => number,
): { row: number; away: number } | undefined {
  let nearest: { row: number; away: number } | undefined;
  polylines.forEach((polyline, row) => {
    for (let at = 2; at < polyline.length; at += 2) {
      const away = distanceToSegment(
        spot,
        project(polyline[at - 2], polyline[at - 1]),
        project(polyline[at], polyline[at + 1]),
      );
      if (away < (nearest?.away ?? Infinity) && away <= reach(row)) nearest = { row, away };
    }
  });
  return nearest;
}

function distanceToSegment([x, y]: ScreenPoint, [fromX, fromY]: ScreenPoint, [toX, toY]: ScreenPoint): number {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const share = Math.min(1, Math.max(0, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(fromX + share * dx - x, fromY + share * dy - y);
}

/** The rows of each kind, the commonest kind first, so that the few that stand out are drawn on top. */
export function commonestFirst<Kind>(count: number, kindOf: (row: number) => Kind): number[][] {
  return [...groupBy(Array(count).keys(), kindOf).values()].sort((a, b) => b.length - a.length);
}
