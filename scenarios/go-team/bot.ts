import type { Parameters, Values } from "fusim";
import type { WorldAgent } from "fusim/world";
import { groupAt, libertiesOf, neighbours, play, sideAt, type Position } from "./board.js";
import type { Memory } from "./memory.js";
import { boardNumbers, gameIn, positionIn } from "./state.js";
import { mayAlly, nameOf, type Player, type Team } from "./words.js";

export const BOTS = {
  thinking: { default: 1, unit: "s", range: [0.1, 600], description: "The mean time before each try." },
  diplomacy: { default: 0.02, range: [0, 1], description: "The chance per try of offering or leaving an alliance." },
} as const satisfies Parameters;

/** Plays a seat from its agent's own view, which is all that a person in that seat would see. */
export function playAsBot(agent: WorldAgent<Memory>, time: number, { thinking, diplomacy }: Values<typeof BOTS>): void {
  const self = agent.find<Player>(agent.id)!;
  const memory = agent.state;
  const delay = (): number => thinking * agent.random.uniform(0.5, 1.5);
  if (time < self.readyAt || memory.actsAt === undefined) memory.actsAt = time + delay();
  if (time < memory.actsAt) return;
  memory.actsAt = time + delay();

  const team = agent.find<Team>(self.team)!;
  const hasPerson = agent.all<Player>("Player").some((each) => each.team === team.id && each.seated);
  if (!hasPerson && diplomacy > 0) negotiate(agent, team, diplomacy);
  if (team.stock === 0) return;

  const point = bestPoint(agent, team.id);
  if (point) return agent.intend("place", { detail: point });
  if (!self.passed) agent.intend("pass");
  // Points that were refused may come free while the others play on.
  memory.refused = {};
}

function negotiate(agent: WorldAgent<Memory>, team: Team & { id: string }, diplomacy: number): void {
  const teams = agent.all<Team>("Team");
  const possible = teams.filter((other) => mayAlly(team, other, teams.length));
  const suitor = possible.find(({ offers }) => offers.includes(team.id));
  if (suitor && agent.random.next() < 0.5) return agent.intend("offer", { detail: suitor.id });
  if (agent.random.next() >= diplomacy) return;
  if (team.side !== team.id) agent.intend("leave");
  else if (possible.length > 0) agent.intend("offer", { detail: agent.random.pick(possible).id });
}

function bestPoint(agent: WorldAgent<Memory>, team: string): string | undefined {
  const game = gameIn(agent);
  const { refused } = agent.state;
  let best = { worth: 0, name: undefined as string | undefined };
  for (const board of boardNumbers(game)) {
    const position = positionIn(agent, board);
    for (const point of position.teams.keys()) {
      const name = nameOf({ board, point }, game.size);
      const worth = name in refused ? 0 : worthOf(position, point, team) * agent.random.uniform(0.5, 1.5);
      if (worth > best.worth) best = { worth, name };
    }
  }
  return best.name;
}

/** It captures, rescues, presses on weak groups, and otherwise likes the third line. 0 is not worth a stone. */
function worthOf(position: Position, point: number, team: string): number {
  const outcome = play(position, point, team);
  if (outcome.refused) return 0;
  if (outcome.captured.length > 0) return 10 + outcome.captured.length;
  const { size } = position;
  const side = position.sideOf(team);
  const around = neighbours(size, point);
  const isEye = around.every((next) => sideAt(position, next) === side);
  if (isEye || libertiesOf(outcome.after, groupAt(outcome.after, point)) < 2) return 0;

  const [x, y] = [point % size, Math.floor(point / size)];
  let worth = [0.6, 1, 1.6][Math.min(x, y, size - 1 - x, size - 1 - y)] ?? 1.3;
  for (const next of around.filter((each) => position.teams[each] !== undefined)) {
    const liberties = libertiesOf(position, groupAt(position, next));
    if (sideAt(position, next) !== side) worth += 3 / liberties ** 2;
    else worth += liberties === 1 ? 6 : 0.05;
  }
  return worth;
}
