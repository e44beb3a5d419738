import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { unlessUserError, UserError } from "../diagnostics/diagnostic.js";
import { inTurns } from "../system/in-turns.js";
import { packageRoot } from "../system/installation.js";
import { readSource } from "../formats/source.js";
import { findScenario, scenarioIn, scenariosOf } from "../launcher/paths.js";
import { isRunFolder } from "../launcher/run-folder/record.js";
import { EXPERIMENTS_FOLDER, rootOf, scenarioOf } from "../experiment/file/find.js";
import { readExperiment, type Experiment } from "../experiment/file/read.js";
import { isResultsFolder, openExperiment, type OpenExperiment } from "../experiment/stored.js";
import { hasModel, MODEL_FOLDER } from "../launcher/model/store.js";
import { nameFrom } from "../launcher/model/files.js";

const MAX_LISTED_BYTES = 2 ** 20;

/** What the page may choose from. A name from the page is looked up in these lists, and never used as a path. */
export class Project {
  /** Gives the files of the scenarios that the server has made, by name, as they are at the time. */
  offered = (): ReadonlyMap<string, string> => new Map();
  /** Whatever may generate the project's code goes through here, so that two never write it at once. */
  readonly inTurn = inTurns();
  /** In a clone of fusim they are the project's own. */
  readonly #bundled: readonly string[];

  constructor(readonly root: string) {
    this.#bundled = realpathSync(root) === packageRoot ? [] : [...scenariosOf(packageRoot).values()];
  }

  /** The project's own, of which the one that `fusim run` would take comes first, and then the bundled ones. */
  get scenarios(): Map<string, string> {
    const own = this.#ownScenarios;
    const files = new Set(own.values());
    const bundled = [...scenariosOf(packageRoot)].filter(([name, file]) => !own.has(name) && !files.has(file));
    return new Map([...usualFirst([...own]), ...usualFirst(bundled)]);
  }

  get #ownScenarios(): Map<string, string> {
    const { root } = this;
    const here = scenarioIn(root);
    const named = new Map([...(here ? [[basename(root), here] as const] : []), ...scenariosOf(root)]);
    const known = new Set(named.values());
    const beside = new Set([root, ...[...known].map((file) => dirname(file))]);
    const loose = [
      ...[...beside].flatMap((folder) => filesIn(folder, /\.(xml|ts)$/i)).filter(isScenario),
      ...entriesIn(root).flatMap((folder) => (isRunFolder(folder) ? [] : (scenarioIn(folder) ?? []))),
    ];
    const all = [
      ...named,
      ...loose.filter((file) => !known.has(file)).map((file) => [nameFrom(root, file), file] as const),
    ];
    const offered = [...this.offered()].filter(([, file]) => existsSync(file));
    return new Map([...all.filter(([, file]) => this.#holds(file)), ...offered]);
  }

  isBundled(file: string): boolean {
    return this.#bundled.includes(file);
  }

  /** By their paths in the project. */
  get experiments(): Map<string, string> {
    const beside = [this.root, ...[...this.#ownScenarios.values()].map((file) => dirname(file))];
    const files = [...xmlIn(join(this.root, EXPERIMENTS_FOLDER)), ...beside.flatMap(xmlIn).filter(isExperiment)];
    return new Map(files.filter((file) => this.#holds(file)).map((file) => [nameFrom(this.root, file), file]));
  }

  scenario(name: string): string {
    return this.scenarios.get(name) ?? refuse("scenario", name);
  }

  experiment(path: string): string {
    return this.experiments.get(path) ?? refuse("experiment file", path);
  }

  async read(file: string): Promise<Experiment> {
    this.#checkScenario(file);
    return readExperiment(file);
  }

  /** The experiment whose results are in `folder`, as that keeps it. `file` serves where it keeps none. */
  async reopen(folder: string, file: string, say: (line: string) => void): Promise<OpenExperiment> {
    if (isResultsFolder(folder) && hasModel(join(folder, MODEL_FOLDER))) return openExperiment(folder, { say });
    this.#checkScenario(file);
    return openExperiment(folder, { file, say });
  }

  /** Reading an experiment runs its scenario's code, so the scenario's place is checked first. */
  #checkScenario(file: string): void {
    const root = rootOf(file);
    if (!root.is("experiment")) return;
    const scenario = scenarioOf(root, file);
    if (!this.#holds(scenario) && !this.isBundled(scenario) && ![...this.offered().values()].includes(scenario))
      root.fail("this scenario is not part of the project", "scenario", 'Run this experiment with "fusim sweep".');
  }

  #holds(file: string): boolean {
    const path = nameFrom(realpathSync(this.root), realpathSync(file));
    return !isAbsolute(path) && !/(^|\/)(\.\.|node_modules)\//.test(path);
  }
}

function refuse(kind: string, name: string): never {
  throw new UserError(`This project has no ${kind} "${name}".`);
}

function usualFirst(scenarios: [string, string][]): [string, string][] {
  const usual = unlessUserError(findScenario);
  return scenarios.sort(([, a], [, b]) => Number(b === usual) - Number(a === usual));
}

function entriesIn(folder: string): string[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return names.filter((name) => !name.startsWith(".")).map((name) => join(folder, name));
}

const filesIn = (folder: string, ending: RegExp): string[] =>
  entriesIn(folder).filter((file) => ending.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile());

const xmlIn = (folder: string): string[] => filesIn(folder, /\.xml$/i);

/** A broken file counts too, so that the page can say what is wrong with it. */
function has(file: string, pattern: RegExp): boolean {
  return statSync(file).size <= MAX_LISTED_BYTES && pattern.test(unlessUserError(() => readSource(file).text) ?? "");
}

const isExperiment = (file: string): boolean => has(file, /^\s*<experiment[\s/>]/im);

const isScenario = (file: string): boolean =>
  has(file, /\.xml$/i.test(file) ? /^\s*<scenario[\s/>]/im : /^(export default|const \w+ =) model\(/m);
