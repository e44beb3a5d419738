/** An experiment's folder keeps its model and its own file. Going on, repeating and `--only` use those. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unlessUserError, UserError } from "../diagnostics/diagnostic.js";
import { nameFrom } from "../launcher/model/files.js";
import { restoreModel, type RestoredModel } from "../launcher/model/restore.js";
import { hasModel, MODEL_FOLDER, readManifest } from "../launcher/model/store.js";
import { shortPath } from "../system/short-path.js";
import { rootOf, scenarioOf } from "./file/find.js";
import { readExperiment, type Experiment } from "./file/read.js";
import { DESIGN_FOLDER, RECORD_FILE } from "./folder-format.js";
import { outcomesIn } from "./results/journal.js";
import { readExperimentRecord } from "./results/record.js";
import { unlessThrown } from "../system/unless-thrown.js";

export interface ReopenOptions {
  /** The experiment's file as it is now, which may have more values or replicates. Default: the stored one. */
  readonly file?: string;
  /** Folders to look in for the data. */
  readonly data?: readonly string[];
  readonly say?: (line: string) => void;
}

export interface OpenExperiment extends Experiment {
  /** Set if the model is the folder's own copy. */
  readonly restored?: RestoredModel;
  /** Removes the temporary files. No run may be going on. */
  close(): void;
}

export const isResultsFolder = (folder: string): boolean => existsSync(join(folder, RECORD_FILE));

/** Reads the experiment whose results are in `folder`, or with none its `file`. Throws if stored data has changed. */
export async function openExperiment(folder: string | undefined, options: ReopenOptions): Promise<OpenExperiment> {
  const { data, say = () => {} } = options;
  const readAnew = async (file: string): Promise<OpenExperiment> => ({
    ...(await readExperiment(file, say)),
    close: () => {},
  });
  if (folder === undefined || (options.file && !isResultsFolder(folder))) return readAnew(options.file!);
  const [record, store, name] = [readExperimentRecord(folder), join(folder, MODEL_FOLDER), shortPath(folder)];
  if (!hasModel(store)) {
    say(
      `${name} is from a fusim that kept no copy of the model, so its code cannot be checked. The project's is used.`,
    );
    return readAnew(options.file ?? resolve(folder, record.file ?? ""));
  }
  if (options.file && namesOtherScenario(options.file, store)) return readAnew(options.file);

  const opened: RestoredModel[] = [];
  const close = (): void => opened.forEach((each) => each.close());
  try {
    opened.push(restoreModel(store, { data }));
    if (!options.file) opened.push(restoreModel(join(store, DESIGN_FOLDER)));
    const [model, design] = opened as [RestoredModel, RestoredModel?];
    const { code, original } = model.files;
    const [known, home] = [new Set(code.keys()), dirname(original(model.scenarioFile))];
    const file = options.file ?? design!.scenarioFile;
    const experiment = await readExperiment(file, say, { model, design: design?.files });
    // A reviewer has no project, and then nothing is edited.
    const edited = model.edited.filter((each) => existsSync(resolve(home, each))).join(", ");
    const added = [...code.keys()].find((path) => !known.has(path));
    if (added && model.edited.length > 0) {
      const lacking = nameFrom(home, original(added));
      throw new UserError(
        `${name} has no copy of ${lacking}, and its model has been edited since. Choose another --out.`,
      );
    }
    if (edited)
      say(
        `${name} keeps its own copy of the model, so the edits to ${edited} are not used. For those, sweep into another --out.`,
      );
    const { space } = experiment;
    if (space.learn) for (const outcome of outcomesIn(folder, space)) space.learn(outcome.run, outcome);
    return { ...experiment, restored: model, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Where an experiment's results are: in `usual`, or else in the last written folder beside it that has them. */
export function findResults(file: string, usual: string): string | undefined {
  const holdsThem = (folder: string): boolean =>
    unlessThrown(() => resolve(folder, readExperimentRecord(folder).file ?? "")) === file;
  const timeOf = (folder: string): number => statSync(join(folder, RECORD_FILE)).mtimeMs;
  const others = readdirSync(dirname(usual)).map((name) => join(dirname(usual), name));
  if (isResultsFolder(dirname(file)) && holdsThem(dirname(file))) return dirname(file);
  return holdsThem(usual) ? usual : others.filter(holdsThem).sort((a, b) => timeOf(b) - timeOf(a))[0];
}

/** If so, the fingerprints tell whether it is the same model in another place. */
function namesOtherScenario(file: string, store: string): boolean {
  const { scenario, relativeScenario } = readManifest(store);
  const root = rootOf(file);
  const named = unlessUserError(() => scenarioOf(root, file));
  const known = [scenario, resolve(store, relativeScenario)];
  return named !== undefined && !known.includes(named);
}
