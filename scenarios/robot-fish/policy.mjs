import { Vector } from "fusim";

/** With these defaults the robot only keeps to the middle of the school. Training looks for better values. */
export const PARAMETERS = {
  ahead: { default: 0, range: [-60, 60], unit: "cm", description: "Its place, from the school towards the target." },
  pull: { default: 0, range: [-20, 20], unit: "cm/s", description: "Its drift towards the target." },
  follow: { default: 8, range: [-20, 20], unit: "cm/s", description: "Its drift along the school's heading." },
  stiffness: { default: 0.5, range: [0, 2], unit: "Hz", description: "Its speed per cm that it is from its place." },
};

export const UNTRAINED = Object.fromEntries(Object.entries(PARAMETERS).map(([name, each]) => [name, each.default]));

/** From an observation to the velocity that the robot asks for. observation.ts says what the numbers are. */
export const policy =
  ({ ahead, pull, follow, stiffness }) =>
  (observation) => {
    const [school, target, heading] = [0, 2, 4].map((at) => new Vector(observation[at], observation[at + 1]));
    const way = target.minus(school).unit();
    const place = school.plus(way.times(ahead));
    const { x, y } = place.times(stiffness).plus(way.times(pull)).plus(heading.times(follow));
    return [x, y];
  };
