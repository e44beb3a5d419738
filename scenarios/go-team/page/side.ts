import { mayAlly, type Action, type Sight } from "../words.js";
import { byId, make, refill, tinted } from "./dom.js";

export type Send = (action: Action, detail?: string) => void;
type KnownTeam = Sight["teams"][number];

export function showTeams({ teams, players, seat }: Sight, own: KnownTeam, mayAct: boolean, send: Send): void {
  const button = (caption: string, action: Action, detail = ""): HTMLElement =>
    Object.assign(make("button", "", caption), { onclick: () => send(action, detail) });

  const choiceFor = (team: KnownTeam): HTMLElement | "" => {
    if (!mayAct) return "";
    if (team === own) return own.side === own.id ? "" : button("Leave alliance", "leave");
    if (!mayAlly(own, team, teams.length)) return "";
    if (own.offers.includes(team.id)) return button("Withdraw offer", "withdraw", team.id);
    if (!team.offers.includes(own.id)) return button("Offer alliance", "offer", team.id);
    return Object.assign(button("Accept alliance", "offer", team.id), { className: "main" });
  };

  const rowOf = (team: KnownTeam): HTMLElement => {
    const allies = team.side.split("+").filter((name) => name !== team.id);
    const facts = [
      team.score !== undefined && `area ${team.score}`,
      team.stock !== undefined && `${team.stock} left`,
      allies.length > 0 && `with ${allies.join(", ")}`,
    ];
    const members = players
      .filter((player) => player.team === team.id)
      .map(
        ({ id, seated, passed }) =>
          `${id} (${id === seat ? "you" : seated ? "person" : "bot"}${passed ? ", passed" : ""})`,
      );
    const title = make("div", "", make("b", "name", team.id), " ", facts.filter(Boolean).join(" · "));
    const row = tinted(make("li", "", title, choiceFor(team), make("small", "", members.join(", "))), team.id);
    row.dataset.team = team.id;
    return row;
  };

  const members = players.map(({ id, seated, passed }) => [id, seated, passed]);
  refill("teams", [teams, members, mayAct], () => [own, ...teams.filter((team) => team !== own)].map(rowOf));
}

export function showChat({ chat }: Sight): void {
  const lines = (): HTMLElement[] => chat.map(({ from, text }) => make("li", "", make("b", "", from), " ", text));
  if (refill("chat", chat, lines)) byId("chat").scrollTop = byId("chat").scrollHeight;
}
