import { ruleModule, type Cycle } from "fusim/world";
import { keyOf, play } from "../board.js";
import { capture, gameIn, pictured, positionIn } from "../state.js";
import { COLOURS, nameOf, placeNamed, type Detailed, type Player, type Refusal, type Team } from "../words.js";

/** Sums of steps are not exact. */
const SAME_TIME = 1e-9;

/** Places stones. The arbiter decides the order, and so who gets a point, or a last stone, that two want. */
export default ruleModule({
  parameters: {
    coolingOff: { default: 4, unit: "s", range: [0, 600], description: "How long a player waits after a move." },
  },

  apply(cycle, { coolingOff }) {
    if (gameIn(cycle).phase !== "playing") return;
    const answer = (player: string, point: string, outcome: string, captured = 0): void => {
      cycle.tell(player, "answer", { point, outcome, captured });
      cycle.emit("Move", { player, point, outcome, captured });
    };
    // One move per player, or sending many would win the arbiter's draw.
    const latestFirst = cycle.intentions<Detailed>("place").toReversed();
    const firsts = new Map(latestFirst.map(({ agent, detail }) => [agent, detail]));
    for (const [player, point] of cycle.arbitrate([...firsts])) {
      const result = place(cycle, player, point, coolingOff);
      if (typeof result === "number") answer(player, point, "placed", result);
      else answer(player, point, result);
    }
    for (const { agent } of cycle.intentions("pass")) {
      cycle.set<Player>(agent, { passed: true });
      answer(agent, "", "passed");
    }
  },
});

/** Returns how many stones the move has captured, or why it is refused. */
function place(cycle: Cycle, id: string, name: string, coolingOff: number): number | Refusal {
  const game = gameIn(cycle);
  const player = cycle.find<Player>(id)!;
  const team = cycle.find<Team>(player.team)!;
  const where = placeNamed(name, game);
  if (!where) return "nowhere";
  // These come first, so that a player who may not move learns nothing of the board by trying.
  if (cycle.time < player.readyAt - SAME_TIME) return "cooling";
  if (team.stock === 0) return "stock";

  const board = cycle.find<{ before: string }>(`board-${where.board}`)!;
  const position = positionIn(cycle, where.board);
  const outcome = play(position, where.point, team.id, board.before);
  if (outcome.refused) return outcome.refused;

  const looks = { position: pictured(where, game), colour: COLOURS[team.id] };
  cycle.create("Stone", { ...where, team: team.id, player: id, ...looks }, nameOf(where, game.size));
  capture(cycle, where.board, outcome.captured);
  cycle.set(board, { before: keyOf(position) });
  cycle.set(team, { stock: team.stock - 1 });
  cycle.set(player, { passed: false, readyAt: cycle.time + coolingOff });
  return outcome.captured.length;
}
