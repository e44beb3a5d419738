import { EventEmitter } from "node:events";
import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { removeFolders } from "../system/folders.js";
import type { Experiment } from "./file/read.js";
import { LOGS_FOLDER } from "./folder-format.js";
import type { Executor, RunOutcome } from "./job/job.js";
import { describeUnseen } from "../builtins/measures/state-keys.js";
import { checkRecipients, notify, type NotifyEvent } from "./notify.js";
import { splitCells } from "../formats/csv/cells.js";
import { Results, type Shard } from "./results/results.js";
import { isLabel } from "./space.js";
import { keepBusy } from "./job/dispatch.js";

/** A job is long enough to make the cost of sending it small, and short enough that workers end together. */
const JOB_SECONDS = 0.25;
const MAX_JOB_RUNS = 200;
const FLUSH_MILLISECONDS = 1000;
const UNFINISHED_FOLDER = "unfinished";

export interface SweepOptions {
  readonly out: string;
  /** It is not closed at the end, so several sweeps can share it. */
  readonly executor: Executor;
  readonly shard?: Shard;
  readonly retryFailed?: boolean;
}

export interface Progress {
  readonly status: "running" | "paused" | "finished" | "cancelled" | "failed";
  /** The runs of the experiment or shard, those of them that have ended, and those of these that failed. */
  readonly runs: number;
  readonly done: number;
  readonly failed: number;
  /** How many this sweep has done itself, and in how many seconds. */
  readonly ran: number;
  readonly seconds: number;
  readonly secondsLeft?: number;
  readonly out: string;
  /** Once it has finished: the measures that name what no agent had in any run. */
  readonly mistakes?: readonly string[];
}

interface Events {
  /** About once a second, and at each change of status. */
  progress: [Progress];
  outcome: [RunOutcome];
  warning: [line: string];
}

/** The coordinator: it hands an experiment's missing runs to an executor, and keeps what comes back. */
export class Sweep extends EventEmitter<Events> {
  /** It may be changed at any time. */
  priority: number;
  readonly #results: Results;
  /** The runs that are with the executor, in order. */
  readonly #awaited = new Set<number>();
  readonly #notices: Promise<void>[] = [];
  readonly #warned = new Set<string>();
  #status: Progress["status"] = "running";
  #round = new AbortController();
  #wake = (): void => {};
  #error?: unknown;
  #left: number;
  #ran = 0;
  #secondsBefore = 0;
  #roundBegan?: number;
  /** Every run before this one has been handed out. */
  #next = 1;
  readonly #options: SweepOptions;

