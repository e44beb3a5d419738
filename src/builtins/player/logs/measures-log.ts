import { UserError } from "../../../diagnostics/diagnostic.js";
import { isBlank } from "../../../formats/csv/cells.js";
import { findHeader } from "../../../formats/csv/header.js";
import { TextFile } from "../../../formats/csv/text-file.js";
import { orderedRowsOf, type LogRows } from "./log.js";
import { readNumber } from "./values.js";

/** A run's measures.csv. A row's `values` have a number for each name, or null for an empty cell. */
export interface MeasuresLog {
  readonly names: readonly string[];
  readonly rows: LogRows;
}

/** The log names no units, so they come from the run's record. */
export function unitsIn(json: string): Map<string, string> {
  try {
    return new Map(Object.entries(JSON.parse(json) as object).map(([name, unit]) => [name, String(unit)]));
  } catch {
    throw new UserError('write them as {"speed": "cm/s"}');
  }
}

export function readMeasuresLog(path: string): MeasuresLog {
  const file = new TextFile(path);
  const header = findHeader(file, [",", ";", "\t"], ({ cells }) => cells.length > 1 && /^time$/i.test(cells[0]));
  if (header?.line !== 1) throw file.error(1, 'the header must start with "time"');
  const names = header.cells.slice(1);
  const rows = orderedRowsOf(file, header, (cells) => {
    const values = names.map((name, at) => [name, isBlank(cells[at + 1]) ? null : readNumber(cells[at + 1], name)]);
    return Object.fromEntries(values);
  });
  return { names, rows };
}
