import { UserError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../federate/run/failure.js";
import { saveTunedScenario } from "../onlooker/tuned-scenario.js";
import type { Controller } from "./controller.js";
import { complete } from "./input/commands.js";
import { Prompt } from "./input/prompt.js";
import { Inspector } from "./inspector.js";
import { Picture } from "./picture.js";
import { Steering } from "./steering.js";
import { plain } from "./text.js";

export const PAGES = ["Overview", "World", "Objects", "Settings", "Federates", "Log"] as const;
export type Page = (typeof PAGES)[number];

/** The state of the screen, and the way from it to the run. */
export class Dashboard {
  page: Page = "Overview";
  showsHelp = false;
  stopping = false;
  /** The answer to the last key or command. */
  message?: { readonly text: string; readonly isError: boolean };
  /** The chosen row of the settings, and the first row of the federates and of the help. */
  readonly rows = { setting: 0, federate: 0, help: 0 };
  /** The number of the last entry that the log page shows, unless it follows the newest. */
  logEnd?: number;

  readonly prompt = new Prompt((before) => complete(this, before));
  readonly steering: Steering;
  readonly inspector: Inspector;
  readonly picture: Picture;
  readonly #saved: string[] = [];

  constructor(
    readonly controller: Controller,
    /** Whether quitting stops the run. */
    readonly launched: boolean,
    /** `interrupt` is for Ctrl-C. */
    readonly quit: (interrupt: boolean) => void,
  ) {
    this.steering = new Steering(controller);
    this.inspector = new Inspector(controller);
    this.picture = new Picture(controller);
  }

  /** What is worth printing once the screen is gone. */
  get partingWords(): string[] {
    const { status, currentStep } = this.controller.run;
    const ending = status === "Finished" && !this.launched ? [`The run ended at step ${currentStep}.`] : [];
    return [...this.#saved, ...ending].map(plain);
  }

  tell(text: string): void {
    this.message = { text, isError: false };
  }

  /** Shows a user's mistake instead of throwing it. */
  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.message = { text: error.message, isError: true };
    }
  }

  saveScenario(path?: string): void {
    const saved = shortPath(saveTunedScenario(this.controller.plan, this.steering.settings, path));
    const text = `Saved the settings as ${saved}`;
    this.#saved.push(text);
    this.tell(text);
  }

  saveCheckpoint(): void {
    this.controller.request("FusimCheckpoint");
    this.tell("Asked for a checkpoint.");
  }
}
