import { parse } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { isFilled, splitCells } from "../formats/csv/cells.js";
import { MAX_TITLE_LINES, SEPARATORS } from "../formats/csv/header.js";
import { cellRowsOf, type CellRow } from "../formats/csv/rows.js";
import { TextFile, type TextLine } from "../formats/csv/text-file.js";
import { shortPath } from "../system/short-path.js";
import type { TrackRecording } from "./recording.js";

/** The lines that may hold the header, and as many again to show what the rows are like. */
const HEAD_ROWS = 2 * MAX_TITLE_LINES;
const HEAD_SIZE = 1 << 20;

export type TableCell = string | number;

/** One way to divide a table into cells. */
export interface TableSplit {
  readonly separator?: string;
  /** The first filled rows. */
  readonly head: readonly { readonly cells: string[]; readonly line: number }[];
  rows(firstLine: number): Iterable<CellRow<TableCell>>;
}

/** What a file says outside its rows. */
export interface TableFacts {
  readonly tracker?: string;
  readonly rate?: number;
  readonly unit?: string;
  readonly tank?: TrackRecording["tank"];
  /** The names of the animals 1, 2, ... */
  readonly labels?: readonly string[];
  readonly notes?: readonly string[];
}

/** A text file, a sheet or a binary file's arrays: the reader takes them all as rows of cells. */
export interface TrackTable extends TableFacts {
  /** What messages call it, and what its animals are called if their ids clash with another table's. */
  readonly name: string;
  readonly stem: string;
  readonly splits: readonly TableSplit[];
  /** Whether a user can find a row by its line. */
  readonly hasLines: boolean;
  /** The workbook, which may have other things on its other sheets. */
  readonly workbook?: string;
}

export const placeIn = ({ name, hasLines }: TrackTable, line?: number): string =>
  hasLines && line ? `${name}:${line}` : name;

export const tableError = (table: TrackTable, line: number | undefined, cause: string): UserError =>
  new UserError(`${placeIn(table, line)}: error: ${cause}`);

export function textTable(path: string): TrackTable {
  const file = new TextFile(path);
  const head: TextLine[] = [];
  let characters = 0;
  for (const line of file.lines()) {
    if (isFilled(line.text)) head.push(line);
    characters += line.text.length;
    if (head.length >= HEAD_ROWS || (characters > HEAD_SIZE && head.length > 10)) break;
  }
  const splits = SEPARATORS.map((separator): TableSplit => ({
    separator,
    head: head.map(({ text, line }) => ({ cells: splitCells(text, separator) ?? [""], line })),
    rows: (firstLine) => cellRowsOf(file, separator, firstLine),
  }));
  return { name: file.name, stem: parse(path).name, splits, hasLines: true };
}

/** `rows` starts with the header, and starts again at each call. */
export function cellTable(path: string, rows: () => Iterable<TableCell[]>, facts: TableFacts = {}): TrackTable {
  function* numbered(firstLine: number): Generator<Required<CellRow<TableCell>>> {
    let line = 0;
    for (const cells of rows()) if (++line >= firstLine) yield { cells, line, ended: true };
  }
  const head: TableSplit["head"][number][] = [];
  for (const { cells, line } of numbered(1)) {
    if (cells.some((cell) => cell !== "")) head.push({ cells: cells.map(String), line });
    if (head.length >= HEAD_ROWS || (head.length * cells.length > HEAD_SIZE && head.length > 10)) break;
  }
  const splits = [{ head, rows: numbered }];
  return { ...facts, name: shortPath(path), stem: parse(path).name, splits, hasLines: false };
}
