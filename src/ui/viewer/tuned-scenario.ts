import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError, type Source } from "../../diagnostics/diagnostic.js";
import { freeName } from "../../system/free-name.js";
import { packageRoot } from "../../system/installation.js";
import { shellWord } from "../../system/shell-word.js";
import { shortPath } from "../../system/short-path.js";
import { namesDataFile, pathFrom } from "../../federate/run/data-files.js";
import type { Plan } from "../../federate/run/plan.js";
import { withValue, withValueAt } from "../../settings/edits.js";
import { formatValue } from "../../settings/parameters.js";
import { parseScenario } from "../../settings/scenario.js";
import { entryNamed, sameName, sectionAt, splitKey, type Entry, type Section } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { isSeek } from "./playhead.js";
import { writeFile } from "../../formats/stored-files.js";

type Tunable = Pick<Plan, "scenario" | "parameters">;

const PATH_ATTRIBUTE = /^(file|som)$/i;
const COMMAND_WORD = /"[^"]*"|'[^']*'|\S+/g;

/** The texts of the values that are not those of the run's start. Moving about in a recording is no change. */
export function changedSettings(
  { parameters }: Tunable,
  settings: readonly DeclaredSetting[],
): [key: string, text: string][] {
  const starting = new Map(parameters.map(({ key, value }) => [key, value]));
  return settings
    .filter(({ key, value }) => value !== starting.get(key) && !isSeek(key, parameters))
    .map(({ key, value, parameter }) => [key, formatValue(value, parameter)]);
}

/** The scenario's own text with the command line's and the live values written into it, for a file in `folder`. */
export function tunedScenario(plan: Tunable, liveSettings: readonly DeclaredSetting[], folder: string): string {
  const { file, text, overrides } = { ...plan.scenario, ...plan.scenario.original };
  let source: Source = { file, text };
  for (const [key, value] of [...Object.entries(overrides), ...changedSettings(plan, liveSettings)])
    source = withValue(source, key, value);
  return movedTo(source, resolve(folder), plan.parameters).text.replace(
    /^(\s*<\?xml[^>]*encoding\s*=\s*["'])[^"']*/,
    "$1UTF-8",
  );
}

/** Writes the tuned scenario to a new file, and returns its absolute path. Throws a `UserError` if it cannot. */
export function saveTunedScenario(plan: Tunable, liveSettings: readonly DeclaredSetting[], path?: string): string {
  const target = resolve(path ?? freePath((plan.scenario.original ?? plan.scenario).file));
  const text = tunedScenario(plan, liveSettings, dirname(target));
  try {
    if (existsSync(target)) throw new Error("it exists already, and fusim never overwrites a scenario");
    mkdirSync(dirname(target), { recursive: true });
    writeFile(target, text, { flag: "wx" });
  } catch (error) {
    throw new UserError(`Cannot save ${path ?? target}: ${(error as Error).message}.`);
  }
  return target;
}

/** The command that runs a saved scenario, from this process's folder. */
export const commandToRun = (file: string): string => `fusim run ${shellWord(shortPath(file))}`;

function freePath(scenarioFile: string): string {
  const folder = canSaveBeside(scenarioFile) ? dirname(scenarioFile) : process.cwd();
  const stem = basename(scenarioFile, extname(scenarioFile)).replace(/-tuned(-\d+)?$/, "");
  const pathOf = (suffix: string): string => join(folder, `${stem}-tuned${suffix}.xml`);
  return freeName(pathOf(""), (number) => pathOf(`-${number}`), existsSync);
}

function canSaveBeside(file: string): boolean {
  const isInstalled = (path: string): boolean => `${path}${sep}`.startsWith(`${packageRoot}${sep}`);
  if (file.split(sep).includes("node_modules") || (isInstalled(file) && !isInstalled(process.cwd()))) return false;
  try {
    accessSync(dirname(file), constants.W_OK);
    return existsSync(file);
  } catch {
    return false;
  }
}

/** Rewrites the relative paths, so that they name the same files from another folder. */
function movedTo(source: Source, folder: string, parameters: readonly DeclaredSetting[]): Source {
  const home = dirname(source.file);
  if (folder === home) return source;
  const entryAt = (root: Section, key: string): Entry | undefined => {
    const section = sectionAt(root, splitKey(key)[0]);
    return section && entryNamed(section, splitKey(key)[1]);
  };
  const isFile = (text: string): boolean => existsSync(pathFrom(home, text)) && statSync(pathFrom(home, text)).isFile();
  const moved = (text: string): string =>
    isAbsolute(text) ? text : relative(folder, pathFrom(home, text)).replaceAll(sep, "/") || ".";
  const movedWord = (word: string): string => {
    const bare = word.replace(/["']/g, "");
    if (isAbsolute(bare) || !isFile(bare)) return word;
    const path = moved(bare).replace(/^(?!\.\.?\/|\w:)/, "./");
    return /\s/.test(path) ? `"${path}"` : path;
  };

  // Any text may name a file, and so may a default that the scenario does not hold.
  const paths = parameters.filter(
    (each) => namesDataFile(each) || (typeof each.value === "string" && isFile(each.value) && !isWord(each)),
  );
  const written = parseScenario(source).root;
  for (const { key, value } of paths) if (!entryAt(written, key)) source = withValue(source, key, String(value));
  const { root } = parseScenario(source);
  const named = new Set(paths.map(({ key }) => entryAt(root, key)));
  const entriesIn = ({ entries, children }: Section): Entry[] => [...entries, ...children.flatMap(entriesIn)];
  return entriesIn(root)
    .sort((a, b) => b.place!.offset - a.place!.offset)
    .reduce((edited, entry) => {
      const { name, text, place } = entry;
      if (sameName(name, "command")) return withValueAt(edited, place!, text.replace(COMMAND_WORD, movedWord));
      return text && (PATH_ATTRIBUTE.test(name) || named.has(entry))
        ? withValueAt(edited, place!, moved(text))
        : edited;
    }, source);
}

/** A name or a choice is no path, even if a file beside the scenario is called so. */
function isWord({ key, parameter }: DeclaredSetting): boolean {
  return "choices" in parameter || /^(name|type)$/i.test(splitKey(key)[1]);
}
