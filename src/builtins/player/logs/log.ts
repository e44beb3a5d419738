import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { classInfo } from "../../../federate/store/dynamic-classes.js";
import { FIELD_CLASS, NETWORK_CLASS } from "../../../model/fom.js";
import type { ClassDefinition, ObjectModel } from "../../../omt/model.js";
import { sameName } from "../../../settings/section.js";
import { checkWidth, isBlank, RowError, shown } from "../../../formats/csv/cells.js";
import { findHeader, type CsvHeader } from "../../../formats/csv/header.js";
import { OrderedRows } from "../../../formats/csv/ordered-rows.js";
import { withoutGuard } from "../../../formats/csv/spreadsheet.js";
import { TextFile } from "../../../formats/csv/text-file.js";
import { layoutOf } from "../../../federate/store/flat-columns.js";
import { TRAFFIC_LOG } from "../../logger/writers.js";
import { ownClasses } from "../../own-classes.js";
import { readNumber, valuesReader } from "./values.js";

/** One object at one time, or one interaction, whose `id` is its sender's. */
export interface LogRow {
  readonly at: number;
  readonly id: string;
  readonly values: Record<string, unknown>;
}

export type LogRows = OrderedRows<LogRow, LogSurvey>;

/** The logger's file for one class. */
export interface Log {
  /** The file's name without `.csv`. */
  readonly name: string;
  readonly path: string;
  readonly file: TextFile;
  readonly definition: ClassDefinition;
  readonly isObject: boolean;
  /** Whether `fusim record` wrote it. A time then has rows only for the objects that were updated. */
  readonly isRecorded: boolean;
  readonly properties: readonly string[];
  /** Reads the whole file. */
  open(): LogRows;
}

export const NETWORK = `HLAobjectRoot.${NETWORK_CLASS}`;

class LogSurvey {
  /** The time of the last row. */
  last = 0;
  /** The fewest nodes that a network can have, for these objects to lie on it. */
  nodes = 0;

  add({ at, values: { node } }: LogRow): void {
    this.last = at;
    if (typeof node === "number" && node >= this.nodes) this.nodes = node + 1;
  }
}

/** The header of a file that starts as the logger's do. */
export function logHeader(file: TextFile): CsvHeader | undefined {
  const header = findHeader(file, [",", ";", "\t"], ({ cells }) => /^time,id\s*$/i.test(`${cells[0]},${cells[1]}`));
  return header?.line === 1 ? { ...header, cells: header.cells.map(withoutGuard) } : undefined;
}

/** Those of the files that are logs of the model's own classes, fields or network. Users keep other tables there too. */
export function logsAmong(model: ObjectModel, paths: readonly string[]): Log[] {
  const own = [
    ...Object.values(ownClasses(model)).flat(),
    ...model.objectClasses.filter(({ name, parent }) => name === NETWORK || parent === `HLAobjectRoot.${FIELD_CLASS}`),
  ];
  return paths.flatMap((path) => {
    const name = basename(path).replace(/\.csv$/i, "");
    const matches = classesForFile(name, own);
    const file = new TextFile(path);
    return matches.length > 0 && logHeader(file) ? [{ name, path, ...logOf(model, file, matches) }] : [];
  });
}

/** The logger names a file after the end of its class's name, and numbers those that differ only in case. */
function classesForFile(name: string, classes: readonly ClassDefinition[]): ClassDefinition[] {
  const endingIn = (ending: string): ClassDefinition[] =>
    classes.filter((each) =>
      `.${each.name}`
        .replace(/[^\p{L}\p{N}._-]/gu, "_")
        .toLowerCase()
        .endsWith(`.${ending.toLowerCase()}`),
    );
  const sameNamed = endingIn(name.replace(/-\d+$/, ""));
  return sameNamed.length > 1 ? sameNamed : endingIn(name);
}

/** Of several classes, takes the widest that the file has the columns of. */
function logOf(model: ObjectModel, file: TextFile, matches: readonly ClassDefinition[]): Omit<Log, "name" | "path"> {
  const header = logHeader(file)!;
  const indexOf = (name: string): number =>
    header.cells.includes(name) ? header.cells.indexOf(name) : header.cells.findIndex((each) => sameName(each, name));
  const candidates = matches.map((definition) => {
    const isObject = model.objectClasses.includes(definition);
    const classes = isObject ? model.objectClasses : model.interactionClasses;
    const layout = layoutOf(model, classInfo(model, classes, definition.name));
    const columns = layout.flatMap((member) => member.headers);
    return { definition, isObject, layout, columns, missing: columns.find((each) => indexOf(each) < 0) };
  });
  const [chosen] = candidates.filter(({ missing }) => !missing).sort((a, b) => b.columns.length - a.columns.length);
  if (!chosen) throw file.error(1, `the log lacks the column ${shown(candidates[0].missing!)}, which the FOM has`);

  const { definition, isObject, layout } = chosen;
  const isRecorded = existsSync(join(dirname(file.path), TRAFFIC_LOG));
  const readValues = file.atLine(1, () => valuesReader(model, layout, indexOf, isRecorded));
  const properties = layout.map(({ property }) => property);
  return { file, definition, isObject, isRecorded, properties, open: () => orderedRowsOf(file, header, readValues) };
}

/** The rows of a file whose first column is the time. */
export function orderedRowsOf(
  file: TextFile,
  header: CsvHeader,
  readValues: (cells: string[]) => LogRow["values"],
): LogRows {
  const { separator, cells: headers } = header;
  const read = (cells: string[]): LogRow | undefined => {
    if (cells.every(isBlank)) return undefined;
    checkWidth(cells, headers.length);
    const at = readNumber(cells[0], "time");
    if (!(at >= 0 && at < Infinity)) throw new RowError(`the time is ${shown(cells[0])}, and must be 0 or more`);
    return { at, id: withoutGuard(cells[1]), values: readValues(cells) };
  };
  return new OrderedRows({ file, separator, firstLine: 2, endsRows: true, read }, () => new LogSurvey());
}
