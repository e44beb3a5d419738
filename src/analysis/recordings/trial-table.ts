import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { unlessUserError, UserError, withRewordedError } from "../../diagnostics/diagnostic.js";
import { isBlank, RowError, shown } from "../../formats/csv/cells.js";
import { cellText, CsvTable } from "../../formats/csv/csv-table.js";
import { filledWidth, MAX_TITLE_LINES } from "../../formats/csv/header.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { shortPath } from "../../system/short-path.js";
import { readInThread } from "../../tracks/binary/in-thread.js";
import { binaryKind } from "../../tracks/files.js";
import { recordingOptions, type RecordingOptions } from "../../tracks/settings.js";

const FILE_COLUMNS = ["file", "recording", "path"];
/** Columns that say how to read a trial's file, and the setting that each gives. */
const READING_COLUMNS = new Map(Object.entries({ scale: "scale", fps: "recordedFps", from: "from", to: "to" }));
const OTHER_COLUMNS = ["trial", "subject", "note", "notes", "comment", "comments", ""];
const MAX_BYTES = 5e6;
const MAX_WORKBOOK_BYTES = 1e6;

export interface Trial {
  readonly name: string;
  readonly path: string;
  /** Trials with the same one are of the same animals. */
  readonly subject: string;
  readonly reading: RecordingOptions;
  /** A value for each of the table's `factors`. */
  readonly levels: readonly string[];
}

export interface TrialTable {
  readonly factors: readonly string[];
  readonly trials: readonly Trial[];
}

type TrialRows = Pick<CsvTable, "header" | "warnings" | "forEach" | "number">;

/** A tracker's table may have a column of files too, beside its x. */
const hasPlaces = (header: readonly string[]): boolean =>
  header.some((each) => /(^|[^a-z])x([^a-z]|$)/i.test(each) || /^x[A-Z]|[a-z]X$/.test(each));

const fileColumnIn = (header: readonly string[]): number | undefined =>
  FILE_COLUMNS.map((name) => header.findIndex((cell) => cell.trim().toLowerCase() === name)).find((at) => at >= 0);

/** The first sheet that has a header with a column of files, or a tracker's. */
function openedSheet(path: string): TrialRows | undefined {
  const isHeader = (cells: string[]): boolean =>
    fileColumnIn(cells) !== undefined || (filledWidth(cells) > 2 && hasPlaces(cells));
  const rows = readInThread([path]).sheets!.find((sheet) => sheet.slice(0, MAX_TITLE_LINES).some(isHeader));
  if (!rows) return undefined;
  const top = rows.findIndex(isHeader);
  return {
    header: rows[top].map(cellText),
    warnings: [],
    number: (cells, at) => Number(cells[at].replace(",", ".")),
    forEach(visit) {
      for (const [index, cells] of rows.entries()) {
        try {
          if (index > top && !cells.every(isBlank)) visit(cells, index + 1);
        } catch (error) {
          if (!(error instanceof RowError)) throw error;
          throw new UserError(`${shortPath(path)}:${index + 1}: error: ${error.message}`);
        }
      }
    },
  };
}

function opened(path: string): TrialRows | undefined {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) return undefined;
  if (/\.xlsx$/i.test(path) && stats.size <= MAX_WORKBOOK_BYTES && binaryKind(path) === "zip") return openedSheet(path);
  if (!/\.(csv|tsv|txt)$/i.test(path)) return undefined;
  return FILE_COLUMNS.map((name) => unlessUserError(() => new CsvTable(path, [name]))).find(Boolean);
}

/** Nothing unless the file is a table with a column of files. */
export function readTrialTable(path: string): TrialTable | undefined {
  const table = opened(path);
  if (!table || hasPlaces(table.header)) return undefined;
  const fileAt = fileColumnIn(table.header)!;
  const keys = table.header.map((name) => name.toLowerCase());
  const factors = [...keys.keys()].filter(
    (at) => at !== fileAt && !READING_COLUMNS.has(keys[at]) && !OTHER_COLUMNS.includes(keys[at]),
  );
  if (factors.length === 0)
    throw new UserError(`${shortPath(path)}: error: a table of trials needs a column such as "treatment"`);

  const [trials, lines, names] = [[] as Trial[], new Map<string, number>(), new Set<string>()];
  const spellings = factors.map(() => new Map<string, string>());
  table.forEach((cells, line) => {
    const text = (at: number): string => cellText(cells[at] ?? "");
    // With semicolons between the cells, a spreadsheet writes 0,05.
    const value = (at: number): string => (/^-?\d+,\d+$/.test(text(at)) ? String(table.number(cells, at)) : text(at));
    const file = resolve(dirname(path), text(fileAt).replaceAll("\\", "/"));
    if (!text(fileAt) || !existsSync(file))
      throw new RowError(`there is no file ${shown(text(fileAt))}. Paths count from the table's folder`);
    const given = keys.flatMap((key, at) =>
      READING_COLUMNS.has(key) && text(at) ? [[READING_COLUMNS.get(key)!, value(at)] as const] : [],
    );
    const key = JSON.stringify([file, given]);
    if (lines.has(key))
      throw new RowError(`${shown(text(fileAt))} is on line ${lines.get(key)} too, and would count twice`);
    lines.set(key, line);

    const levels = factors.map((at, factor) => {
      const spelling = value(at).normalize() || "(none)";
      if (!text(at) && keys[at] === "treatment") throw new RowError("this trial has no treatment");
      // "Control" and "control" are one treatment.
      return getOrInsert(spellings[factor], spelling.toLowerCase(), () => spelling);
    });
    const own = text(keys.indexOf("trial")) || basename(file);
    const name = names.has(own) ? `${own}, line ${line}` : own;
    names.add(name);
    const read = (): RecordingOptions => recordingOptions(Object.fromEntries(given));
    const reading = withRewordedError(read, (message) => new RowError(message));
    const subject = text(keys.indexOf("subject"));
    trials.push({ name, path: shortPath(file), subject, reading, levels });
  });
  if (table.warnings.length > 0) throw new UserError(table.warnings[0]);
  if (trials.length === 0) throw new UserError(`${shortPath(path)}: error: this table of trials has no rows`);
  return { factors: factors.map((at) => table.header[at]), trials };
}
