import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { readSource } from "../formats/source.js";
import { shortPath } from "../system/short-path.js";
import { isRunFolder } from "../launcher/run-folder/record.js";
import { RECORD_FILE, RESULTS_FILE } from "../experiment/folder-format.js";
import { analyseBeside } from "./compare-with-recordings.js";
import { exportsOf, type Analysed } from "./export/files.js";
import { html } from "./export/html.js";
import { plainText } from "./export/text.js";
import { ColumnWords } from "./column-words.js";
import { refuseFlags, withDefaults, type AnalysisOptions, type ResolvedOptions } from "./options.js";
import { relabelled } from "./plot/relabel.js";
import { analyseRecordings } from "./recordings/analyse-recordings.js";
import { analyseTrials } from "./recordings/analyse-trials.js";
import { readTrialTable } from "./recordings/trial-table.js";
import { analyseSweep } from "./sweep/analyse-sweep.js";
import { readSweeps } from "./sweep/runs.js";

export type { AnalysisOptions } from "./options.js";
export { writeAnalysis } from "./export/folder.js";
export { withPictures } from "./plot/pictures.js";

export interface Analysis {
  /** What `--json` prints. A value that is not defined is NaN, which JSON turns into null. */
  readonly results: Analysed["results"];
  /** The report: one page with inline styles and figures, and no script. */
  readonly html: string;
  /** The main tables, for a terminal. They name the columns as the flags take them. */
  readonly summary: string;
  /** Where the files go unless the user says otherwise. */
  readonly defaultFolder: string;
  /** Every export that is text, by its path with forward slashes. `withPictures` adds the others. */
  files(): Map<string, string>;
}

const FOR_RECORDINGS = ["unit", "tank", "class", "interval", "boutSpeed", "groupDistance", "maxLag", "together"];
/** The reading options that a run's log takes too. */
const FOR_LOGS = ["from", "to", "smooth"];

/** Analyses experiments, trackers' files and runs, or a table of trials. It writes nothing, and bad input is a `UserError`. */
export function analyse(given: string | readonly string[], options: AnalysisOptions = {}, title?: string): Analysis {
  const paths = [...new Set([given].flat().map(inputOf))];
  const done = analysed(paths, withDefaults(options));
  const named = relabelled({ ...done.report, title: title ?? done.report.title }, options);
  const report = "design" in done ? new ColumnWords(done.design).report(named) : named;
  const page = html(report);
  const [first] = paths;
  const own =
    isExperiment(first) || isRunFolder(first)
      ? join(first, "analysis")
      : `${basename(resolve(first), extname(first))}-analysis`;
  return {
    results: done.results,
    html: page,
    summary: plainText(named, { brief: true }),
    defaultFolder: paths.length === 1 ? own : "analysis",
    files: () => new Map([["report.html", page], ...exportsOf({ ...done, report })]),
  };
}

function analysed(all: readonly string[], options: ResolvedOptions): Analysed {
  const bases = all.map((path) => basename(resolve(path)));
  const nameOf = (path: string): string => (new Set(bases).size === bases.length ? basename(resolve(path)) : path);
  const reading = Object.entries(options.reading ?? {}).flatMap(([key, value]) => (value === undefined ? [] : [key]));
  const isGiven = (key: string): boolean => [options[key as keyof AnalysisOptions] || []].flat().length > 0;

  const [experiments, paths] = [true, false].map((is) => all.filter((path) => isExperiment(path) === is));
  const sweep = experiments.length > 0 ? readSweeps(experiments, experiments.map(nameOf)) : undefined;
  if (sweep && paths.length === 0) {
    refuseFlags([...FOR_RECORDINGS.filter(isGiven), ...reading], "recordings and runs");
    return analyseSweep(sweep, options);
  }

  if (options.figure) refuseFlags(["figure"], "experiments");
  const tables = paths.map(readTrialTable);
  const table = tables.find(Boolean);
  if (table && all.length > 1)
    throw new UserError(
      `${paths[tables.indexOf(table)]} is a table of trials, and is analysed alone. Give the others a row in it.`,
      2,
    );
  const sources = table?.trials.map(({ path }) => path) ?? paths;
  const runs = sources.filter(isRunFolder);
  const ofTrackers = reading.filter((key) => !FOR_LOGS.includes(key));
  if (runs.length === sources.length) refuseFlags(ofTrackers, "trackers' files");
  if (runs.length === 0 && !sweep && options.class) refuseFlags(["class"], "runs");
  if (options.together && (table || runs.length === paths.length))
    refuseFlags(["together"], "trackers' files on the command line");
  if (table) return analyseTrials(nameOf(paths[0]), table, options);

  if (!sweep) refuseFlags(["by", "baseline", "compare"].filter(isGiven), "experiments and tables of trials");
  const inputs = paths.map((path) => ({ name: nameOf(path), group: nameOf(path), paths: [path] }));
  const files = inputs.filter((input) => !runs.includes(input.paths[0]));
  const joint = { ...files[0], paths: files.flatMap((input) => input.paths) };
  const recordings = options.together ? [joint, ...inputs.filter((input) => !files.includes(input))] : inputs;
  return sweep ? analyseBeside(sweep, recordings, options) : analyseRecordings(recordings, options);
}

const isExperiment = (folder: string): boolean => existsSync(join(folder, RECORD_FILE));

/** The record or the results in a folder stand for the folder. */
function inputOf(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new UserError(`${path}: error: there is no such file or folder`);
  const folder = dirname(path);
  const isOfFolder =
    [RESULTS_FILE, RECORD_FILE, "run.json"].includes(basename(path)) && (isExperiment(folder) || isRunFolder(folder));
  if (/\.xml$/i.test(path) && /<(experiment|scenario)\b/.test(readSource(path).text))
    throw new UserError(`${path} has no results. Run it with fusim sweep or fusim run first, and analyse the folder.`);
  return shortPath(resolve(isOfFolder ? folder : path)) || ".";
}
