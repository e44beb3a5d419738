import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import { TextFile } from "../../formats/csv/text-file.js";
import type { TimedCommand } from "../../builtins/master/commands.js";
import { readCommands } from "../run-folder/command-log.js";
import { lockFolder } from "../run-folder/lock.js";
import { findData } from "../model/restore.js";
import { readConfig, type Overrides } from "./config.js";
import { currentConfig, storedConfig, type ModelConfig, type PastRun } from "./past-run.js";
import { filesAt, findScenario, projectRoot, scenarioIn } from "../paths.js";
import { needsRecovery, recover } from "../run-folder/rewrite.js";
import {
  CHECKPOINT_FOLDER,
  isRunFolder,
  logsOf,
  readRecord,
  type ModelUse,
  type RunRecord,
} from "../run-folder/record.js";
import { unpackSnapshot } from "../../rti/core/snapshot.js";
import { readScenario } from "./scenario-source.js";

type Say = (line: string) => void;

/** What to run: a scenario, and what it takes over from a past run. */
export interface ChosenScenario extends ModelConfig {
  /** The folder of the run to go on with. */
  readonly resume?: string;
  /** A resumed run goes on with another model than it had. */
  readonly currentCode?: boolean;
  /** The live commands of a run that this one repeats. */
  readonly commands?: readonly TimedCommand[];
  /** The step at which the repeated run took another model, and that model. */
  readonly next?: { readonly step: number; open(): ChosenScenario };
}

export interface PastRunFlags {
  readonly resume?: string;
  readonly out?: string;
  /** Undefined for a command that has no --current-code. */
  readonly currentCode?: boolean;
  /** Folders that have a past run's data. */
  readonly data?: readonly string[];
}

/** These say how far a run goes and how it is looked after. They do not change what it computes. */
const RESUMABLE_KEY =
  /^(steps|paused|checkpoint\.\w+|connection\.\w+|split\.mode|[\w-]+\.(external|onLoss|federates))$/i;
const SHOWN_EDITS = 3;

/** Finds the scenario that a command line means, and says which that is. */
export function chooseScenario(
  given: string | undefined,
  overrides: Overrides,
  choice: PastRunFlags,
  say: Say,
): ChosenScenario {
  const { resume, out, data } = choice;
  if (resume !== undefined) {
    if (out !== undefined && resolve(out) !== resolve(resume))
      throw new UserError("A resumed run goes on in its own folder, so leave out --out.", 2);
    const record = recordToResume(resume, overrides);
    const run = { folder: resume, record, overrides, data, movedTo: given ? findScenario(given) : undefined };
    return { ...toResume(run, choice, say), resume, currentCode: choice.currentCode };
  }
  if (given !== undefined && isRunFolder(given)) {
    const record = readRecord(given);
    const own = { paused: "false", ...(record.steps !== undefined && { steps: String(record.steps) }) };
    const run = { folder: given, record, overrides: { ...own, ...overrides }, data };
    return { commands: readCommands(given), ...toRepeat(run, choice, say) };
  }
  if (choice.currentCode || data)
    throw new UserError("--current-code and --data are for a past run: --resume DIR, or a run's folder.", 2);
  const file = findScenario(given);
  const config = readConfig(readScenario(file), overrides);
  const isBundled = given === undefined && projectRoot() === undefined && file !== scenarioIn(".");
  say(isBundled ? `Running the bundled scenario "${config.run.name}"` : `Running ${shortPath(file)}`);
  return { config };
}

/** The record of a run that a resume has nothing to add to. One whose log was cut in mid-row is not such a run. */
export function finishedRecord(folder: string, overrides: Overrides): RunRecord | undefined {
  const record = recordToResume(folder, overrides);
  const isCut = (name: string): boolean =>
    existsSync(join(folder, name)) && new TextFile(join(folder, name)).endsInMidLine;
  const isAsLong = Object.entries(overrides).every(([key, n]) => !/^steps$/i.test(key) || Number(n) === record.steps);
  if (record.status !== "finished" || !isAsLong || logsOf(folder, record).some(isCut)) return undefined;
  checkCheckpoints(join(folder, CHECKPOINT_FOLDER));
  return record;
}

