import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { unlessUserError, UserError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import { readStored, writeStored } from "../../formats/stored-files.js";
import { STATUSES, type ExperimentView } from "../page/studies/protocol.js";
import type { Experiment } from "../../experiment/file/read.js";
import { formatDuration } from "../../experiment/show-progress.js";
import { Sweep } from "../../experiment/sweep.js";
import { EXPERIMENT_FILE, rootOf } from "../../experiment/file/find.js";
import { readSets } from "../../experiment/file/vary.js";
import { Element } from "../../settings/element.js";
import { commandLine } from "../commands.js";
import type { LabServices } from "../section.js";
import { pageMessage } from "./page-message.js";
import { fixedIn } from "./plan.js";

export const SUBMISSION_FILE = "submission.json";
export const SUBMISSION_FORMAT = 1;
const STOPPED_REMEDY = "Press Go on once that is put right, or start a new study.";

/** The content of `SUBMISSION_FILE`. The counts are a copy of the journal's, shown while no sweep is open. */
export interface StoredSubmission extends Omit<
  ExperimentView,
  "id" | "folder" | "timeLeft" | "command" | "analysisCommand"
> {
  readonly format: number;
  readonly ticket: string;
  /** The experiment's file, as seen from the folder. */
  readonly file: string;
  readonly retryFailed?: boolean;
}

export function readSaved(folder: string): StoredSubmission {
  const path = shortPath(join(folder, SUBMISSION_FILE));
  const saved = readStored<StoredSubmission>(path, SUBMISSION_FORMAT);
  const { name, file, submitted, status, priority, runs, done, failed } = saved;
  const hasTexts = [name, file, submitted].every((each) => typeof each === "string");
  if (!hasTexts || ![priority, runs, done, failed].every(Number.isInteger) || !Object.hasOwn(STATUSES, status!))
    throw new UserError(`${path} is damaged: it does not describe an experiment.`);
  const isList = (list: unknown): boolean =>
    Array.isArray(list) && list.every((each) => typeof each?.name === "string");
  const [varied, fixed] = [saved.varied, saved.fixed].map((list) => (isList(list) ? list : undefined));
  return { ...(saved as StoredSubmission), varied: varied ?? [], fixed: fixed ?? fixedByFile(resolve(folder, file!)) };
}

/** For a record that does not list them. A file of the project's may have changed since, so only a form's counts. */
function fixedByFile(file: string): ExperimentView["fixed"] {
  if (basename(file) !== EXPERIMENT_FILE || !existsSync(join(file, "..", SUBMISSION_FILE))) return [];
  const elements = (): Element[] => rootOf(file).xml.children.map((each) => new Element(each));
  return fixedIn(unlessUserError(() => readSets(elements())) ?? {});
}

/** One experiment that the page has started. Each request is saved to disk before it is carried out. */
export class Submission {
  readonly id: string;
  #saved: StoredSubmission;
  #sweep?: Sweep;
  /** Each sweep of the folder begins when the one before has closed it. */
  #sweeps = Promise.resolve();
  /** Resolves when the present sweep has closed the folder. */
  #closed: Promise<unknown> = Promise.resolve();
  #isClosing = false;
  readonly #services: LabServices;

  constructor(
    readonly folder: string,
    saved: StoredSubmission,
    services: LabServices,
  ) {
    this.#services = services;
    this.id = basename(folder);
    this.#saved = saved;
  }

  get ticket(): string {
    return this.#saved.ticket;
  }

  get isUnfinished(): boolean {
    return this.#saved.status === "running" || this.#saved.status === "paused";
  }

  get view(): ExperimentView {
    const { name, submitted, status, priority, varied, fixed } = this.#saved;
    const told = this.#saved.problem;
    const problem = told && pageMessage(told, status === "failed" ? STOPPED_REMEDY : "");
    const progress = this.#sweep?.progress;
    const { runs, done, failed } = progress ?? this.#saved;
    const left = status === "running" ? progress?.secondsLeft : undefined;
    const shown = { id: this.id, folder: shortPath(this.folder), name, submitted, status, priority, problem };
    const command = commandLine(["sweep", shown.folder, "--out", `${this.id}-again`]);
    const analysisCommand = commandLine(["analyse", shown.folder]);
    const timeLeft = left === undefined ? undefined : formatDuration(left);
    return { ...shown, runs, done, failed, timeLeft, varied, fixed, command, analysisCommand };
  }

  /** Its folder, once the tables have the runs that have ended. */
  async flushedFolder(): Promise<string> {
    if (this.isUnfinished) this.#sweep?.flush();
    else await this.#closed;
    return this.folder;
  }

  /** Does what is missing, if it is meant to be running. `experiment` saves reading the file. */
  start(experiment?: Experiment): void {
    this.#sweeps = this.#sweeps
      .then(() => this.#run(experiment))
      .catch((error: Error) => {
        this.#services.say(`${this.id} has stopped: ${error.message}`);
        this.#note({ status: "failed", problem: error.message });
      });
  }

  pause(): void {
    if (this.#saved.status !== "running") return;
    this.save({ status: "paused" });
    this.#sweep?.pause();
  }

  cancel(): void {
    if (!this.isUnfinished) return;
    this.save({ status: "cancelled", retryFailed: false });
    this.#sweep?.cancel();
  }

  resume(): void {
    const { status, problem } = this.#saved;
    if (status === "running" || status === "finished") return;
    this.save({ status: "running", problem: status === "failed" ? undefined : problem });
    if (this.#sweep?.progress.status === "paused") this.#sweep.resume();
    else this.start();
  }

  retry(): void {
    if (this.#saved.status !== "finished" || this.#saved.failed === 0) return;
    this.save({ status: "running", retryFailed: true, problem: undefined });
    this.start();
  }

  prioritise(priority: number): void {
    this.save({ priority });
    if (this.#sweep) this.#sweep.priority = priority;
  }

  /** Closes the folder and keeps the status, so that the next server goes on. */
  close(): Promise<void> {
    this.#isClosing = true;
    this.#sweep?.cancel();
    return this.#sweeps;
  }

  save(changes: Partial<StoredSubmission> = {}): void {
    const { runs, done, failed } = this.view;
    const saved = { ...this.#saved, runs, done, failed, ...changes };
    writeStored(join(this.folder, SUBMISSION_FILE), saved);
    this.#saved = saved;
    this.#services.changed();
  }

  /** Like `save`, for what has happened already: a full disk must not hide it, nor end the server. */
  #note(changes: Partial<StoredSubmission>): void {
    this.#saved = { ...this.#saved, ...changes };
    try {
      this.save();
    } catch (error) {
      this.#services.say(`The state of ${this.id} could not be saved: ${(error as Error).message}`);
      this.#services.changed();
    }
  }

  async #run(given?: Experiment): Promise<void> {
    const { project, say } = this.#services;
    const isWanted = (): boolean => this.#saved.status === "running" && !this.#isClosing;
    if (!isWanted()) return;
    if (given) return this.#sweepWith(given);
    const experiment = await project.inTurn(() =>
      project.reopen(this.folder, resolve(this.folder, this.#saved.file), say),
    );
    try {
      if (isWanted()) await this.#sweepWith(experiment);
    } finally {
      experiment.close();
    }
  }

  async #sweepWith(experiment: Experiment): Promise<void> {
    const { executor, say, changed } = this.#services;
    const sweep = new Sweep(experiment, { out: this.folder, executor, retryFailed: this.#saved.retryFailed });
    this.#sweep = sweep;
    sweep.priority = this.#saved.priority;
    sweep.on("warning", say).on("progress", changed);
    sweep.on("outcome", ({ run, status, error }) => {
      if (status === "failed" && !this.#saved.problem) this.#note({ problem: `Run ${run} failed. ${error}` });
    });
    const running = sweep.run();
    this.#closed = running.catch(() => {});
    try {
      const { status, mistakes } = await running;
      const problem = mistakes?.join(" ") ?? this.#saved.problem;
      this.#note(status === "finished" ? { status, problem, retryFailed: false } : {});
    } finally {
      const { runs, done, failed } = sweep.progress;
      this.#saved = { ...this.#saved, runs, done, failed };
      this.#sweep = undefined;
    }
  }
}
