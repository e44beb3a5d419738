import { distance, nearest } from "fusim";
import { ruleModule } from "fusim/world";
import type { Asset, Vehicle } from "../kinds.js";

/** Sends each intruder to the nearest asset. */
export default ruleModule({
  parameters: { haltAt: { default: 9, unit: "m", range: [0, 50] } },
  apply(cycle, { haltAt }) {
    for (const intruder of cycle.all<Vehicle>("Intruder")) {
      const asset = nearest(cycle.all<Asset>("Asset"), intruder.position);
      const isFar = asset && distance(asset.position, intruder.position) > haltAt;
      cycle.set(intruder, { destination: isFar ? asset.position : undefined });
    }
  },
});