/** A finished run is told that it can be lengthened, which a damaged or newer checkpoint would prevent. */
function checkCheckpoints(folder: string): void {
  for (const path of filesAt(join(folder, "*.snapshot"))) {
    try {
      unpackSnapshot(readFileSync(path));
    } catch (error) {
      throw new UserError(`The run has finished, but ${shortPath(path)} cannot be used: ${(error as Error).message}.`);
    }
  }
}

function recordToResume(folder: string, overrides: Overrides): RunRecord {
  if (needsRecovery(folder)) {
    const unlock = lockFolder(folder);
    try {
      recover(folder);
    } finally {
      unlock();
    }
  }
  const record = readRecord(folder);
  const { scenario } = record;
  const changed = Object.keys(overrides).find(
    (key) => !RESUMABLE_KEY.test(key) && overrides[key] !== (scenario.overrides[key] ?? scenario.settings?.[key]),
  );
  if (changed)
    throw new UserError(
      `A resumed run keeps its settings, so "${changed}" cannot change. Start a new run for that.`,
      2,
    );
  return record;
}

function toResume(run: PastRun, { currentCode }: PastRunFlags, say: Say): ModelConfig {
  const { folder, record } = run;
  const use = record.models?.at(-1);
  const chosen: ModelConfig =
    use && !currentCode
      ? storedConfig(run, use)
      : { config: currentConfig(run, `Say where it is: fusim run SCENARIO --resume ${folder}`) };
  if (use && currentCode) findData(join(folder, use.folder), { scenario: chosen.config.source.file, inPlace: true });
  if (chosen.config.run.steps < (record.steps ?? 0)) {
    chosen.restored?.close();
    throw new UserError(`That run has taken ${record.steps} steps, and resuming cannot shorten it.`, 2);
  }
  say(`Resuming ${folder} ${describe(chosen, currentCode)}`);
  return chosen;
}

function toRepeat(run: PastRun, { currentCode }: PastRunFlags, say: Say): ChosenScenario {
  const models = currentCode ? [] : (run.record.models ?? []);
  const first: ModelConfig =
    models[0]?.fromStep === 0
      ? storedConfig(run, models[0])
      : { config: currentConfig(run, "Run this in the project that has it.") };
  say(`Repeating ${run.folder} ${describe(first, currentCode)}`);
  const changes = models.filter(({ fromStep }) => fromStep > 0 && fromStep < first.config.run.steps);
  return withChanges(first, run, changes);
}

/** As the original did, the repeat saves a checkpoint at each change, and resumes there with the next model. */
function withChanges(model: ModelConfig, run: PastRun, [change, ...later]: readonly ModelUse[]): ChosenScenario {
  if (!change) return model;
  const step = change.fromStep;
  const open = (): ChosenScenario => withChanges(storedConfig(run, change), run, later);
  return { ...model, config: { ...model.config, checkpoint: { every: step } }, next: { step, open } };
}

function describe({ config, restored }: ModelConfig, currentCode?: boolean): string {
  if (!restored) {
    const caveat = ". The run stored no model, so its code cannot be checked.";
    return `with the code beside ${config.source.file}${currentCode ? "" : caveat}`;
  }
  const { edited, scenarioFile, files } = restored;
  if (currentCode === undefined || edited.length === 0 || !existsSync(files.original(scenarioFile)))
    return "with its stored model";
  const names = `${edited.slice(0, SHOWN_EDITS).join(", ")}${edited.length > SHOWN_EDITS ? " and more" : ""}`;
  return `with its stored model. To take the edits to ${names}, add --current-code.`;
}
