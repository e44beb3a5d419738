import { UserError } from "../diagnostics/diagnostic.js";
import { parseValue, type Parameter, type Parameters, type Values } from "./parameters.js";
import { checkWidth, isBlank, RowError, shown } from "../formats/csv/cells.js";
import { columnsOf, filledWidth, findHeader, isComment, listed, SEPARATORS } from "../formats/csv/header.js";
import type { CsvHeader, HeaderColumn } from "../formats/csv/header.js";
import { isNoValue, numberReader, type NumberReader } from "../formats/csv/numbers.js";
import { cellRowsOf, UNCLOSED_QUOTE } from "../formats/csv/rows.js";
import type { TextFile } from "../formats/csv/text-file.js";

const SUMMARY = /^\s*(total|sum|mean|average)s?:?\s*$/i;
const MAX_ROWS = 2_000_000;

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

/** Reads a table whose columns are declared like parameters. One that is not `needed` may be missing, or have gaps. */
export function readTable<P extends Parameters>(
  file: TextFile,
  wanted: P,
  needed = Object.keys(wanted).filter((name) => wanted[name].default === undefined),
): { line: number; values: Values<P> }[] {
  const names = Object.keys(wanted);
  const header = headerWith(file, needed);
  const columns = names.map((name) => {
    const [column, twin] = columnsNamed(header.cells, name);
    if (twin) throw file.error(header.line, `both ${shown(column.title)} and ${shown(twin.title)} could be ${name}`);
    return column as HeaderColumn | undefined;
  });
  const rows = dataRows(file, header);
  const numeric = columns.filter((_, index) => typeof wanted[names[index]].default !== "string");
  const number = numberReader(
    rows.flatMap(({ cells }) => numeric.map((each) => (each && cells[each.index]) ?? "")),
    header.separator,
  );

  return rows.map(({ line, cells }) =>
    file.atLine(line, () => {
      if (SUMMARY.test(cells[0])) throw new RowError(`the row ${shown(cells[0])} seems to sum up others. Remove it`);
      checkWidth(cells, filledWidth(header.cells), header.cells.length);
      const entries = names.map((name, index) => [
        name,
        valueOf(cells, columns[index], wanted[name], number, needed.includes(name)),
      ]);
      return { line, values: Object.fromEntries(entries) as Values<P> };
    }),
  );
}

function headerWith(file: TextFile, needed: readonly string[]): CsvHeader {
  let widest: CsvHeader | undefined;
  let firstLine: number | undefined;
  const header = findHeader(file, SEPARATORS, (row) => {
    firstLine ??= row.line;
    if (row.separator !== " " && row.cells.length > (widest?.cells.length ?? 0)) widest = row;
    // A title may name the columns too, with spaces between its words.
    if (row.separator === " " && row.line > firstLine) return false;
    return needed.every((name) => columnsNamed(row.cells, name).length > 0);
  });
  if (header) return header;
  const found = widest ? `This row has ${listed(widest.cells)}.` : "The file is empty.";
  throw file.error(widest?.line ?? 1, `no header names the columns ${needed.join(" and ")}. ${found}`);
}

/** `x` is also `X (mm)`, `x_mm` and a log's `position.x`. */
function columnsNamed(cells: readonly string[], name: string): HeaderColumn[] {
  return columnsOf(cells).flatMap((column) => {
    const [, stem, unit] = /^(?:position[\s_.-]?)?(.*?)(?:[\s_.-](m|deg|degrees|rad))?$/.exec(column.name) ?? [];
    return stem === name.toLowerCase() ? [{ ...column, unit: column.unit ?? unit }] : [];
  });
}

function dataRows(file: TextFile, header: CsvHeader): Row[] {
  const isNoData = (cells: readonly string[]): boolean =>
    cells.every(isBlank) || isComment(cells) || header.cells.every((cell, index) => cell === cells[index]);
  const rows: Row[] = [];
  for (const { line, cells } of cellRowsOf(file, header.separator, header.line + 1)) {
    if (!cells) throw file.error(line, UNCLOSED_QUOTE);
    if (!isNoData(cells) && rows.push({ line, cells }) > MAX_ROWS)
      throw file.error(line, `the table is over the limit of ${MAX_ROWS} rows`);
  }
  return rows;
}

function valueOf(
  cells: readonly string[],
  column: HeaderColumn | undefined,
  parameter: Parameter,
  number: NumberReader,
  isNeeded: boolean,
): unknown {
  if (!column) return parameter.default;
  const cell = cells[column.index];
  const isText = typeof parameter.default === "string";
  // Where a text must be given, "none" is one.
  if (isText && isNeeded ? isBlank(cell) : isNoValue(cell)) {
    if (isNeeded) throw new RowError(`${column.title} has no value`);
    return parameter.default;
  }
  try {
    return parseValue(isText ? cell.trim() : `${number(cell, column.title)} ${column.unit ?? ""}`.trim(), parameter);
  } catch (error) {
    throw error instanceof UserError ? new RowError(`${column.title}: ${error.message}`) : error;
  }
}
