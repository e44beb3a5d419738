import { UserError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import { leafName } from "../../omt/lookup.js";
import type { Click } from "../viewer/clicks.js";
import type { LayerStyle } from "../viewer/layers.js";
import { commandToRun, saveTunedScenario } from "../viewer/tuned-scenario.js";
import type { DashboardFederate } from "./federate.js";
import { Prompt, type Completions } from "./input/prompt.js";
import { ObjectInspector } from "./inspector.js";
import { WorldPicture } from "./picture.js";
import { RunControls } from "./run-controls.js";
import { plain } from "./text.js";

export const PAGES = ["Overview", "World", "Objects", "Settings", "Federates", "Log"] as const;
export type DashboardPage = (typeof PAGES)[number];

interface Message {
  readonly text: string;
  readonly isError: boolean;
}

const MESSAGE_MILLISECONDS = 8000;
const ZOOM = 1.5;

/** The state of the screen, and the actions that keys and commands call. */
export class Dashboard {
  page: DashboardPage = "Overview";
  showsHelp = false;
  stopping = false;
  /** The chosen row of the settings, and the first row of the federates and of the help. */
  readonly rows = { setting: 0, federate: 0, help: 0 };
  /** The number of the last entry that the log page shows, unless it follows the newest. */
  logEnd?: number;
  /** Where the last frame had the page, and on the page the world, if that was shown. */
  readonly layout: { pageTop: number; worldLeft?: number } = { pageTop: 0 };

  readonly prompt: Prompt;
  readonly controls: RunControls;
  readonly inspector: ObjectInspector;
  readonly picture: WorldPicture;
  readonly #saved: string[] = [];
  #clicked?: { readonly layer: LayerStyle; readonly id: string };
  #message?: Message & { readonly until: number };

  constructor(
    readonly viewer: DashboardFederate,
    /** `interrupt` is for Ctrl-C. */
    readonly quit: (interrupt: boolean) => void,
    complete: (dashboard: Dashboard, before: string) => Completions,
  ) {
    this.prompt = new Prompt((before) => complete(this, before));
    this.controls = new RunControls(viewer);
    this.inspector = new ObjectInspector(viewer);
    this.picture = new WorldPicture(viewer);
  }

  /** The lines to print after the dashboard closes. */
  get exitLines(): string[] {
    const { status, currentStep } = this.viewer.run;
    const ending =
      status === "Finished" && !this.viewer.options.launched ? [`The run ended at step ${currentStep}.`] : [];
    return [...this.#saved, ...ending].map(plain);
  }

  /** The answer to the last key or command. An error stays until the next key. */
  get message(): Message | undefined {
    return this.#message && performance.now() < this.#message.until ? this.#message : undefined;
  }

  tell(text: string): void {
    this.#message = { text, isError: false, until: performance.now() + MESSAGE_MILLISECONDS };
  }

  /** Does what a key asks for, and shows a user's mistake instead of throwing it. */
  attempt(action: () => void): void {
    this.#message = undefined;
    try {
      action();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#message = { text: error.message, isError: true, until: Infinity };
    }
  }

  /** A click chooses an object of the world, and changes nothing. The wheel zooms. */
  useMouse(action: string, cell: { column: number; row: number }): void {
    const { pageTop, worldLeft } = this.layout;
    if (worldLeft === undefined) return;
    // The page has a margin, and the world has a title.
    const [column, row] = [cell.column - 1 - worldLeft, cell.row - 1 - pageTop];
    if (action !== "click") return this.picture.zoom(action === "wheelup" ? ZOOM : 1 / ZOOM, column, row);
    const found = this.picture.pick(column, row);
    this.#clicked = found && { layer: found.layer, id: found.object.id };
    if (!found) return;
    const { layer, object } = found;
    this.inspector.inspect(layer.className, object.id);
    const hint = layer.click ? ` Enter sends ${leafName(layer.click.interaction)}.` : "";
    this.tell(`Chose ${layer.name} ${object.id}. Page 3 has its values.${hint}`);
  }

  /** Does what the scenario's view says for the object that was clicked in the world. */
  actOnClicked(): void {
    const clicked = this.#clicked;
    if (!clicked?.layer.click || this.layout.worldLeft === undefined) return;
    const { name, className, click } = clicked.layer;
    const object = this.viewer.shown.get(className)!.find(clicked.id);
    if (!object) throw new UserError(`${name} ${clicked.id} is gone.`);
    this.tell(this.viewer.sendClick(click, object));
  }

  /** What Enter on the Objects page would send. */
  get chosenClick(): Click | undefined {
    const { objects, object } = this.inspector;
    return objects && object && this.picture.layerOf(objects)?.click;
  }

  clickChosen(): void {
    const click = this.chosenClick;
    if (click) this.tell(this.viewer.sendClick(click, this.inspector.object!));
  }

  saveScenario(path?: string): void {
    const saved = saveTunedScenario(this.viewer.plan, this.controls.settings, path);
    const text = `Saved the settings as ${shortPath(saved)}`;
    this.#saved.push(text, `To run them: ${commandToRun(saved)}`);
    this.tell(text);
  }

  saveCheckpoint(): void {
    this.viewer.request("FusimCheckpoint");
    this.tell("Asked for a checkpoint.");
  }
}
