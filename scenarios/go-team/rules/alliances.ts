import { ruleModule, type Cycle, type Entity } from "fusim/world";
import { deadAmong } from "../board.js";
import { boardNumbers, capture, gameIn, positionIn } from "../state.js";
import { mayAlly, type Detailed, type Player, type Team } from "../words.js";

/** Any player speaks for their team. Two teams that have made each other an offer are allies, until one leaves. */
export default ruleModule({
  apply(cycle) {
    if (gameIn(cycle).phase !== "playing") return;
    const teamOf = (agent: string): Entity<Team> => cycle.find<Team>(cycle.find<Player>(agent)!.team)!;
    for (const { agent } of cycle.intentions("leave")) leave(cycle, teamOf(agent));
    for (const { agent, detail } of cycle.intentions<Detailed>("withdraw")) withdraw(cycle, teamOf(agent), detail);
    for (const { agent, detail } of cycle.arbitrate(cycle.intentions<Detailed>("offer")))
      offer(cycle, teamOf(agent), detail);
  },
});

function offer(cycle: Cycle, team: Entity<Team>, name: string): void {
  const teams = cycle.all<Team>("Team");
  const other = teams.find(({ id }) => id === name);
  if (!other || !mayAlly(team, other, teams.length) || team.offers.includes(name)) return;
  if (!other.offers.includes(team.id)) return void cycle.set(team, { offers: [...team.offers, name] });
  const side = unite(cycle, [...team.side.split("+"), ...other.side.split("+")]);
  cycle.emit("Alliance", { team: team.side === team.id ? team.id : other.id, change: "joins", side });
}

function withdraw(cycle: Cycle, team: Entity<Team>, name: string): void {
  cycle.set(team, { offers: team.offers.filter((each) => each !== name) });
}

function leave(cycle: Cycle, { id, side }: Entity<Team>): void {
  if (side === id) return;
  const rest = side.split("+").filter((each) => each !== id);
  for (const members of [[id], rest]) unite(cycle, members);
  cycle.emit("Alliance", { team: id, change: "leaves", side });
  // Stones that breathed only through the former ally's are captured, on both sides at once.
  for (const board of boardNumbers(gameIn(cycle))) {
    const position = positionIn(cycle, board);
    capture(cycle, board, deadAmong(position, position.teams.keys()));
  }
}

/** Makes these teams one side. Offers by and to them lapse, since they were meant for other terms. */
function unite(cycle: Cycle, members: readonly string[]): string {
  const side = members.toSorted().join("+");
  for (const team of cycle.all<Team>("Team")) {
    const offers = team.offers.filter((each) => !members.includes(each));
    cycle.set(team, members.includes(team.id) ? { side, offers: [] } : { offers });
  }
  return side;
}
