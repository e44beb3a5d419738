import { robotDriver, Vector, wrapAngle } from "fusim";

/** Wheels that never slip: the robot follows an arc. */
export default robotDriver({
  drive({ pose: { position, heading }, wheels: { left, right }, axle, dt }) {
    const halfTurn = (((right - left) / axle) * dt) / 2;
    const arc = ((left + right) / 2) * dt;
    const chord = halfTurn === 0 ? arc : (arc * Math.sin(halfTurn)) / halfTurn;
    const way = Vector.fromAngle(heading + halfTurn).times(chord);
    return { position: way.plus(position), heading: wrapAngle(heading + 2 * halfTurn) };
  },
});
