/** Reads a study's results for the page, in a process of its own. */
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { analyse, withPictures, writeAnalysis } from "../../analysis/index.js";
import { UserError, withRewordedError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import {
  PAGE_ROWS,
  type ChosenLevel,
  type ColumnLabel,
  type StudyCalls,
  type TablePage,
} from "../page/studies/protocol.js";
import { ColumnWords } from "../../analysis/column-words.js";
import { withDefaults, type AnalysisOptions } from "../../analysis/options.js";
import { draw } from "../../analysis/plot/draw.js";
import { withReadableAxes } from "../../analysis/plot/relabel.js";
import { readableLabel, rounded, whole, type NameAndUnit } from "../../analysis/report.js";
import { compare as comparisonsOf } from "../../analysis/sweep/comparisons.js";
import { designOf, MAX_LEVELS, type Design } from "../../analysis/sweep/design.js";
import { chosenFigure } from "../../analysis/sweep/figures.js";
import { readSweeps, type Run, type SweepData, type RunValue } from "../../analysis/sweep/runs.js";
import { sensitivitySections } from "../../analysis/sweep/sensitivity-report.js";
import { sensitivitiesOf, sensitivityNotes } from "../../analysis/sweep/sensitivity.js";
import { comparisonTables } from "../../analysis/sweep/tables.js";
import { RECORD_FILE, TABLE_FILES } from "../../experiment/folder-format.js";
import { commandLine } from "../commands.js";
import { answerTasks } from "../tasks.js";
import { capital } from "./page-message.js";

type Question<Name extends keyof StudyCalls> = Omit<Parameters<StudyCalls[Name]>[0], "id">;

let last: { mark: string; sweep: SweepData } | undefined;
let lastReport: { mark: string; html: string } | undefined;

/** It changes whenever anything that an analysis reads does. */
const markOf = (folder: string): string =>
  [RECORD_FILE, ...TABLE_FILES]
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((mark, stats) => `${mark} ${stats?.size} ${stats?.mtimeMs}`, folder);

/** Paging and plotting ask for the same table again and again. */
function resultsOf(folder: string): SweepData {
  const mark = markOf(folder);
  if (last?.mark !== mark) last = { mark, sweep: readSweeps([folder], [folder]) };
  return last.sweep;
}

const labelled = ({ name, unit }: NameAndUnit): ColumnLabel => ({
  name,
  label: capital(readableLabel({ name, unit })),
});

function outline(folder: string): ReturnType<StudyCalls["outline"]> {
  const sweep = resultsOf(folder);
  const design = designOf(sweep, withDefaults({}));
  const parameters = design.parameters.map((each) => {
    const { binned, levels, positions } = each;
    const listed = binned || levels.length > MAX_LEVELS ? [] : levels;
    const values = listed.map((label, at) => ({ label, value: String(positions?.[at] ?? label) }));
    return { ...labelled(each), values, isTestable: design.isTestable && design.factors.includes(each) };
  });
  return { parameters, measures: design.measures.map(labelled), hasSensitivity: sweep.record.design !== undefined };
}

function table(folder: string, { from, sort, descending }: Question<"table">): TablePage {
  const { record, runs } = resultsOf(folder);
  const { parameters, measures } = record;
  const columns = [{ name: "run" }, { name: "replicate" }, { name: "status" }, ...parameters, ...measures];
  const cellsOf = (run: Run): RunValue[] => [
    run.run,
    run.replicate,
    run.ok ? "ok" : "failed",
    ...run.parameters,
    ...run.measures,
  ];
  const named = columns.findIndex(({ name }) => name === sort);
  const sign = descending ? -1 : 1;
  const sorted = runs
    .map((run) => ({ run, key: cellsOf(run)[Math.max(0, named)] }))
    .sort(({ key: a }, { key: b }) => {
      const [lacksA, lacksB] = [Number.isNaN(a), Number.isNaN(b)];
      return lacksA || lacksB ? Number(lacksA) - Number(lacksB) : sign * (Number(a > b) - Number(a < b));
    });
  const start = Math.min(from, PAGE_ROWS * Math.floor((runs.length - 1) / PAGE_ROWS));
  const rows = sorted.slice(start, start + PAGE_ROWS).map(({ run }) => cellsOf(run).map(shown));
  return { columns: columns.map(labelled), total: runs.length, from: start, rows };
}

const shown = (value: RunValue): string =>
  typeof value === "string" || Number.isInteger(value) ? String(value) : rounded(value, 5);

const conditionOf = ({ name, value }: ChosenLevel): string => `${name}=${value}`;

/** What `fusim analyse` works from, with these flags. */
function analysed(
  folder: string,
  flags: Pick<AnalysisOptions, "measure" | "where" | "by" | "compare" | "figure">,
  out: string,
): { design: Design; command: string } {
  const sweep = resultsOf(folder);
  const design = unlessRefused(() => designOf(sweep, withDefaults(flags)));
  const words = Object.entries(flags).flatMap(([flag, values = []]) =>
    [values].flat().flatMap((value) => [`--${flag}`, value]),
  );
  const command = commandLine(["analyse", shortPath(folder), ...words, "--out", `${basename(folder)}-${out}`]);
  return { design, command };
}

/** The page offers only what the results have, so an analysis can refuse only a combination that has no run. */
const unlessRefused = <T>(work: () => T): T =>
  withRewordedError(
    work,
    () => new UserError("No run with these values has ended. Wait for more runs, or choose other values."),
  );

function plot(folder: string, question: Question<"plot">): ReturnType<StudyCalls["plot"]> {
  const { kind = "means", x, second } = question;
  const by = kind === "sensitivity" ? [] : [x, second].filter(Boolean);
  const where = question.where.map(conditionOf);
  const flags = { measure: [question.measure], by, where, figure: kind === "sensitivity" ? undefined : kind };
  const { design, command } = analysed(folder, flags, "plot");
  const { sweep, chosen: runs, options } = design;
  const inWords = new ColumnWords(design);
  const [measure] = design.measures;
  const valued = runs.filter((run) => Number.isFinite(run.measures[measure?.index])).length;
  if (valued === 0) throw new UserError("No run has a value of this measure yet. Wait, or choose another measure.");
  const words = [basename(folder), question.measure, kind, ...by, ...where];
  const name = `${words.join("-").replace(/[^\p{L}\p{N}.=-]+/gu, "_")}.svg`;
  const missing = valued < runs.length ? [`${whole(runs.length - valued)} runs have no value, and are left out.`] : [];

  if (kind === "sensitivity") {
    const all = sensitivitiesOf(sweep, runs, [measure], options.confidence);
    const [section] = sensitivitySections(all, options.confidence).map(inWords.section);
    if (!section) throw new UserError("This is no sensitivity study. Show the means.");
    const [figure] = section.figures;
    const which = all.length > 1 ? [`This is at ${all[0].group}. Choose another under "Only runs with".`] : [];
    const caption = [...section.lines, figure?.caption ?? "", ...which, ...sensitivityNotes(all.slice(0, 1))].join(" ");
    return { svg: figure ? draw(withReadableAxes(figure)) : "", caption, tables: section.tables, name, command };
  }
  const figure = inWords.figure(chosenFigure(design, measure));
  const used = design.runs.filter((run) => Number.isFinite(run.measures[measure.index])).length;
  const caption = [figure.caption, `It is from ${whole(used)} runs.`, ...missing].join(" ");
  return { svg: draw(withReadableAxes(figure)), caption, tables: [], name, command };
}

/** Tests one setting against another, or without `group` each against it. */
function compare(folder: string, question: Question<"compare">): ReturnType<StudyCalls["compare"]> {
  const [group, versus] = [question.group, question.versus].map((side) => side.map(conditionOf).join());
  const where = question.where.map(conditionOf);
  const flags = { measure: [question.measure], compare: [`${group || "each"} vs ${versus}`], where };
  const { design, command } = analysed(folder, flags, "comparison");
  if (!design.isTestable) throw new UserError("The settings of a search or a Morris study cannot be tested.");
  const [measure] = design.measures;
  const comparisons = unlessRefused(() => comparisonsOf(design, measure));
  const tables = comparisonTables(design, measure, comparisons);
  if (tables.length === 0) throw new UserError("A test needs several runs of each setting. Take more replicates.");
  return { tables: tables.map(new ColumnWords(design).table), command };
}

function report(folder: string, title: string): string {
  const mark = `${markOf(folder)} ${title}`;
  if (lastReport?.mark !== mark) lastReport = { mark, html: analyse(folder, {}, title).html };
  return lastReport.html;
}

async function addAnalysis(folder: string, title: string): Promise<void> {
  const analysis = analyse(folder, {}, title);
  writeAnalysis(analysis.defaultFolder, await withPictures(analysis.files()));
}

const TASKS = { outline, table, plot, compare, report, addAnalysis };
export type ResultsTasks = typeof TASKS;
answerTasks(TASKS);
