import { ruleModule } from "fusim/world";
import type { Asset } from "../kinds.js";

export default ruleModule({
  apply(cycle) {
    const assets = cycle.all<Asset>("Asset");
    const assetHealth = assets.reduce((sum, { health }) => sum + health, 0);
    cycle.set("score", { assetHealth, intruders: cycle.all("Intruder").length });
    if (assets.length > 0) cycle.set("score", { survived: cycle.time });
  },
});
