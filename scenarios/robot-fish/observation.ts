import { Vector, type Neighbours, type Perception } from "fusim";

/** How far the robot looks, in cm. */
export const RANGE = 1000;

/** Four vectors as x and y: the way to the school's centre, the way to the target, the school's heading and its own. */
export function observationOf({ neighbours, sees, heading }: Perception): number[] {
  const vectors = [centreOf(neighbours), centreOf(sees!.target), neighbours.within(RANGE).heading(), heading];
  return vectors.flatMap(({ x, y }) => [x, y]);
}

function centreOf(neighbours: Neighbours): Vector {
  const seen = [...neighbours.within(RANGE)];
  return seen.reduce((sum, { offset }) => sum.plus(offset.times(1 / seen.length)), Vector.zero);
}
