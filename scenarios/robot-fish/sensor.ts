import { Vector, type Parameters, type Pose, type Random, type Values } from "fusim";

export const SENSOR = {
  positionNoise: { default: 0.5, range: [0, 100], unit: "cm", description: "The standard deviation along each axis." },
  headingNoise: { default: 0.05, range: [0, 3.2], unit: "rad", description: "The standard deviation." },
  delay: { default: 0.1, range: [0, 10], unit: "s", description: "The age of what it sees, rounded up to steps." },
  fieldOfView: { default: 360, range: [0, 360], unit: "deg" },
} as const satisfies Parameters;

/** What a camera above the tank made of one moment: x and y of each fish in turn, and their headings. */
export interface Frame {
  readonly time: number;
  readonly ids: readonly string[];
  readonly positions: readonly number[];
  readonly headings: readonly number[];
}

const ROUNDING = 1e-9;

/** Adds the present to `frames`, and returns the latest frame that is old enough. At the start that is the first. */
export function track(
  frames: Frame[],
  time: number,
  fish: readonly (Pose & { readonly id: string })[],
  { positionNoise, headingNoise, delay }: Values<typeof SENSOR>,
  random: Random,
): Frame {
  if (frames.at(-1)?.time !== time) {
    frames.push({
      time,
      ids: fish.map(({ id }) => id),
      positions: fish.flatMap(({ position: { x, y } }) => [x, y].map((value) => random.normal(value, positionNoise))),
      headings: fish.map(({ heading }) => random.normal(heading, headingNoise)),
    });
  }
  while (frames.length > 1 && frames[1].time <= time - delay + ROUNDING) frames.shift();
  return frames[0];
}

export function positionIn({ positions }: Frame, index: number): Vector {
  return new Vector(positions[2 * index], positions[2 * index + 1]);
}
