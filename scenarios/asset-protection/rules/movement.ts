import { moveTowards, Vector } from "fusim";
import { ruleModule } from "fusim/world";
import { flat, vehiclesIn } from "../kinds.js";

/** Drives each vehicle towards its destination. */
export default ruleModule({
  parameters: {
    defenderSpeed: { default: 6, unit: "m/s", range: [0, 20] },
    intruderSpeed: { default: 3, unit: "m/s", range: [0, 20] },
  },
  apply(cycle, { defenderSpeed, intruderSpeed }) {
    for (const vehicle of vehiclesIn(cycle)) {
      const { kind, position, destination } = vehicle;
      if (!destination) continue;
      const reach = (kind === "Defender" ? defenderSpeed : intruderSpeed) * cycle.dt;
      const heading = Vector.from(destination).minus(position).angle;
      cycle.set(vehicle, { position: flat(moveTowards(position, destination, reach)), heading });
    }
  },
});
