import { nearest } from "fusim";
import { ruleModule } from "fusim/world";
import { vehiclesIn, type Asset, type Placed } from "../kinds.js";

/** Removes what has no health left. A defender is carried to a hospital instead, so their number stays the same. */
export default ruleModule({
  apply(cycle) {
    for (const victim of [...cycle.all<Asset>("Asset"), ...vehiclesIn(cycle)]) {
      if (victim.health > 0) continue;
      cycle.emit("Casualty", { victim: victim.id, kind: victim.kind });
      const hospital = victim.kind === "Defender" && nearest(cycle.all<Placed>("Hospital"), victim.position);
      if (hospital) cycle.set(victim.id, { position: hospital.position, health: 1 });
      else cycle.destroy(victim);
    }
  },
});
