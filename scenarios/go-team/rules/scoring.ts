import { ruleModule, type Cycle } from "fusim/world";
import { areas } from "../board.js";
import { boardNumbers, gameIn, positionIn } from "../state.js";
import type { Player, Team } from "../words.js";

const DEEDS = ["place", "pass", "offer", "leave"];

/** Counts each team's area, and ends the game when every player has passed or has no stone left. */
export default ruleModule({
  apply(cycle) {
    const game = gameIn(cycle);
    if (game.phase !== "playing" || !DEEDS.some((kind) => cycle.intentions(kind).length > 0)) return;
    const counts = boardNumbers(game).map((board) => areas(positionIn(cycle, board)));
    for (const team of cycle.all<Team>("Team")) {
      const area = counts.reduce((sum, count) => sum + (count.get(team.id) ?? 0), 0);
      const score = Math.round(100 * area) / 100;
      if (score !== team.score) cycle.set(team, { score });
    }
    const stones = cycle.all("Stone").length;
    if (stones !== game.stones) cycle.set(game, { stones });

    const isDone = ({ passed, team }: Player): boolean => passed || cycle.find<Team>(team)!.stock === 0;
    if (cycle.all<Player>("Player").every(isDone)) cycle.set(game, { phase: "over", result: resultOf(cycle) });
  },
});

function resultOf(cycle: Cycle): string {
  const teams = cycle.all<Team>("Team").toSorted((a, b) => b.score - a.score);
  const best = teams.filter(({ score }) => score === teams[0].score).map(({ id }) => id);
  const last = best.pop();
  const verdict = best.length === 0 ? `Team ${last} wins` : `A draw between ${best.join(", ")} and ${last}`;
  return `${verdict}: ${teams.map(({ id, score }) => `${id} ${score}`).join(", ")}.`;
}
