import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { inTurns } from "../../system/in-turns.js";
import { commandLine } from "../commands.js";
import type { ProductView, RecordingChoices, RecordingProduct } from "../page/recordings/protocol.js";
import { problemOf } from "./messages.js";
import { flagsOf, readingOf } from "./settings.js";
import type { FolderWork } from "./folder-processes.js";

/** A recording is held in memory whole, so only one is described at a time. */
const inTurn = inTurns();

/** A recording with one set of choices, as the commands are given it. */
export interface ChosenRecording {
  readonly id: string;
  readonly key: string;
  readonly path: string;
  /** The folder that holds `path`. */
  readonly files: string;
  readonly choices: RecordingChoices;
  readonly tank?: string;
}

/** What the commands make of a recording with one set of choices. Each is made once, by the command itself. */
export class RecordingProducts {
  readonly #states = new Map<RecordingProduct, Omit<ProductView, "command">>();
  readonly #made = new Map<RecordingProduct, Promise<void>>();
  readonly #chosen: ChosenRecording;
  readonly #changed: () => void;

  constructor(
    readonly work: FolderWork,
    chosen: ChosenRecording,
    changed: () => void,
  ) {
    this.#chosen = chosen;
    this.#changed = changed;
  }

  get views(): Record<RecordingProduct, ProductView> {
    const { id, key } = this.#chosen;
    const viewOf = (product: RecordingProduct): ProductView => ({
      status: "none",
      command: commandLine(this.#command(product, `${id}-${product}-${key.slice(0, 6)}`)),
      ...this.#states.get(product),
    });
    return { report: viewOf("report"), figures: viewOf("figures"), tracks: viewOf("tracks") };
  }

  /** Nothing until it is made. */
  folderOf(product: RecordingProduct): string | undefined {
    return this.#states.get(product)?.status === "done" ? this.#out(product) : undefined;
  }

  /** It does not reject, since its view has the problem. What has failed is tried again. */
  make(product: RecordingProduct): Promise<void> {
    if (!this.#made.has(product)) this.#made.set(product, this.#make(product));
    return this.#made.get(product)!;
  }

  async #make(product: RecordingProduct): Promise<void> {
    const out = this.#out(product);
    this.#set(product, { status: "working" });
    try {
      await inTurn(() => this.work.runCommand(this.#command(product, out)));
      this.#set(product, { status: "done", files: readdirSync(out).filter((name) => name.endsWith(".csv")) });
    } catch (error) {
      await rm(out, { recursive: true, force: true }).catch(() => {});
      this.#made.delete(product);
      this.#set(product, { status: "failed", problem: problemOf((error as Error).message, this.#chosen.files) });
    }
  }

  #set(product: RecordingProduct, state: Omit<ProductView, "command">): void {
    this.#states.set(product, state);
    this.#changed();
  }

  #out(product: RecordingProduct): string {
    return join(this.work.folder, `${this.#chosen.id}-${product}`);
  }

  #command(product: RecordingProduct, out: string): string[] {
    const { path, choices, tank } = this.#chosen;
    if (product === "tracks") return ["replay", path, ...flagsOf(readingOf(choices)), "--headless", "--out", out];
    // PDF and PNG take most of the time, so the page's report does without.
    const format = product === "report" ? "svg" : undefined;
    return ["analyse", path, ...flagsOf({ ...choices.fields, tank, format, out })];
  }
}
