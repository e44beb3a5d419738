import { Vector } from "fusim";
import { ruleModule } from "fusim/world";
import { flat } from "../kinds.js";

/** Lets intruders appear at random on a circle, more and more often, while an asset stands. */
export default ruleModule({
  parameters: {
    rate: { default: 3, range: [0, 60], description: "Intruders per minute at the start" },
    growth: { default: 1.5, range: [0, 20], description: "How much that rate rises in a minute" },
    radius: { default: 98, unit: "m", range: [1, 1000] },
    health: { default: 100, range: [1, 1000] },
  },
  apply(cycle, { rate, growth, radius, health }) {
    const perSecond = (rate + (growth * cycle.time) / 60) / 60;
    if (cycle.all("Asset").length === 0 || !cycle.random.chance(perSecond * cycle.dt)) return;
    const outwards = Vector.fromAngle(cycle.random.uniform(-Math.PI, Math.PI));
    const body = { position: flat(outwards.times(radius)), heading: outwards.times(-1).angle, health };
    cycle.create("Intruder", body, `intruder-${cycle.number}`);
  },
});
