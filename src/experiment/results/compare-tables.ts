import { existsSync } from "node:fs";
import { join } from "node:path";
import { splitCells } from "../../formats/csv/cells.js";
import { cellText, CsvTable } from "../../formats/csv/csv-table.js";
import type { Experiment } from "../file/read.js";
import { EVENT_COLUMNS, EVENTS_FILE, namesOf, RESULTS_FILE, SERIES_COLUMNS, SERIES_FILE } from "../folder-format.js";
import type { RunOutcome } from "../job/job.js";
import { keyInTable, rowKey } from "./additions.js";
import { type LogDifference } from "../../launcher/run-folder/compare-logs.js";

/** How far a number may be off where a spreadsheet has saved it with fewer digits. */
const ROUNDING = 1e-5;

export interface RunDifference extends Omit<LogDifference, "line" | "class"> {
  readonly run: number;
  readonly class: string | null;
}

interface Layout {
  readonly file: string;
  readonly keys: readonly string[];
  readonly columns: readonly string[];
  /** Each without its run's number. */
  rowsOf(outcome: RunOutcome): readonly string[];
}

function layoutsOf({ record }: Experiment): Layout[] {
  const [measures, series, events] = [record.measures, record.series, record.events].map(namesOf);
  return [
    { file: SERIES_FILE, keys: SERIES_COLUMNS, columns: series, rowsOf: (each) => each.series ?? [] },
    { file: EVENTS_FILE, keys: EVENT_COLUMNS, columns: events, rowsOf: (each) => each.events ?? [] },
    { file: RESULTS_FILE, keys: ["run"], columns: measures, rowsOf: (each) => [each.measures ?? ""] },
  ];
}

/** The first value in which a run differs from its repeat. */
export function compareOutcomes(
  experiment: Experiment,
  stored: RunOutcome,
  repeated: RunOutcome,
): RunDifference | undefined {
  for (const layout of layoutsOf(experiment)) {
    const both = [stored, repeated].map((each) => layout.rowsOf(each));
    const at = both[Number(both[1].length > both[0].length)].findIndex((_, index) => both[0][index] !== both[1][index]);
    if (at < 0) continue;
    const [old, fresh] = both.map((rows) => (at < rows.length ? splitCells(`${stored.run},${rows[at]}`, ",")! : []));
    const row = old.length > 0 ? old : fresh;
    const column = row.findIndex((_, index) => index > 0 && old[index] !== fresh[index]);
    return differenceAt(layout, row, column, old[column], fresh[column]);
  }
  return undefined;
}

/** The first of these runs' values that the folder's tables do not show. They may be sorted, and have more columns. */
export function compareTables(
  experiment: Experiment,
  folder: string,
  outcomes: readonly RunOutcome[],
): RunDifference | undefined {
  for (const layout of layoutsOf(experiment)) {
    const { file, keys, columns } = layout;
    const rows = outcomes.flatMap((outcome) => layout.rowsOf(outcome).map((row) => `${outcome.run},${row}`));
    const wanted = new Map(rows.map((row) => [rowKey(row, keys.length), row]));
    let difference: RunDifference | undefined;
    if (rows.length > 0 && existsSync(join(folder, file))) {
      const table = new CsvTable(join(folder, file), keys);
      const places = columns.map((name) => table.column(name));
      table.forEach((cells) => {
        const run = cells[table.column("run")].trim();
        const key = /^\d+$/.test(run) ? keyInTable(table, cells, Number(run), keys) : "";
        if (difference || !wanted.has(key)) return;
        const row = splitCells(wanted.get(key)!, ",")!;
        wanted.delete(key);
        const at = places.findIndex((place, index) => !shows(table, cells, place, row[keys.length + index]));
        if (at >= 0) difference = differenceAt(layout, row, keys.length + at, cells[places[at]], row[keys.length + at]);
      });
    }
    const [missing] = wanted.values();
    if (difference || missing) return difference ?? differenceAt(layout, splitCells(missing, ",")!, 0, undefined, "");
  }
  return undefined;
}

function shows(table: CsvTable, cells: readonly string[], place: number, own: string): boolean {
  const text = cellText(cells[place]);
  if (text === cellText(own)) return true;
  if (own === "" || !Number.isFinite(Number(own)) || !/^[-+\d.,e]+$/i.test(text)) return own === "" && text === "NA";
  const value = table.number(cells, place);
  return value === Number(own) || (text.length < own.length && Math.abs(value / Number(own) - 1) < ROUNDING);
}

function differenceAt(
  { file, keys, columns }: Layout,
  row: readonly string[],
  at: number,
  stored?: string,
  repeated?: string,
): RunDifference {
  const [run, time, kind, id] = row.slice(0, keys.length) as [string, string?, string?, string?];
  const column = stored === undefined || repeated === undefined ? undefined : [...keys, ...columns][at];
  const place = `Run ${run} differs in ${file}${time ? ` at time ${time}` : ""}${kind ? `, ${kind} ${id}` : ""}`;
  const what = column
    ? `${column} is ${stored || "empty"}, and ${repeated || "empty"} in the repeat`
    : `only the ${stored === undefined ? "repeat" : "folder"} has that row`;
  const cells = { column: column ?? null, stored: column ? stored! : null, repeated: column ? repeated! : null };
  const where = { file, time: time ? Number(time) : null, class: kind ?? null, id: id ?? null };
  return { run: Number(run), ...where, ...cells, message: `${place}: ${what}.` };
}
