import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { logNames } from "../../builtins/logger/writers.js";
import type { TimedCommand } from "../../builtins/master/commands.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { explainDiskError } from "../../diagnostics/disk-error.js";
import { ensureFolder, removeFolders } from "../../system/folders.js";
import { freeName } from "../../system/free-name.js";
import { shortPath } from "../../system/short-path.js";
import type { Master } from "../../builtins/master/master.js";
import { appendCommands, COMMANDS_FILE, readCommands } from "./command-log.js";
import type { FederationOutcome, RunFiles } from "../federation.js";
import { LOCK_FILE, lockFolder } from "./lock.js";
import { nameFrom, type ModelFiles } from "../model/files.js";
import { MODEL_FOLDER, storeModel } from "../model/store.js";
import { version } from "../paths.js";
import type { Prepared } from "../prepare/prepare.js";
import { mayHaveUnsavedState } from "../prepare/unsaved-state.js";
import { InexactResume, ResumeCheck } from "./resume-check.js";
import { beginsWith, recover, rewriteCopy, rewriteInPlace, type Rewrite } from "./rewrite.js";
import {
  CHECKPOINT_FOLDER,
  isRunFolder,
  logsOf,
  newRunFolder,
  readRecord,
  RECORD_FILE,
  RUN_FORMAT,
  trimLogs,
  writeRecord,
  type ModelUse,
  type RunRecord,
} from "./record.js";
import { childrenNamed } from "../../settings/section.js";

export interface RunFolderOptions {
  readonly resume?: boolean;
  /** A resumed run goes on with another model than it had. */
  readonly currentCode?: boolean;
  /** A resumed run leaves its checkpoint aside. */
  readonly fromStart?: boolean;
  /** The folder has been through `clearRunFolder`, so a new run may start beside what is left. */
  readonly isCleared?: boolean;
  /** The live commands of a run that this one repeats. */
  readonly commands?: readonly TimedCommand[];
  /** The model to store in the run's folder, or the path from there to a stored one. */
  readonly model: ModelFiles | string;
  readonly hasRemoteRti?: boolean;
}

export interface RunResult extends FederationOutcome {
  readonly status: "finished" | "stopped";
  readonly seed: number;
  /** The length of a step, in seconds. */
  readonly step: number;
  readonly out: string;
}

/**
 * A run's folder, locked until `finish` or `fail`. It keeps run.json up to date. After a resume it holds the run as it
 * was, or one that has got further.
 */
export class RunFolder {
  readonly path: string;
  /** `out` is `path`, or a copy that will take its place. */
  readonly files: RunFiles;
  readonly #prepared: Prepared;
  readonly #logs: readonly string[];
  readonly #scenario: RunRecord["scenario"];
  readonly #old?: RunRecord;
  readonly #model?: string;
  #models?: readonly ModelUse[];
  #rewrite?: Rewrite;
  #check?: ResumeCheck;
  #isRecording = false;
  #unlock?: () => void;
  #unlockCopy?: () => void;

