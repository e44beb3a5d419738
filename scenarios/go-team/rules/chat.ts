import { ruleModule } from "fusim/world";
import { MAX_CHAT_LENGTH, type Detailed, type Player } from "../words.js";

/** What a player says goes to their team alone. */
export default ruleModule({
  apply(cycle) {
    for (const { agent, detail } of cycle.intentions<Detailed>("say")) {
      const text = [...detail.trim()].slice(0, MAX_CHAT_LENGTH).join("");
      if (text === "") continue;
      const { team } = cycle.find<Player>(agent)!;
      for (const mate of cycle.all<Player>("Player"))
        if (mate.team === team) cycle.tell(mate.id, "chat", { from: agent, text });
      cycle.emit("Chat", { player: agent, text });
    }
  },
});
