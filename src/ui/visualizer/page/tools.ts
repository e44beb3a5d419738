import type { Scene } from "../../web/protocol.js";
import { byId, inWords, make, tell } from "../../web/page/dom.js";
import { send } from "./connection.js";
import type { Pixel } from "./renderer.js";
import type { Stage } from "./stage.js";

interface Tool {
  readonly button: HTMLButtonElement;
  /** Without it, a click only looks. */
  readonly use?: (at: Pixel) => void;
}

/** What a click on the picture does. It changes the run only while one of the scenario's tools is chosen. */
export class Tools {
  readonly #all: Tool[];
  #chosen: Tool;
  readonly #canvas: HTMLElement;

  constructor({ layers, lines, tools }: Scene, stage: Stage) {
    this.#canvas = stage.canvas;
    const toolOf = (name: string, title: string, use?: Tool["use"]): Tool => {
      const tool = { button: make("button", { title, onclick: () => this.#choose(tool) }, name), use };
      return tool;
    };
    const ofObjects = [...layers, ...lines].flatMap(({ name, action }, layer) => {
      const use = (at: Pixel): void => {
        const found = stage.pick(at, layer);
        if (found) send({ type: "click", ...found });
        else tell(`There is no ${name} there.`);
      };
      return action ? [toolOf(inWords(action), `Then click a ${name} in the picture`, use)] : [];
    });
    const ofPlaces = tools.map((name, tool) =>
      toolOf(inWords(name), "Then click a place in the picture", (at) => {
        const place = stage.placeAt(at);
        if (place) send({ type: "tool", tool, x: place[0], y: place[1] });
      }),
    );
    this.#chosen = toolOf("Inspect", "A click shows an object's values, and changes nothing (Esc)");
    this.#all = [this.#chosen, ...ofPlaces, ...ofObjects];
    byId("tools").replaceChildren(...this.#all.map(({ button }) => button));
    byId("tools").hidden = this.#all.length === 1;
    this.putAway();
  }

  /** The chosen tool's action, if one is chosen. */
  get use(): Tool["use"] {
    return this.#chosen.use;
  }

  putAway(): void {
    this.#choose(this.#all[0]);
  }

  #choose(tool: Tool): void {
    this.#chosen = tool;
    for (const each of this.#all) each.button.setAttribute("aria-pressed", String(each === tool));
    this.#canvas.classList.toggle("acting", tool.use !== undefined);
  }
}