  /** With no `path`, it makes a new folder under runs/. */
  constructor(prepared: Prepared, path: string | undefined, options: RunFolderOptions) {
    const { resume, currentCode, fromStart, isCleared, commands = [], model, hasRemoteRti } = options;
    const given = isCleared ? ensureFolder(path!) : resume ? path : undefined;
    this.path = given === undefined ? newRunFolder(path, prepared.plan.name) : resolve(given);
    this.#prepared = prepared;
    this.#logs = logNames(prepared.config.settings);
    this.#scenario = scenarioRecord(prepared, model, this.path);
    this.#unlock = lockFolder(this.path);
    try {
      if (resume) this.#old = this.#reopen(currentCode);
      this.#model = resume && !currentCode ? this.#old!.models?.at(-1)?.folder : this.#store(model);
      this.#models = resume ? this.#old!.models : modelsFrom(0, this.#model);
      const out = this.#rewrite?.folder ?? this.path;
      // A federate that joins takes the lock as the sign that it shares this disk.
      if (out !== this.path) this.#unlockCopy = lockFolder(out);
      if (fromStart) removeFolders(join(out, CHECKPOINT_FOLDER));
      const checkpointLabel = this.#old?.checkpoint ?? (hasRemoteRti ? `checkpoint-${randomUUID()}` : undefined);
      this.files = { out, resume, checkpointLabel };
      this.#isRecording = true;
      this.#record("running");
      appendCommands(out, commands);
      const record = (command: TimedCommand): void => appendCommands(out, [command]);
      this.files = { ...this.files, script: { commands: readCommands(out, true), record } };
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /** A resumed run's model applies from the step of its checkpoint. */
  noteFirstStep(step: number): void {
    if (!this.#old) return;
    this.#models = modelsFrom(step, this.#model, this.#old.models);
    this.#record("running");
  }

  /** Fails a resumed run with `InexactResume` unless its logs bear out the checkpoint. Call it once that is loaded. */
  checkResume(master: Master): void {
    if (!this.#rewrite || this.#old!.lost || !existsSync(join(this.files.out, CHECKPOINT_FOLDER))) return;
    const check = (this.#check = new ResumeCheck(this.#rewrite.before, this.files.out, this.#logs));
    // The checkpoints of the first release hold no plain fields. One at step N holds the state of N + 1.
    const isDoubtful = !this.#old!.models || mayHaveUnsavedState(this.#prepared);
    if (isDoubtful && check.lastTime < (master.step + 1.5) * this.#prepared.config.run.step)
      master.fail(new InexactResume("No logged step can show that the checkpoint holds all of the model's state"));
    else check.watch((error) => master.fail(error));
  }

  /** If this throws, call `fail`. */
  finish(outcome: FederationOutcome, say?: (line: string) => void): RunResult {
    const { steps, notRepeatable, lost } = outcome;
    const status = steps < this.#prepared.plan.steps && !outcome.isEndedByModel ? "stopped" : "finished";
    if (lost.length > 0) trimLogs(this.files.out, this.#logs);
    else this.#check?.finish();
    this.#record(status, { steps, notRepeatable, lost: lost.length > 0 ? lost : undefined });
    this.#isRecording = false;
    if (this.#old?.status === "finished" && !this.#model && this.#rewrite!.hasGained()) this.#checkSameStart();
    if (this.#rewrite) {
      const isKept = status === "finished" || this.#rewrite.hasGained();
      this.#endRewrite(isKept);
      if (!isKept) say?.(`It got no further than before, so ${shortPath(this.path)} stays as it was.`);
    }
    this.#release();
    const { plan, config } = this.#prepared;
    return { ...outcome, status, seed: plan.seed, step: config.run.step, out: this.path };
  }

  /** Its own errors are dropped: a full disk stops these steps too, and the first error is the one to report. */
  fail(error: unknown): void {
    try {
      if (this.#isRecording) {
        trimLogs(this.files.out, this.#logs);
        this.#record("failed", { error: (explainDiskError(error) as Error).message });
      }
    } catch {
      // run.json still says "running".
    }
    try {
      const mayKeep = this.#old?.status !== "finished" && !(error instanceof InexactResume);
      if (this.#rewrite) this.#endRewrite(mayKeep && this.#rewrite.hasGained());
    } catch {
      // The next resume completes this.
    }
    this.#release();
  }

  #reopen(currentCode = false): RunRecord {
    recover(this.path);
    const old = readRecord(this.path);
    const isSameRun = ({ models, scenario }: RunRecord): boolean =>
      !currentCode &&
      JSON.stringify(models) === JSON.stringify(old.models) &&
      scenario.settings.steps === this.#scenario.settings.steps;
    this.#rewrite =
      old.status === "finished" ? rewriteCopy(this.path, old, isSameRun) : rewriteInPlace(this.path, this.#logs);
    return old;
  }

  #endRewrite(isKept: boolean): void {
    const [rewrite, model] = [this.#rewrite!, this.#model];
    this.#rewrite = undefined;
    this.#unlockCopy?.();
    if (isKept) return rewrite.keep();
    rewrite.undo();
    if (model && !this.#old!.models?.some(({ folder }) => folder === model)) removeFolders(join(this.path, model));
  }

  #release(): void {
    this.#check?.stop();
    this.#unlock?.();
    this.#unlock = undefined;
  }

  /** Stores the run's model under a name that is free, and returns that. */
  #store(model: ModelFiles | string): string {
    if (typeof model === "string") return model;
    const isTaken = (name: string): boolean => existsSync(join(this.path, name));
    const name = freeName(MODEL_FOLDER, (number) => `${MODEL_FOLDER}-${number}`, isTaken);
    storeModel(model, join(this.path, name));
    return name;
  }

  /** A run with no stored model can only be checked by what it logged. */
  #checkSameStart(): void {
    for (const name of this.#logs) {
      const old = join(this.path, name);
      if (!existsSync(old) || beginsWith(join(this.files.out, name), old)) continue;
      throw new UserError(
        `The code as it is now gives other rows than ${shortPath(old)} has, so the run stays as it was. ` +
          "Add --current-code to replace them.",
      );
    }
  }

  #record(status: RunRecord["status"], more?: Partial<RunRecord>): void {
    const units = (this.#prepared.plan.measures ?? []).flatMap(({ name, unit }) => (unit ? [[name, unit]] : []));
    writeRecord(this.files.out, {
      format: RUN_FORMAT,
      fusim: version(),
      status,
      seed: this.#prepared.plan.seed,
      ...more,
      checkpoint: this.files.checkpointLabel,
      models: this.#models,
      logs: this.#logs,
      measureUnits: units.length > 0 ? Object.fromEntries(units) : undefined,
      scenario: this.#scenario,
    });
  }
}

/** The entries of a swept run's folder that fusim has made. run.json comes last, since it lists the logs. */
export function ownFilesOf(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const isOwn = (name: string): boolean =>
    [CHECKPOINT_FOLDER, COMMANDS_FILE, LOCK_FILE].includes(name) || name.startsWith(".fusim-");
  let logs: readonly string[] = [];
  try {
    if (isRunFolder(folder)) logs = logsOf(folder);
  } catch {
    logs = logsOf(folder, {});
  }
  return [...readdirSync(folder).filter(isOwn), ...logs, RECORD_FILE];
}

/** Removes fusim's files from a swept run's folder, so that the run can start again. Other files stay. */
export function clearRunFolder(folder: string): void {
  removeFolders(...ownFilesOf(folder).map((name) => join(folder, name)));
  if (existsSync(folder) && readdirSync(folder).length === 0) removeFolders(folder);
}

/** The models of a run that takes the one in `folder` from a step on. */
function modelsFrom(step: number, folder?: string, old: readonly ModelUse[] = []): ModelUse[] | undefined {
  if (folder === undefined) return undefined;
  const before = old.filter(({ fromStep }) => fromStep < step);
  return before.at(-1)?.folder === folder ? before : [...before, { folder, fromStep: step }];
}

/** It names the project's files, and not those of a restored copy. */
function scenarioRecord(
  { plan, config, oneFileModels }: Prepared,
  model: ModelFiles | string,
  out: string,
): RunRecord["scenario"] {
  const original = (value: string): string =>
    typeof model === "object" && isAbsolute(value) ? model.original(value) : value;
  const originals = (values: Readonly<Record<string, string>>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, original(value)]));
  const file = original(plan.scenario.file);
  return {
    name: plan.name,
    relativeFile: nameFrom(out, file),
    file,
    text: plan.scenario.text,
    overrides: originals(plan.scenario.overrides),
    settings: originals(config.settings.resolved),
    ...(oneFileModels.length > 0 && {
      derived: { foms: oneFileModels.map(({ fom }) => fom), view: childrenNamed(plan.settings, "view")[0] },
    }),
  };
}
