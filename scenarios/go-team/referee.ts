import { Panel, type Point } from "fusim";
import { World, type Cycle, type View } from "fusim/world";
import { GAME, peopleOf, seatsOf, teamsOf } from "./setup.js";
import { boardNumbers, gameIn, pictured, type WholeGame } from "./state.js";
import { isAction, type Player, type Team } from "./words.js";

/** The run goes on for so many seconds after the game, so that the result reaches every page. */
const LINGER = 1;

/** Sets the game up, shows the host how it stands, and ends the run after it. */
export default class Referee extends World {
  private readonly game = this.settings("game", GAME);
  private readonly commands = this.interactions(this.interactionClass("GoCommand"), { subscribe: true });

  override state: { overAt?: number } = {};

  readonly panel = new Panel("Go*Team", {
    Game: { label: () => this.standing() },
    ...Object.fromEntries(teamsOf(this.game).map((team) => [team, { label: () => this.describe(team) }])),
  });

  constructor() {
    super();
    const seats = seatsOf(this.game).map(({ id }) => id);
    const stray = peopleOf(this.game).find((name) => name !== "all" && !seats.includes(name));
    if (stray) this.reject("game.people", `there is no seat "${stray}". There are ${seats.join(" ")}`);
  }

  override populate(cycle: Cycle): void {
    const { game } = this;
    const { size, boards, stock } = game;
    cycle.create<WholeGame>("Game", { phase: "waiting", size, boards, result: "", stones: 0, captured: 0 }, "game");
    for (const team of teamsOf(game)) cycle.create<Team>("Team", { side: team, offers: [], stock, score: 0 }, team);
    for (const { id, team, reserved } of seatsOf(game))
      cycle.create<Player>("Player", { team, reserved, seated: false, passed: false, readyAt: 0 }, id);

    for (const board of boardNumbers(game)) {
      const stroke = gridFrom(pictured({ board, point: 0 }, game), size);
      cycle.create("Board", { stroke, before: "" }, `board-${board}`);
    }
  }

  /** People's commands come here and not to their seats' federates, which would hear the other seats' too. */
  override step(dt: number): Promise<void> {
    for (const { player, action, detail } of this.commands.received) {
      const seat = this.truth.find(String(player));
      if (seat?.kind === "Player" && isAction(action)) this.intend(seat.id, action, { detail });
    }
    return super.step(dt);
  }

  override output(truth: View): void {
    const { phase, result } = gameIn(truth);
    if (phase !== "over") return;
    if (this.state.overAt === undefined) console.log(`The game is over. ${result}`);
    // Sums of steps are not exact.
    if (this.time - (this.state.overAt ??= this.time) > LINGER - 1e-9) this.endRun();
  }

  private standing(): string {
    const { phase = "waiting", result } = this.truth.find<WholeGame>("game") ?? {};
    if (phase !== "waiting") return result || phase;
    const absent = this.truth.all<Player>("Player").filter(({ reserved, seated }) => reserved && !seated);
    return `waiting for ${absent.map(({ id }) => id).join(", ")}`;
  }

  private describe(id: string): string {
    const team = this.truth.find<Team>(id);
    return team ? `area ${team.score}, stock ${team.stock}${team.side === id ? "" : `, in ${team.side}`}` : "";
  }
}

/** Goes out and back along each row, and then along each column. */
function gridFrom({ x, y }: Point, size: number): Point[] {
  const trips = Array.from({ length: size }, (_, line) => [0, size - 1, 0].map((along) => ({ line, along }))).flat();
  return [
    ...trips.map(({ line, along }) => ({ x: x + along, y: y + line })),
    ...trips.map(({ line, along }) => ({ x: x + line, y: y + along })),
  ];
}
