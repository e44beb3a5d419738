import { RowError } from "../../formats/csv/cells.js";
import { isComment } from "../../formats/csv/header.js";
import { CUT_OFF, UNCLOSED_QUOTE } from "../../formats/csv/rows.js";
import { detectLayout, type DetectedLayout } from "../layouts/detect.js";
import type { TrackLayout, TrackRow } from "../layouts/layout.js";
import { PositionList } from "./positions.js";
import { TRACK_COLUMNS } from "../recording.js";
import type { RecordingOptions } from "../settings.js";
import { placeIn, tableError, type TableCell, type TrackTable } from "../table.js";

/** After so many positions, ids that have not come twice never will. */
const ENOUGH_IDS = 200_000;
const EMPTY_FRAME = "no column gives the frame, so this row of empty cells counts as a frame in which all are lost";
const NO_LINE_END = "the last row has no line end. If the file was cut off here, its last value is wrong.";

/** What one pass over a table finds. */
export interface ScannedTable {
  readonly table: TrackTable;
  readonly layout: TrackLayout;
  readonly positions: PositionList;
  readonly statedRate?: number;
  readonly warnings: string[];
  /** Reads the table again, since lines are needed only for a message. */
  rowsAt(at: number): { row: TrackRow; line: number }[];
}

/** Reads a table, or returns nothing if it holds no tracks. */
export function scanTable(
  table: TrackTable,
  options: RecordingOptions,
  notIds: number[] = [],
): ScannedTable | undefined {
  const detected = detectLayout(table, options, notIds);
  if (!detected) return undefined;
  const { layout, statedRate = table.rate } = detected;
  const positions = new PositionList(options.positionsOnly ? ["x", "y", "z"] : TRACK_COLUMNS);
  // An id that comes once, over several frames, numbers the rows.
  const numbersRows = (least: number): boolean =>
    positions.owners.length >= least &&
    positions.animals.length === positions.owners.length &&
    positions.at.length > 1 &&
    layout.guessedId !== undefined;
  const warnings = visitRows(table, detected, (row) => (positions.add(row), !numbersRows(ENOUGH_IDS)));
  if (numbersRows(3)) {
    positions.release();
    return scanTable(table, options, [...notIds, layout.guessedId!]);
  }
  const rowsAt: ScannedTable["rowsAt"] = (at) => {
    const found: { row: TrackRow; line: number }[] = [];
    const keep = (row: TrackRow, line: number): boolean => row.at !== at || found.push({ row, line }) > 0;
    visitRows(table, detectLayout(table, options, notIds)!, keep);
    return found;
  };
  return { table, layout, positions, statedRate, warnings, rowsAt };
}

const isEmpty = (cell: TableCell): boolean => typeof cell === "string" && cell.trim() === "";

/** Skips blank rows, comments, and the header where joined files repeat it. Goes on while `visit` says so. */
function visitRows(
  table: TrackTable,
  { split, layout, header, firstLine }: DetectedLayout,
  visit: (row: TrackRow, line: number) => boolean,
): string[] {
  const warnings = new Set<string>();
  const warn = (line: number, cause: string): unknown => warnings.add(`${placeIn(table, line)}: warning: ${cause}`);
  let [index, firstEmpty] = [0, 0];
  for (const { cells, line, ended } of split.rows(firstLine)) {
    try {
      if (!cells) throw new RowError(UNCLOSED_QUOTE);
      if (cells.every(isEmpty)) {
        if (layout.order !== "row" || cells.length < 2 || index === 0) continue;
        firstEmpty ||= line;
        visit({ at: index++, seconds: NaN, detections: [] }, line);
        continue;
      }
      const isNote = typeof cells[0] === "string" && cells[0].startsWith("#") && isComment(cells.map(String));
      if (isNote || header.some((row) => row.every((cell, at) => cell === cells[at]))) continue;
      if (!visit(layout.read(cells, index++), line)) break;
      if (firstEmpty) warn(firstEmpty, EMPTY_FRAME);
      if (!ended && layout.needsLastCell) warn(line, NO_LINE_END);
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      // A last row that is whole, and only lacks its line end, is as wrong as any other.
      if (ended || error.message.includes("several animals")) throw tableError(table, line, error.message);
      warn(line, CUT_OFF);
    }
  }
  return [...warnings];
}
