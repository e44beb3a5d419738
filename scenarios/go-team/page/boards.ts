import { COLUMNS, nameOf, type Game, type Sight } from "../words.js";
import { byId, make, refill, tinted } from "./dom.js";

const points = new Map<string, HTMLButtonElement>();

/** `pending` is a move that the referee has not answered yet. */
export function showBoards(
  { game, stones, taken, answer }: Sight,
  pending: string,
  play: (point: string) => void,
): void {
  const { size, boards } = game;
  refill("boards", [size, boards], () => Array.from({ length: boards }, (_, index) => boardOf(index + 1, game, play)));
  byId("boards").style.setProperty("--across", String(Math.ceil(Math.sqrt(boards))));

  const teams = new Map(stones.map(({ id, team }) => [id, team]));
  for (const [name, button] of points) {
    const team = teams.get(name);
    const state = team ? "stone" : name === pending ? "pending" : taken.includes(name) ? "taken" : "empty";
    button.dataset.state = state;
    button.title = `${name} ${team ?? (state === "taken" ? "taken" : "")}`.trim();
    button.classList.toggle("last", answer?.outcome === "placed" && answer.point === name);
    if (team) tinted(button, team);
    else button.style.removeProperty("--team");
  }
}

function boardOf(board: number, { size }: Game, play: (point: string) => void): HTMLElement {
  const grid = make("div", "grid");
  grid.style.setProperty("--size", String(size));
  for (let y = size - 1; y >= 0; y--) {
    grid.append(make("span", "label", String(y + 1)));
    for (let x = 0; x < size; x++) {
      const name = nameOf({ board, point: y * size + x }, size);
      const edges = [x === 0 && "left", x === size - 1 && "right", y === 0 && "bottom", y === size - 1 && "top"];
      const button = make("button", ["point", ...edges.filter(Boolean)].join(" "));
      button.dataset.point = name;
      // Tab goes from board to board, and the arrow keys go within one.
      button.tabIndex = x === 0 && y === size - 1 ? 0 : -1;
      button.onclick = () => play(name);
      button.onkeydown = (event) => {
        const toX = x + Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
        const toY = y + Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
        if (!event.key.startsWith("Arrow") || Math.min(toX, toY) < 0 || Math.max(toX, toY) >= size) return;
        event.preventDefault();
        points.get(nameOf({ board, point: toY * size + toX }, size))!.focus();
      };
      points.set(name, button);
      grid.append(button);
    }
  }
  grid.append(...["", ...COLUMNS.slice(0, size)].map((letter) => make("span", "label", letter)));
  return make("section", "board", make("h2", "", `Board ${board}`), grid);
}
