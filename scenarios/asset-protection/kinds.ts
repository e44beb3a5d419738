import type { Point } from "fusim";
import type { Entity, View } from "fusim/world";

export type Goal = "PATROL" | "ATTACK" | "DEFEND" | "HEAL";

export interface Placed {
  position: Point;
}

export interface Mortal extends Placed {
  health: number;
}

export interface Asset extends Mortal {
  underFire?: boolean;
}

/** A defender or an intruder. */
export interface Vehicle extends Mortal {
  heading: number;
  destination?: Point;
  goal?: Goal;
}

/** What a defender says on the radio. */
export interface Report {
  intruders: readonly Entity<Placed>[];
}

export const FULL_HEALTH = 100;

export function vehiclesIn(view: View): Entity<Vehicle>[] {
  return [...view.all<Vehicle>("Defender"), ...view.all<Vehicle>("Intruder")];
}

/** A vector without its third coordinate. */
export function flat({ x, y }: Point): Point {
  return { x, y };
}
