import { ruleModule } from "fusim/world";
import { gameIn } from "../state.js";
import type { Player } from "../words.js";

/** People take their seats and give them back to the bots. The game starts when all are there. */
export default ruleModule({
  parameters: { wait: { default: true, description: "Switch it off to start without those who are missing." } },

  apply(cycle, { wait }) {
    const game = gameIn(cycle);
    if (game.phase === "over") return;
    for (const { agent } of cycle.intentions("stand")) cycle.set<Player>(agent, { seated: false });
    for (const { agent } of cycle.intentions("sit")) cycle.set<Player>(agent, { seated: true, passed: false });
    const isMissing = cycle.all<Player>("Player").some(({ reserved, seated }) => reserved && !seated);
    if (game.phase === "waiting" && !(wait && isMissing)) cycle.set(game, { phase: "playing" });
  },
});
