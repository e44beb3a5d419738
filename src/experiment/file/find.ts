import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readSource } from "../../formats/source.js";
import { parseXml } from "../../formats/xml/parse.js";
import { Element } from "../../settings/element.js";
import { packageRoot } from "../../system/installation.js";
import { projectRoot, SCENARIO_FILE, scenarioIn, scenariosOf } from "../../launcher/paths.js";
import { shortPath } from "../../system/short-path.js";

export const EXPERIMENT_FILE = "experiment.xml";
/** Where `fusim new experiment` writes, in a project. */
export const EXPERIMENTS_FOLDER = "experiments";

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** Finds the experiment that a file, a folder or a name means. The project's own come before the bundled ones. */
export function findExperiment(given: string): string {
  const project = projectRoot() ?? process.cwd();
  const found = [
    given,
    join(given, EXPERIMENT_FILE),
    `${given}.xml`,
    join(project, EXPERIMENTS_FOLDER, `${given}.xml`),
    ...[project, packageRoot].map((root) => join(root, "scenarios", given, EXPERIMENT_FILE)),
  ].find(isFile);
  if (found) return resolve(found);
  throw new UserError(
    `There is no experiment "${given}". Name its file, or write one with "fusim new experiment NAME".`,
  );
}

/** The scenario that an experiment in `folder` names. */
export function scenarioFrom(folder: string, given: string): string {
  const path = resolve(folder, given.replaceAll("\\", "/"));
  const roots = [projectRoot(folder) ?? dirname(folder), packageRoot];
  const named = roots.flatMap((root) => scenariosOf(root).get(given) ?? []);
  const found =
    [path, scenarioIn(path) ?? path, ...named].find(isFile) ?? (given === SCENARIO_FILE && scenarioIn(folder));
  if (found) return found;
  throw new UserError(`there is no scenario ${path}${/[./\\]/.test(given) ? "" : `, and none named "${given}"`}`);
}

export const rootOf = (file: string): Element => new Element(parseXml(readSource(shortPath(resolve(file)))));

/** The scenario's file that the `root` of an experiment's `file` names. */
export const scenarioOf = (root: Element, file: string): string =>
  root.attempt("scenario", () => scenarioFrom(dirname(resolve(file)), root.text("scenario") || SCENARIO_FILE));
