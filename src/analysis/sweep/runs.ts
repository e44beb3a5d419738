import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { firstFew } from "../../diagnostics/print.js";
import { readStored } from "../../formats/stored-files.js";
import { RowError, shown } from "../../formats/csv/cells.js";
import { cellText, CsvTable } from "../../formats/csv/csv-table.js";
import {
  RECORD_FILE,
  RESULTS_FILE,
  RESULTS_FORMAT,
  SERIES_COLUMNS,
  SERIES_FILE,
} from "../../experiment/folder-format.js";
import type { ExperimentRecord, ResultColumn, SensitivityDesign } from "../../experiment/folder-format.js";
import { parseCondition } from "../options.js";
import { labelOf, type NameAndUnit } from "../report.js";
import { NonFinite } from "./non-finite.js";

const MAX_CELLS = 30_000_000;

export type RunValue = number | string;

export interface Run {
  /** The index of its folder. */
  readonly source: number;
  readonly run: number;
  readonly replicate: number;
  readonly ok: boolean;
  readonly parameters: RunValue[];
  readonly measures: readonly number[];
}

export interface RunMeasure extends NameAndUnit {
  /** Its place among a run's measures. */
  readonly index: number;
}

export const valuesOf = (runs: readonly Run[], { index }: RunMeasure): number[] =>
  runs.map((run) => run.measures[index]);

export interface SweepData {
  /** What the report calls a run. */
  readonly noun: "run" | "trial";
  readonly folders: readonly string[];
  readonly record: ExperimentRecord;
  readonly runs: readonly Run[];
  readonly notes: readonly string[];
  /** For each folder. */
  readonly designs: readonly (SensitivityDesign | undefined)[];
}

/** Reads an experiment's folder. Several are set side by side, as the levels of one more parameter. */
export function readSweeps(folders: readonly string[], names: readonly string[]): SweepData {
  const records = folders.map(readExperiment);
  const [first] = records;
  const parameters = first.parameters;
  const search = folders.length > 1 && folders.find((_, at) => records[at].search);
  if (search) throw new UserError(`${search} is a search, and is analysed alone.`, 2);
  const has = (columns: readonly ResultColumn[], name: string): boolean => columns.some((each) => each.name === name);
  const common = (kind: "measures" | "series" | "events"): ResultColumn[] =>
    (first[kind] ?? []).filter(({ name }) => records.every((record) => has(record[kind] ?? [], name)));
  records.forEach((record, index) => checkAlike([first, record], [folders[0], folders[index]]));

  const record = { ...first, measures: common("measures"), series: common("series"), events: common("events") };
  const notes = records.flatMap(({ warnings }) => (Array.isArray(warnings) ? warnings.map(String) : []));
  const runs = folders.flatMap((folder, source) => readRuns(folder, source, record, notes));
  parameters.forEach((_, index) => unifyType(runs, index));
  const sweep: SweepData = { noun: "run", folders, record, runs, notes, designs: records.map(({ design }) => design) };
  if (folders.length === 1) return sweep;

  for (const run of runs) run.parameters.push(names[run.source]);
  let name = "experiment";
  while (has([...parameters, ...record.measures], name)) name += "_";
  const planned = records.reduce((sum, each) => sum + (each.runs ?? NaN), 0) || undefined;
  const joint = { name: names.join(", "), paired: false, parameters: [...parameters, { name }], runs: planned };
  return { ...sweep, record: { ...record, ...joint } };
}

function readExperiment(folder: string): ExperimentRecord {
  const path = join(folder, RECORD_FILE);
  const record = readStored<ExperimentRecord>(path, RESULTS_FORMAT);
  const isColumn = (each?: ResultColumn): boolean =>
    typeof each?.name === "string" && typeof (each.unit ?? "") === "string";
  const lists = [record.parameters, record.measures, record.series ?? [], record.events ?? []];
  if (typeof record.name !== "string" || !lists.every((list) => Array.isArray(list) && list.every(isColumn)))
    throw new UserError(`${path} is damaged: it does not give the experiment's name, parameters and measures.`);
  const { design } = record;
  if (design && !(design.samples <= MAX_CELLS && [design.parameters, design.repeats].every(Array.isArray)))
    throw new UserError(`${path} is damaged: it does not describe the experiment's design.`);
  return { ...(record as ExperimentRecord), series: record.series ?? seriesIn(folder) };
}

/** For a record that does not list them. */
function seriesIn(folder: string): ResultColumn[] {
  const path = join(folder, SERIES_FILE);
  const names = existsSync(path) ? new CsvTable(path, SERIES_COLUMNS).header : [];
  return names.filter((name) => !/^(run|time|)$/i.test(name)).map((name) => ({ name }));
}

