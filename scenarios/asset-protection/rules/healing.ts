import { distance } from "fusim";
import { ruleModule } from "fusim/world";
import { FULL_HEALTH, type Placed, type Vehicle } from "../kinds.js";

/** Heals the defenders that are near a hospital. */
export default ruleModule({
  parameters: {
    range: { default: 8, unit: "m", range: [0, 50] },
    rate: { default: 8, range: [0, 100], description: "The health that it gives in a second" },
  },
  apply(cycle, { range, rate }) {
    const hospitals = cycle.all<Placed>("Hospital");
    for (const defender of cycle.all<Vehicle>("Defender")) {
      if (hospitals.some(({ position }) => distance(position, defender.position) <= range))
        cycle.set(defender, { health: Math.min(FULL_HEALTH, defender.health + rate * cycle.dt) });
    }
  },
});
