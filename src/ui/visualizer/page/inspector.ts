import type { PageTopics, Scene } from "../../web/protocol.js";
import { byId, inWords, make, setText } from "../../web/page/dom.js";
import { send } from "./connection.js";
import type { PickedObject } from "./picking.js";
import type { Stage } from "./stage.js";

const NOTHING: PickedObject = { layer: -1, key: -1 };

/** The chosen object's values, the ways to choose another without a pointer, and the button for its action. */
export class InspectorPanel {
  readonly #element = byId("inspector");
  readonly #classes = byId<HTMLSelectElement>("inspected-class");
  readonly #act = byId<HTMLButtonElement>("act");
  readonly #layers: readonly { name: string; action?: string }[];
  readonly #stage: Stage;
  /** Counts the choices, since an update that is under way may be about the one before. */
  #ticket = 0;
  #id = "";

  constructor({ layers, lines }: Scene, stage: Stage) {
    this.#stage = stage;
    this.#layers = [...layers, ...lines.filter(({ isNetwork }) => !isNetwork)];
    this.#classes.replaceChildren(...this.#layers.map(({ name }) => make("option", {}, name)));
    this.#classes.hidden = this.#layers.length < 2;
    this.#classes.onchange = () => this.#chooseRow(this.#classes.selectedIndex, 0);
    byId("previous").onclick = () => this.#move(-1);
    byId("next").onclick = () => this.#move(1);
    this.#act.onclick = ({ detail }) => detail < 2 && stage.chosen && send({ type: "click", ...stage.chosen });
  }

  choose(choice: PickedObject | undefined): void {
    this.#stage.chosen = choice && choice.layer < this.#layers.length ? choice : undefined;
    this.#stage.redraw();
    this.#id = "";
    this.#ticket++;
    // Until the answer, the panel shows another object than the one that the button would act on.
    this.#act.disabled = true;
    this.ask();
    if (!this.#stage.chosen) this.#close();
  }

  /** Tells the server the choice. A new connection knows nothing of it. */
  ask(): void {
    send({ type: "inspect", ...(this.#stage.chosen ?? NOTHING), id: this.#id, ticket: this.#ticket });
  }

  show({ ticket, id, key, values }: PageTopics["inspected"]): void {
    const { chosen } = this.#stage;
    if (!chosen || ticket !== this.#ticket) return;
    const { name, action } = this.#layers[chosen.layer];
    const element = this.#element;
    this.#id = id;
    this.#stage.chosen = { layer: chosen.layer, key };
    if (key !== chosen.key) this.#stage.redraw();
    element.hidden = false;
    this.#classes.selectedIndex = chosen.layer;
    setText(element.querySelector("h2")!, `${name} ${id}`.trim());
    setText(this.#act, inWords(action ?? ""));
    Object.assign(this.#act, { hidden: !action, disabled: !values });
    byId("absent").hidden = !!values;
    const cells = (values ?? []).flatMap(({ name, text, unit }) => [
      make("dt", {}, name),
      make("dd", {}, `${text} ${unit}`.trim()),
    ]);
    element.querySelector("dl")!.replaceChildren(...cells);
  }

  #close(): void {
    if (this.#element.contains(document.activeElement)) this.#stage.canvas.focus();
    this.#element.hidden = true;
  }

  /** With nothing chosen, it starts with a class that has an action, or else with the first that has objects. */
  #move(by: number): void {
    const { chosen, state } = this.#stage;
    const { keys } = state;
    const filled = this.#layers.map((_, layer) => layer).filter((layer) => keys[layer]?.length > 0);
    if (chosen && filled.includes(chosen.layer))
      return this.#chooseRow(chosen.layer, keys[chosen.layer].indexOf(chosen.key) + by);
    if (filled.length > 0) this.#chooseRow(filled.find((layer) => this.#layers[layer].action) ?? filled[0], 0);
  }

  #chooseRow(layer: number, row: number): void {
    const keys = this.#stage.state.keys[layer];
    this.choose({ layer, key: keys.at(row % keys.length) ?? -1 });
  }
}