function checkAlike(records: readonly [ExperimentRecord, ExperimentRecord], folders: readonly string[]): void {
  const varied = records.map(({ parameters }) => parameters.map(({ name }) => name).sort());
  if (varied[0].join("\n") !== varied[1].join("\n")) {
    const [a, b] = folders.map((folder, index) => `${folder} varies ${varied[index].join(", ") || "nothing"}`);
    throw new UserError(`${a}, and ${b}. Analyse them one by one.`);
  }
  for (const kind of ["parameters", "measures", "series", "events"] as const) {
    for (const column of records[0][kind] ?? []) {
      const other = records[1][kind]?.find(({ name }) => name === column.name);
      if (!other || (other.unit ?? "") === (column.unit ?? "")) continue;
      throw new UserError(
        `${folders[0]} has ${labelOf(column)} and ${folders[1]} has ${labelOf(other)}. Units cannot be mixed.`,
      );
    }
  }
}

function readRuns(folder: string, source: number, record: ExperimentRecord, notes: string[]): Run[] {
  const table = new CsvTable(join(folder, RESULTS_FILE), ["run", "status"]);
  const [runAt, replicateAt, statusAt] = ["run", "replicate", "status"].map((name) => table.column(name));
  const [parameters, measures] = [record.parameters, record.measures].map((columns) =>
    columns.map(({ name }) => table.column(name)),
  );
  const valueOf = (cells: string[], column: number, isText = false): RunValue => {
    const text = cellText(cells[column]);
    if (/^(true|false)$/i.test(text)) return text.toLowerCase();
    if (isText || !/^[-+−]?[\d.,][\d.,eE+\-'’\s]*$/.test(text)) return text;
    try {
      return table.number(cells, column);
    } catch (error) {
      if (error instanceof RowError && !error.message.includes("ambiguous")) return text;
      throw error;
    }
  };

  const lines = new Map<number, number>();
  const runs: Run[] = [];
  const nonFinite = new NonFinite(table);
  table.forEach((cells, line) => {
    const [run, replicate] = [runAt, replicateAt].map((column) => {
      const value = table.number(cells, column);
      if (Number.isInteger(value)) return value;
      throw new RowError(`${table.header[column]} is ${shown(cells[column])}, which is not a whole number`);
    });
    const status = cells[statusAt].trim().toLowerCase();
    if (status !== "ok" && status !== "failed")
      throw new RowError(`status is ${shown(cells[statusAt])}, which is neither ok nor failed`);
    if (lines.has(run)) throw new RowError(`run ${run} is on line ${lines.get(run)} too, and would count twice`);
    lines.set(run, line);
    if (lines.size * (5 + parameters.length + measures.length) > MAX_CELLS)
      throw new RowError(`the table is over the limit of ${MAX_CELLS / 1e6} million cells`);
    runs.push({
      source,
      run,
      replicate,
      ok: status === "ok",
      parameters: parameters.map((column, index) => valueOf(cells, column, record.parameters[index].text)),
      measures: measures.map((column) => (status === "ok" ? nonFinite.read(cells, column, run) : NaN)),
    });
  });
  notes.push(...table.warnings, ...nonFinite.notes);
  if (runs.length === 0) throw new UserError(`${table.file.name} has no runs yet.`);
  // A spreadsheet may have sorted the rows, and the order of text levels is that of the runs.
  return runs.sort((a, b) => a.run - b.run);
}

/** A parameter is numeric only if every one of its values is. Text counts if it round-trips: "2", but not "2.0". */
function unifyType(runs: readonly Run[], index: number): void {
  const isNumber = (value: RunValue): boolean =>
    Number.isFinite(Number(value)) && String(Number(value)) === String(value);
  const kind = runs.every(({ parameters }) => isNumber(parameters[index])) ? Number : String;
  for (const { parameters } of runs) parameters[index] = kind(parameters[index]);
}

/** The runs that meet every condition. */
export function runsWhere({ record, runs }: SweepData, conditions: readonly string[]): readonly Run[] {
  const subjects = [
    ...record.parameters.map((column, index) => ({ ...column, of: (run: Run): RunValue => run.parameters[index] })),
    ...record.measures.map((column, index) => ({ ...column, of: (run: Run): RunValue => run.measures[index] })),
    { name: "run", of: (run: Run): RunValue => run.run },
    { name: "replicate", of: (run: Run): RunValue => run.replicate },
  ];
  return conditions.reduce((left, text) => {
    const { subject, holds } = parseCondition("where", text, subjects);
    const kept = left.filter((run) => holds(subject.of(run)));
    if (kept.length > 0) return kept;
    const some = firstFew([...new Set(left.map(subject.of))], 12);
    throw new UserError(`--where ${text} leaves no runs. The values of ${subject.name} are ${some}.`, 2);
  }, runs);
}
