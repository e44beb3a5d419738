import type { Parameters } from "fusim";

/** The keys of a `<robot>` element. */
export const ROBOT = {
  x: { unit: "m", fixed: true },
  y: { unit: "m", fixed: true },
  heading: { default: 0, unit: "rad", fixed: true },
  controller: { default: "off", choices: ["lead", "follow", "off"], description: "With off, others can drive it." },
} as const satisfies Parameters;

/** Robots are named as the Stage simulator names them. */
export function robotId(index: number): string {
  return `robot_${index}`;
}
