import { ruleModule } from "fusim/world";
import type { Report } from "../kinds.js";

/** Carries each defender's report to the others. */
export default ruleModule({
  parameters: { loss: { default: 0, range: [0, 1], description: "The chance that one listener misses one report" } },
  apply(cycle, { loss }) {
    for (const { agent, intruders } of cycle.intentions<Report>("report")) {
      for (const { id } of cycle.all("Defender"))
        if (id !== agent && !cycle.random.chance(loss)) cycle.tell(id, "report", { intruders });
    }
  },
});
