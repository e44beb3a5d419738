import { sensor, type Entity } from "fusim/world";
import { gameIn } from "./state.js";
import type { Player, Stone, Team } from "./words.js";

/**
 * Who sees each stone: its own player, and of every other team the player who has the nearest stone on that board.
 * A tie shows it to both. Teammates do not see each other's stones.
 */
export function sightsOf<T extends Stone>(stones: readonly T[], size: number): Map<string, T[]> {
  const sights = new Map<string, T[]>();
  for (const stone of stones) {
    const nearest = new Map([[stone.team, { squared: 0, players: new Set([stone.player]) }]]);
    for (const { board, point, team, player } of stones) {
      if (board !== stone.board) continue;
      const dx = (point % size) - (stone.point % size);
      const dy = Math.floor(point / size) - Math.floor(stone.point / size);
      const squared = dx * dx + dy * dy;
      const best = nearest.get(team);
      if (!best || squared < best.squared) nearest.set(team, { squared, players: new Set([player]) });
      else if (squared === best.squared) best.players.add(player);
    }
    for (const { players } of nearest.values())
      for (const player of players) (sights.get(player) ?? sights.set(player, []).get(player)!).push(stone);
  }
  return sights;
}

/** Stones change rarely, and every player's sensor asks in every cycle. Entities are frozen, so this never goes stale. */
let last = { stones: [] as readonly Entity<Stone>[], sights: new Map<string, Entity<Stone>[]>() };

/** Fields are copied by name, so that one that is added to an entity later stays hidden. */
export default sensor({
  *sense(world) {
    const self = world.self as unknown as Entity<Player>;
    const { id, kind, phase, size, boards, result } = gameIn(world);
    yield { id, kind, phase, size, boards, result };

    for (const { id, kind, side, offers, stock, score } of world.all<Team>("Team")) {
      const known = id === self.team ? { stock, offers } : { offers: offers.filter((team) => team === self.team) };
      yield { id, kind, side, ...known, ...(phase === "over" && { score }) };
    }
    for (const { id, kind, team, reserved, seated, passed, readyAt } of world.all<Player>("Player"))
      yield { id, kind, team, reserved, seated, passed, ...(id === self.id && { readyAt }) };

    const stones = world.all<Stone>("Stone");
    if (stones.length !== last.stones.length || stones.some((stone, index) => stone !== last.stones[index]))
      last = { stones, sights: sightsOf(stones, size) };
    for (const { id, kind, board, point, team } of last.sights.get(self.id) ?? [])
      yield { id, kind, board, point, team };
  },
});
