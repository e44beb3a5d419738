import type { Point } from "fusim";
import { ruleModule } from "fusim/world";
import { flat, type Goal, type Vehicle } from "../kinds.js";

const GOALS = ["PATROL", "ATTACK", "DEFEND", "HEAL"];

/** Takes each defender's goal and destination. */
export default ruleModule({
  apply(cycle) {
    for (const { agent, goal, to } of cycle.intentions<{ goal: Goal; to?: Point }>("drive")) {
      if (to && Number.isFinite(to.x) && Number.isFinite(to.y) && GOALS.includes(goal))
        cycle.set<Vehicle>(agent, { goal, destination: flat(to) });
    }
  },
});
