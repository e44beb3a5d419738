import { distance, type Point } from "fusim";

export interface Disc extends Point {
  readonly radius: number;
}

/** Four walls, and the round things between them. */
export interface Room {
  readonly width: number;
  readonly height: number;
  readonly discs: readonly Disc[];
}

export function fits({ width, height, discs }: Room, body: Disc): boolean {
  const { x, y, radius } = body;
  const inside = x >= radius && y >= radius && x <= width - radius && y <= height - radius;
  return inside && discs.every((disc) => distance(disc, body) >= disc.radius + radius);
}

/** How far a beam gets. */
export function reach({ width, height, discs }: Room, { x, y }: Point, angle: number): number {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  let nearest = Math.min((dx > 0 ? width - x : x) / Math.abs(dx), (dy > 0 ? height - y : y) / Math.abs(dy));
  for (const disc of discs) {
    const along = (disc.x - x) * dx + (disc.y - y) * dy;
    const across = (disc.x - x) * dy - (disc.y - y) * dx;
    if (along > 0 && Math.abs(across) < disc.radius)
      nearest = Math.min(nearest, along - Math.sqrt(disc.radius ** 2 - across ** 2));
  }
  return nearest;
}