  /** Opens the folder, or throws why it cannot be used. `run` must follow, and closes it. */
  constructor(
    readonly experiment: Experiment,
    options: SweepOptions,
  ) {
    super();
    this.#options = options;
    checkRecipients(experiment.recipients);
    this.priority = experiment.priority;
    const results = (this.#results = new Results(resolve(options.out), experiment, options.shard));
    results.warn = (line) => this.emit("warning", line);
    this.#left = results.runs - results.done + (options.retryFailed ? results.failed : 0);
  }

  get progress(): Progress {
    const { runs, done, failed, folder } = this.#results;
    const seconds = this.#secondsBefore + (this.#roundBegan ? (performance.now() - this.#roundBegan) / 1000 : 0);
    const secondsLeft = this.#ran > 0 ? (seconds / this.#ran) * this.#left : undefined;
    const warnings = this.#status === "finished" ? this.#results.warnings : [];
    const mistakes = warnings.length > 0 ? warnings : undefined;
    return { status: this.#status, runs, done, failed, ran: this.#ran, seconds, secondsLeft, out: folder, mistakes };
  }

  get #isOpen(): boolean {
    return this.#status === "running" || this.#status === "paused";
  }

  /** Drops the runs that are going on. After `resume` they start again, or from their checkpoints. */
  pause(): void {
    if (this.#status === "running") this.#change("paused");
  }

  resume(): void {
    if (this.#status === "paused") this.#change("running");
  }

  /** What has ended is kept, and a later sweep does the rest. */
  cancel(): void {
    if (this.#isOpen) this.#change("cancelled");
  }

  /** Brings the tables up to date, which otherwise happens once a second. */
  flush(): void {
    if (this.#isOpen) this.#flush();
  }

  /** Resolves when it has finished or was cancelled. A failed run does not make it throw. */
  async run(): Promise<Progress> {
    const flushes = setInterval(() => this.#flush(), FLUSH_MILLISECONDS);
    this.#flush();
    while (this.#isOpen) {
      if (this.#status === "paused") await new Promise<void>((resolve) => (this.#wake = resolve));
      else await this.#work();
    }
    clearInterval(flushes);
    this.#guarded(() => this.#results.close());

    const { status, runs, failed, ran, out } = this.progress;
    const { name } = this.experiment;
    if (status === "finished") removeCheckpoints(join(out, UNFINISHED_FOLDER));
    if (status === "finished" && ran > 0)
      this.#notify("end", `${name} has ended: ${runs} runs, of which ${failed} failed.`);
    if (status === "failed") this.#notify("failure", `${name} has stopped: ${(this.#error as Error).message}`);
    await Promise.all(this.#notices);
    this.emit("progress", this.progress);
    if (status === "failed") throw this.#error;
    return this.progress;
  }

  /** Keeps the executor busy until nothing is missing, or until the status changes. */
  async #work(): Promise<void> {
    const { executor, retryFailed } = this.#options;
    const { signal } = (this.#round = new AbortController());

    this.#roundBegan = performance.now();
    const { known } = this.experiment.space;
    const missing = this.#results.missing(retryFailed, this.#next);
    const ranBefore = this.#ran;
    await keepBusy(executor, signal, () => {
      const runs = take(missing, this.#jobSize(this.#ran - ranBefore));
      return runs.length > 0 ? this.#hand(runs, signal).catch((error: unknown) => this.#fail(error)) : undefined;
    });
    this.#secondsBefore = this.progress.seconds;
    this.#roundBegan = undefined;
    const [first = this.#next] = this.#awaited;
    this.#next = first;
    this.#awaited.clear();
    // A search knows its next round by now.
    if (!signal.aborted && this.experiment.space.known === known) this.#status = "finished";
  }

  #jobSize(ranInRound: number): number {
    const { capacity } = this.#options.executor;
    const perWorker = ranInRound / capacity / ((performance.now() - this.#roundBegan!) / 1000 + 1e-3);
    const fairShare = (this.#left - this.#awaited.size) / (2 * capacity);
    return Math.max(1, Math.floor(Math.min(JOB_SECONDS * perWorker, fairShare, MAX_JOB_RUNS)));
  }

  async #hand(runs: readonly number[], signal: AbortSignal): Promise<void> {
    const { model, space } = this.experiment;
    for (const run of runs) this.#awaited.add(run);
    this.#next = runs.at(-1)! + 1;
    await this.#options.executor.run(
      { model, runs: runs.map((run) => space.orderOf(run)) },
      {
        signal,
        priority: () => this.priority,
        folder: join(this.#results.folder, model.protocol.logs ? LOGS_FOLDER : UNFINISHED_FOLDER),
        onOutcome: (outcome) => this.#guarded(() => this.#keep(outcome)),
      },
    );
    const lost = !signal.aborted && runs.find((run) => this.#awaited.has(run));
    if (lost) throw new Error(`The executor ended a job with no outcome for run ${lost}.`);
  }

  #keep(outcome: RunOutcome): void {
    if (this.#status === "failed" || !this.#awaited.delete(outcome.run)) return;
    this.#results.add(outcome);
    this.#ran++;
    this.#left = Math.max(0, this.#left - 1);
    // One message is enough where thousands of runs fail alike.
    if (outcome.status === "failed" && this.#notices.length === 0)
      this.#notify(
        "failure",
        `Run ${outcome.run} of ${this.experiment.name} has failed, and the others go on. ${outcome.error}`,
      );
    if (outcome.status === "ok") this.#warnOf(outcome);
    this.emit("outcome", outcome);
  }

  /** Tells at once what looks like a mistake, since a long sweep is better stopped early. */
  #warnOf({ run, measures = "" }: RunOutcome): void {
    const warn = (what: string, line: string): void => {
      if (!this.#warned.has(what)) this.emit("warning", line);
      this.#warned.add(what);
    };
    const guessed = Object.entries(this.#results.unseen ?? {}).filter(([, guess]) => guess && this.#left > 0);
    for (const line of describeUnseen(Object.fromEntries(guessed), "the runs so far")) warn(line, line);
    if (!measures.includes("NaN")) return;
    const cells = splitCells(measures, ",")!;
    for (const [index, { name }] of this.experiment.record.measures.entries())
      if (cells[index] === "NaN") warn(name, `The measure ${name} is NaN in run ${run}. --only ${run} opens that run.`);
  }

  /** A failure to write ends the sweep. */
  #flush(): void {
    this.#guarded(() => {
      const [awaited] = this.#awaited;
      this.#results.flush(awaited);
      this.emit("progress", this.progress);
    });
  }

  #notify(event: NotifyEvent, text: string): void {
    const { runs, done, failed, out } = this.progress;
    const { name, recipients } = this.experiment;
    const notice = { event, experiment: name, text, runs, done, failed, out };
    this.#notices.push(notify(recipients, notice, (line) => this.emit("warning", line)));
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#error ??= error;
    this.#change("failed");
  }

  #change(status: Progress["status"]): void {
    this.#status = status;
    this.#round.abort();
    this.#wake();
    this.emit("progress", this.progress);
  }
}

/** Whatever else lies there is the user's. */
function removeCheckpoints(folder: string): void {
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder).filter(isLabel)) removeFolders(join(folder, name));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

function take(runs: Iterator<number>, most: number): number[] {
  const taken: number[] = [];
  for (let next; taken.length < most && !(next = runs.next()).done;) taken.push(next.value);
  return taken;
}
