import type { Point } from "fusim";
import type { Cycle, Entity, View } from "fusim/world";
import type { Position } from "./board.js";
import { nameOf, type Game, type Place, type Stone, type Team } from "./words.js";

/** With what only the host knows. */
export type WholeGame = Game & { stones: number; captured: number };

export const gameIn = (view: View): Entity<WholeGame> => view.find<WholeGame>("game")!;

/** One board as a view has it: the true one for a rule, and one with gaps for a bot. */
export function positionIn(view: View, board: number): Position {
  const { size } = gameIn(view);
  const teams = new Array<string | undefined>(size * size).fill(undefined);
  for (const stone of view.all<Stone>("Stone")) if (stone.board === board) teams[stone.point] = stone.team;
  const sides = new Map(view.all<Team>("Team").map(({ id, side }) => [id, side]));
  return { size, teams, sideOf: (team) => sides.get(team)! };
}

export function boardNumbers({ boards }: Pick<Game, "boards">): number[] {
  return Array.from({ length: boards }, (_, index) => index + 1);
}

export function capture(cycle: Cycle, board: number, points: readonly number[]): void {
  const game = gameIn(cycle);
  for (const point of points) cycle.destroy(nameOf({ board, point }, game.size));
  cycle.set(game, { captured: game.captured + points.length });
}

/** Where a point lies in the host's picture, which has the boards in rows. */
export function pictured({ board, point }: Place, { size, boards }: Pick<Game, "size" | "boards">): Point {
  const across = Math.ceil(Math.sqrt(boards));
  const [column, row] = [(board - 1) % across, Math.floor((board - 1) / across)];
  return { x: column * (size + 2) + (point % size), y: Math.floor(point / size) - row * (size + 2) };
}
