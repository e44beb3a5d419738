import { startingCode, type TimedCommand } from "../builtins/master/commands.js";
import type { Master } from "../builtins/master/master.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { portable } from "../federate/code/evaluate.js";
import { warningsOfUnused } from "../settings/unused.js";
import type { ChosenScenario } from "./prepare/choose.js";
import { readCommands } from "./run-folder/command-log.js";
import { LaunchedFederation, type RunPlacement } from "./federation.js";
import { ModelFiles } from "./model/files.js";
import { poolFor } from "./processes/pool.js";
import type { ScenarioConfig } from "./prepare/config.js";
import { compileFile, prepare, type Prepared } from "./prepare/prepare.js";
import { refreshCode } from "./prepare/refresh-code.js";
import { isSelfContained } from "./prepare/unsaved-state.js";
import { InexactResume } from "./run-folder/resume-check.js";
import { RunFolder, type RunResult } from "./run-folder/run-folder.js";
import { RunTerminal, type TerminalOptions } from "./terminal/terminal.js";

export interface RunOptions {
  /** The folder of a new run. Default: a new one under runs/. */
  readonly out?: string;
  readonly placement: RunPlacement;
  readonly display: TerminalOptions;
  /** A resumed run leaves its checkpoint aside. */
  readonly fromStart?: boolean;
  readonly onMaster?: (master: Master) => void;
}

/** What `fusim run` does: prepares, starts, watches and finishes a run for someone at a terminal. */
export async function runScenario(
  scenario: ChosenScenario,
  options: RunOptions,
  pool = poolFor(scenario.config, options),
): Promise<RunResult> {
  const { placement, display } = options;
  const terminal = new RunTerminal(display);
  let folder: RunFolder | undefined;
  let isModelChangeDue = false;
  let startsAgain = false;
  try {
    // Prepare: generate, compile and check the code, and make or reopen the run's folder.
    const { config, restored, resume, currentCode, commands, next } = scenario;
    if (!restored || restored.isStale) await refreshCode(config, terminal.say);
    const compiledAt = Date.now();
    const { prepared, model, edits } = await prepareModel(scenario);
    const overridden = resume === undefined ? Object.keys(config.overrides) : [];
    for (const line of warningsOfUnused(overridden, prepared.plan.parameters)) terminal.say(line);
    await terminal.open(prepared, compiledAt, placement.inProcess);
    const isElsewhere = placement.rti || placement.masterOnly;
    const isChecked = resume !== undefined && !currentCode && !isElsewhere && (await isSelfContained(prepared));
    folder = new RunFolder(prepared, resume ?? options.out, {
      resume: resume !== undefined,
      currentCode,
      fromStart: options.fromStart,
      commands,
      model,
      hasRemoteRti: !!placement.rti,
    });

    const federation = new LaunchedFederation(prepared, folder.files, placement, terminal, pool);
    let outcome;
    try {
      // Start: the RTI and the master, and then the federates.
      const master = await federation.startMaster();
      terminal.attach(master);
      options.onMaster?.(master);
      for (const edit of edits) master.swap(...edit);
      if (next) endAtCheckpoint(master, next.step, () => (isModelChangeDue = true));
      await federation.startFederates();

      // Watch: the master paces the steps, until the last one, Ctrl-C or a failure.
      outcome = await federation.watch(() => {
        folder!.noteFirstStep(master.step);
        if (isChecked) folder!.checkResume(master);
      });
    } finally {
      await federation.close();
    }

    // Finish: record how it ended.
    const result = folder.finish(outcome, terminal.say);
    if (!isModelChangeDue) return result;
  } catch (error) {
    folder?.fail(error);
    startsAgain = error instanceof InexactResume;
    if (startsAgain) terminal.say(`${(error as Error).message}, so the checkpoint is left aside.`);
    else if (!isModelChangeDue) throw error;
  } finally {
    pool.close();
    terminal.close();
    if (!startsAgain) scenario.restored?.close();
  }
  // This process's packages and global variables now hold what the first try left in them.
  if (startsAgain)
    return runScenario(scenario, { ...options, fromStart: true, placement: { ...placement, inProcess: false } });
  // The run that this one repeats was resumed here with another model.
  return runScenario({ ...scenario.next!.open(), resume: folder!.path, currentCode: true }, options);
}

type BehaviourSwap = Parameters<Master["swap"]>;

/** `model` is the files to store with the run. */
async function prepareModel({
  config,
  restored,
  resume,
  currentCode,
  commands: repeated = [],
}: ChosenScenario): Promise<{ prepared: Prepared; model: ModelFiles; edits: BehaviourSwap[] }> {
  const isResumed = resume !== undefined;
  const commands = isResumed ? readCommands(resume) : repeated;
  const prepared = withOriginal(await prepare(config, undefined, startingCode(commands)), restored?.files);
  restored?.checkSources(prepared.sourceFiles);
  const edits = isResumed && currentCode && !restored ? await editsOfSwapped(config, commands) : [];
  const model = restored?.files ?? new ModelFiles(prepared.plan.scenario.file);
  if (restored?.isStale) for (const path of prepared.sourceFiles) model.code.delete(path);
  if (!isResumed || currentCode) model.add(prepared).withScenarioText(config.source.text);
  return { prepared, model, edits };
}

/** A stored model may run in a temporary copy, which is no place to save a scenario or to refer to. */
function withOriginal(prepared: Prepared, files?: ModelFiles): Prepared {
  const { scenario } = prepared.plan;
  if (!files || files.original(scenario.file) === scenario.file) return prepared;
  const overrides = Object.entries(scenario.overrides).map(([key, value]) => [key, files.original(value)] as const);
  const original = { file: files.original(scenario.file), overrides: Object.fromEntries(overrides) };
  return { ...prepared, plan: { ...prepared.plan, scenario: { ...scenario, original } } };
}

/** The code of a behaviour that was swapped comes from the run's commands, so an edit must be one more swap. */
function editsOfSwapped(config: ScenarioConfig, commands: readonly TimedCommand[]): Promise<BehaviourSwap[]> {
  const swapped = [...startingCode(commands)].filter(([file]) => config.code.has(file));
  return Promise.all(
    swapped.map(async ([file, original]): Promise<BehaviourSwap> => {
      const { code } = await compileFile(config.code.get(file)!.path);
      return [file, portable(code), original];
    }),
  );
}

function endAtCheckpoint(master: Master, step: number, onEnd: () => void): void {
  master.onSaved = () => {
    if (master.step !== step) return;
    onEnd();
    master.fail(new UserError("The model changes here."));
  };
}
