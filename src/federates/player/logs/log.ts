import { basename } from "node:path";
import { classInfo } from "../../../federate/store/dynamic-classes.js";
import type { ClassDefinition, ObjectModel } from "../../../omt/model.js";
import { layoutOf } from "../../logger/layout.js";
import { checkWidth, isBlank, RowError, shown, splitCells } from "../table/cells.js";
import { Reel } from "../table/reel.js";
import { TextFile } from "../table/text-file.js";
import { readNumber, readText, valuesReader } from "./values.js";

/** One object at one time, or one interaction, whose `id` is its sender's. */
export interface LogRow {
  readonly at: number;
  readonly id: string;
  readonly values: Record<string, unknown>;
}

/** The logger's file for one class. */
export interface Log {
  readonly definition: ClassDefinition;
  readonly isObject: boolean;
  readonly properties: readonly string[];
  /** Reads the whole file. */
  open(): Reel<LogRow, LogSurvey>;
}

export class LogSurvey {
  /** The time of the last row. */
  last = 0;

  add({ at }: LogRow): void {
    this.last = at;
  }
}

const HEADER = /^"?time"?([,;\t])"?id"?(\1|\s*$)/i;

export const logName = (path: string): string => basename(path).replace(/\.csv$/i, "");

/** The header of a file that starts as the logger's do. */
export function logHeader(file: TextFile): { readonly separator: string; readonly headers: string[] } | undefined {
  const [first] = file.lines();
  const separator = HEADER.exec(first?.text ?? "")?.[1];
  const headers = separator && splitCells(first.text, separator);
  return headers ? { separator, headers: headers.map(readText) } : undefined;
}

/** Finds the class that a file is named after. Returns nothing if there is none, or the file is no log. */
export function findLog(model: ObjectModel, path: string): Log | undefined {
  const file = new TextFile(path);
  const headers = logHeader(file)?.headers;
  if (!headers) return undefined;
  const columns = new Map(
    headers.map((header, index) => [header.toLowerCase(), index]).reverse() as [string, number][],
  );
  const indexOf = (header: string): number | undefined =>
    headers.includes(header) ? headers.indexOf(header) : columns.get(header.toLowerCase());

  const ending = `.${logName(path)}`.toLowerCase();
  const isNamesake = ({ name }: ClassDefinition): boolean =>
    [ending, ending.replace(/-\d+$/, "")].some((each) =>
      `.${name}`
        .replace(/[^\p{L}\p{N}._-]/gu, "_")
        .toLowerCase()
        .endsWith(each),
    );
  const candidates = [model.objectClasses, model.interactionClasses].flatMap((classes) =>
    classes.filter(isNamesake).map((definition) => {
      const info = classInfo(model, classes, definition.name);
      const wanted = layoutOf(model, classes, info).flatMap((member) => member.headers);
      return {
        classes,
        definition,
        info,
        missing: wanted.find((header) => indexOf(header) === undefined),
        width: wanted.length,
      };
    }),
  );
  if (candidates.length === 0) return undefined;
  const [chosen] = candidates.filter(({ missing }) => missing === undefined).sort((a, b) => b.width - a.width);
  if (!chosen)
    throw file.error(1, `the FOM gives this class the column ${shown(candidates[0].missing!)}, which the log lacks`);

  const { classes, definition, info } = chosen;
  const open = (): Reel<LogRow, LogSurvey> =>
    reelOf(
      file,
      file.atLine(1, () => valuesReader(model, classes, info, (header) => indexOf(header)!)),
    );
  return {
    definition,
    isObject: classes === model.objectClasses,
    properties: info.members.map(({ property }) => property),
    open,
  };
}

/** The time of a log's last whole row, which needs no FOM. */
export function lastTime(file: TextFile): number {
  return reelOf(file, () => ({})).survey.last;
}

function reelOf(file: TextFile, readValues: (cells: readonly string[]) => LogRow["values"]): Reel<LogRow, LogSurvey> {
  const { separator, headers } = logHeader(file)!;
  const read = (cells: string[]): LogRow | undefined => {
    if (cells.every(isBlank)) return undefined;
    checkWidth(cells, headers.length);
    const at = readNumber(cells[0], "time");
    if (!(at >= 0 && at < Infinity)) throw new RowError(`the time is ${shown(cells[0])}, and must be 0 or more`);
    return { at, id: readText(cells[1]), values: readValues(cells) };
  };
  return new Reel({ file, separator, firstLine: 2, endsRows: true, read }, () => new LogSurvey());
}
