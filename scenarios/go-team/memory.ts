import type { WorldAgent } from "fusim/world";
import { gameIn } from "./state.js";
import type { Player, Refusal, Sight, Stone, Team } from "./words.js";

const CHAT_LINES = 50;
/** For how many seconds a page marks a point that was found taken. */
const MARK_SECONDS = 30;

/** What a seat remembers of the messages that it has had, whoever plays it. */
export interface Memory {
  chat: Sight["chat"];
  answer?: Sight["answer"];
  /** By the point's name. */
  refused: Record<string, { outcome: Refusal; time: number }>;
  /** When its bot next tries something. */
  actsAt?: number;
}

export function readMessages(agent: WorldAgent<Memory>, time: number): void {
  const memory = agent.state;
  for (const { from, text } of agent.messages<Sight["chat"][number]>("chat"))
    memory.chat = [...memory.chat, { from, text }].slice(-CHAT_LINES);
  for (const { point, outcome, captured } of agent.messages<NonNullable<Sight["answer"]>>("answer")) {
    memory.answer = { number: (memory.answer?.number ?? 0) + 1, point, outcome, captured };
    if (outcome === "taken" || outcome === "suicide" || outcome === "ko") memory.refused[point] = { outcome, time };
  }
  // A stone that shows says more than a mark, and when it is captured no mark should be left.
  for (const { id } of agent.all("Stone")) delete memory.refused[id];
}

/** All that goes to a person's browser. It is made from the agent's view and memory alone. */
export function sightOf(agent: WorldAgent<Memory>, time: number): Sight {
  const { chat, answer, refused } = agent.state;
  const marks = Object.entries(refused).filter(
    ([, mark]) => mark.outcome === "taken" && time < mark.time + MARK_SECONDS,
  );
  return {
    seat: agent.id,
    game: gameIn(agent),
    teams: agent.all<Team>("Team"),
    players: agent.all<Player>("Player"),
    stones: agent.all<Stone>("Stone").map(({ id, team }) => ({ id, team })),
    taken: marks.map(([point]) => point),
    cooling: Math.max(0, Math.round(5 * (agent.find<Player>(agent.id)!.readyAt - time)) / 5),
    chat,
    answer,
  };
}
