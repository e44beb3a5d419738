import { wrapAngle, type Parameters, type Values, type Wheels } from "fusim";

export const DRIVE = {
  axle: { default: 5, range: [0.1, 100], unit: "cm", description: "The distance between the wheels." },
  maxSpeed: { default: 20, range: [0, 200], unit: "cm/s", description: "Of each wheel." },
  acceleration: { default: 60, range: [0, 2000], unit: "cm/s^2", description: "Of each wheel." },
  turnTime: { default: 0.4, range: [0.01, 10], unit: "s", description: "How soon it means to make up a turn." },
} as const satisfies Parameters;

/** The wheel speeds that come nearest to a turn by `angle` and to `speed`, within what the motors can do in `dt`. */
export function wheelsFor(
  wanted: { readonly angle: number; readonly speed: number },
  present: Wheels,
  { axle, maxSpeed, acceleration, turnTime }: Values<typeof DRIVE>,
  dt: number,
): Wheels {
  const angle = wrapAngle(wanted.angle);
  const turn = within(((angle / Math.max(turnTime, dt)) * axle) / 2, maxSpeed);
  // Turning comes first, and a robot that faces the wrong way turns on the spot.
  const forward = within(wanted.speed * Math.max(0, Math.cos(angle)), maxSpeed - Math.abs(turn));
  const approach = (from: number, to: number): number => from + within(to - from, acceleration * dt);
  return { left: approach(present.left, forward - turn), right: approach(present.right, forward + turn) };
}

function within(value: number, limit: number): number {
  return Math.max(-limit, Math.min(limit, value));
}
