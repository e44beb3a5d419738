import { withRewordedError } from "../../diagnostics/diagnostic.js";
import { parseValue, type Parameters } from "../../settings/parameters.js";
import { findSetting, suggestKey, type DeclaredSetting } from "../../settings/settings.js";
import { readTable } from "../../settings/declared-table.js";
import { columnsOf, findHeader, SEPARATORS, type HeaderColumn } from "../../formats/csv/header.js";
import { TextFile } from "../../formats/csv/text-file.js";
import { MAX_LISTED, type AxisRow } from "../axes.js";

/** Reads chosen settings: a column for each key, and a row for each setting. */
export function readSettingsTable(
  path: string,
  declared: readonly DeclaredSetting[],
): { columns: DeclaredSetting[]; rows: AxisRow[] } {
  const file = new TextFile(path);
  const columns = columnsIn(file, declared);
  // Every cell must be filled, so no default may stand in. All but numbers are read as text.
  const wanted: Parameters = Object.fromEntries(
    columns.map(({ key, parameter, value }) => [
      key,
      typeof value === "number" ? { ...parameter, default: undefined } : { default: "" },
    ]),
  ) as Parameters;
  const rows = readTable(file, wanted, Object.keys(wanted)).map(({ line, values }) =>
    columns.map(({ key, parameter }) => {
      const value: unknown = values[key];
      if (typeof value === "number") return value;
      const refusal = (message: string): Error => file.error(line, `${key}: ${message}`);
      return withRewordedError(() => parseValue(String(value), parameter), refusal);
    }),
  );
  if (rows.length === 0) throw file.error(1, "the table has no rows");
  if (rows.length > MAX_LISTED) throw file.error(1, `the table is over the limit of ${MAX_LISTED} rows`);
  return { columns, rows };
}

/** The header is the first row that names a key. */
function columnsIn(file: TextFile, declared: readonly DeclaredSetting[]): DeclaredSetting[] {
  const keys = declared.map(({ key }) => key);
  const settingOf = (name: string): DeclaredSetting | undefined => findSetting(declared, name);
  let first: { line: number; name: string } | undefined;
  const namedIn = (cells: readonly string[]): HeaderColumn[] => columnsOf(cells).filter(({ name }) => name !== "");
  const header = findHeader(file, SEPARATORS.slice(0, -1), ({ line, cells }) => {
    const columns = namedIn(cells);
    if (columns.length > 0) first ??= { line, name: columns[0].title.split(/[,;|]/)[0] };
    return columns.some(({ name }) => settingOf(name));
  });
  if (!first) throw file.error(1, "the file is empty");
  if (!header) throw file.error(first.line, `no header names a setting. ${suggestKey(first.name, keys)}`);
  return namedIn(header.cells).map(({ name, title }) => {
    const setting = settingOf(name);
    if (!setting) throw file.error(header.line, `the scenario has no setting "${title}". ${suggestKey(name, keys)}`);
    return setting;
  });
}
