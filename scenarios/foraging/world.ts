import type { Parameters, Point, Random, Values } from "fusim";

export const WORLD = {
  width: { default: 1000, range: [1, 1e7], unit: "m", fixed: true },
  height: { default: 1000, range: [1, 1e7], unit: "m", fixed: true },
} as const satisfies Parameters;

export function anywhere({ width, height }: Values<typeof WORLD>, random: Random): Point {
  return { x: random.uniform(0, width), y: random.uniform(0, height) };
}
