import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Master } from "../builtins/master/master.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { freeName } from "../system/free-name.js";
import { inTurns } from "../system/in-turns.js";
import { explainDiskError } from "../diagnostics/disk-error.js";
import { describeFailure } from "../federate/run/failure.js";
import { onStopSignal } from "../system/signals.js";
import type { RestartRequest } from "../ui/visualizer/visualizer.js";
import type { ChosenScenario } from "./prepare/choose.js";
import { readConfig } from "./prepare/config.js";
import { prepare } from "./prepare/prepare.js";
import { RunPage } from "./processes/run-page.js";
import type { RunResult } from "./run-folder/run-folder.js";
import { runScenario, type RunOptions } from "./run.js";

/** With no terminal, nobody may be there to open the link. */
const UNOPENED_MILLISECONDS = 20_000;
/** A page that reloads is closed for a moment. */
const RELOAD_MILLISECONDS = 10_000;
/** How long a run gets to end its step for a restart. */
const STOP_MILLISECONDS = 10_000;

export interface WebRunOptions {
  /** HOST:PORT or PORT. */
  readonly listen?: string;
  /** How long the page outlives a run. Unless that is `never`, the first run waits for the page to be opened. */
  readonly stays: "never" | "while open" | "until quit";
  readonly say: (line: string) => void;
  readonly onResult: (result: RunResult) => void;
}

/** What `--web` does: a run with its page, and the runs that the page starts. Returns the last, or throws if it failed. */
export async function runWithPage(first: ChosenScenario, options: RunOptions, web: WebRunOptions): Promise<RunResult> {
  const runs = new WebRuns(first, options, web);
  try {
    return await runs.runAll();
  } finally {
    await runs.close();
  }
}

class WebRuns {
  readonly #first: ChosenScenario;
  /** A stored model stays open for the restarts. */
  readonly #restored: ChosenScenario["restored"];
  readonly #options: RunOptions;
  readonly #web: WebRunOptions;
  readonly #page: RunPage;
  #master?: Master;
  #next?: { readonly scenario: ChosenScenario; readonly options: RunOptions };
  #isChecking = false;
  readonly #inTurn = inTurns();
  /** From when a restart is taken until its run has a master, or has failed. */
  #isRestarting = false;
  #isQuitting = false;
  #releaseSignals?: () => void;
  #wake?: () => void;

  constructor(first: ChosenScenario, options: RunOptions, web: WebRunOptions) {
    this.#first = first;
    this.#restored = first.restored && { ...first.restored, close: () => {} };
    this.#options = options;
    this.#web = web;
    this.#page = new RunPage(web.listen, web.stays !== "never");
    this.#page.onChange = () => this.#wake?.();
    this.#page.onRestart = (request) => void this.#restart(request);
    this.#page.onCheck = (overrides) =>
      void this.#refusalOf(overrides).then((why) => this.#page.send({ type: "checked", why }));
  }

  async runAll(): Promise<RunResult> {
    const page = this.#page;
    const { stays, say, onResult } = this.#web;
    let running = this.#run({ ...this.#first, restored: this.#restored }, this.#options, this.#startSignal());
    for (;;) {
      const { result, error } = await running;
      if (result) onResult(result);
      const failure = result ? undefined : describeFailure(explainDiskError(error as Error));
      if (!this.#next) page.send({ type: "ended", failure, out: result?.out });
      const goesOn = page.url !== undefined && (this.#next !== undefined || this.#staysFor() > 0);
      if (!goesOn && !result) throw error;
      if (failure) say(failure);
      if (goesOn && !this.#next) {
        say(`The page stays at ${page.url} until ${stays === "until quit" ? "you press Ctrl-C" : "you close it"}.`);
        await this.#waitForRestart();
      }
      const next = this.#isQuitting ? undefined : this.#next;
      if (!next && !result) throw new UserError("The last run has failed.");
      if (!next) return result!;
      running = this.#run(next.scenario, next.options);
    }
  }

  async close(): Promise<void> {
    await this.#page.close();
    this.#releaseSignals?.();
    this.#first.restored?.close();
  }

  #startSignal(): Promise<void> | undefined {
    const { stays } = this.#web;
    if (stays === "never" || this.#first.config.run.paused) return undefined;
    const { opened } = this.#page;
    return stays === "until quit"
      ? opened
      : Promise.race([opened, sleep(UNOPENED_MILLISECONDS, undefined, { ref: false })]);
  }

  async #run(
    scenario: ChosenScenario,
    options: RunOptions,
    pageOpened?: Promise<void>,
  ): Promise<{ result?: RunResult; error?: unknown }> {
    const onQuit = (): void => {
      this.#isQuitting = true;
      this.#wake?.();
    };
    const onMaster = (master: Master): void => {
      this.#master = master;
      this.#releaseSignals ??= onStopSignal(onQuit);
      this.#isRestarting = false;
      if (this.#isQuitting) master.stop();
    };
    const display = { ...options.display, page: this.#page, pageOpened, onQuit };
    this.#next = undefined;
    try {
      return { result: await runScenario(scenario, { ...options, display, onMaster }) };
    } catch (error) {
      return { error };
    } finally {
      this.#master = undefined;
      this.#isRestarting = this.#next !== undefined;
    }
  }

  /** For how many more milliseconds the page stays, if no run is asked for. */
  #staysFor(): number {
    const { pages, closedAt, gone } = this.#page;
    const { stays } = this.#web;
    if (stays === "never" || gone || this.#isQuitting) return 0;
    return stays === "until quit" || pages > 0 ? Infinity : closedAt + RELOAD_MILLISECONDS - performance.now();
  }

  async #waitForRestart(): Promise<void> {
    for (let left; !this.#next && (left = this.#staysFor()) > 0;) {
      const timer = left < Infinity ? setTimeout(() => this.#wake!(), left) : undefined;
      await new Promise<void>((wake) => (this.#wake = wake));
      clearTimeout(timer);
    }
  }

  /** Why the model refuses to start with these values, if it does. One check follows another. */
  #refusalOf(overrides: RestartRequest["overrides"]): Promise<string | undefined> {
    return this.#inTurn(() => prepare(readConfig(this.#first.config.source, overrides))).then(
      () => undefined,
      (error) => describeFailure(error).replaceAll("error: --set ", ""),
    );
  }

  /** The values are checked first, so that a refusal leaves the present run as it is. */
  async #restart({ overrides, frameRate }: RestartRequest): Promise<void> {
    // A second click comes while the first is carried out.
    if (this.#isChecking || this.#isRestarting) return;
    this.#isChecking = true;
    const why = await this.#refusalOf(overrides);
    this.#isChecking = false;
    if (why !== undefined) return this.#page.send({ type: "refused", why });
    const { out, display } = this.#options;
    const numbered = (number: number): string => `${resolve(out!)}-${number}`;
    this.#next = {
      scenario: { config: readConfig(this.#first.config.source, overrides), restored: this.#restored },
      options: {
        ...this.#options,
        out: out && freeName(numbered(2), numbered, existsSync),
        display: { ...display, frameRate },
      },
    };
    this.#isRestarting = true;
    const master = this.#master;
    master?.stop();
    const giveUp = (): void => master?.fail(new UserError("The run did not end its step in time for the restart."));
    setTimeout(() => this.#master === master && giveUp(), STOP_MILLISECONDS).unref();
    this.#wake?.();
  }
}
