import { RowError, shown } from "../../formats/csv/cells.js";
import { filledWidth, isComment, listed, MAX_TITLE_LINES } from "../../formats/csv/header.js";
import { isNumberLike, numberReader } from "../../formats/csv/numbers.js";
import { bioTracker } from "./biotracker.js";
import { deepLabCut } from "./deeplabcut.js";
import { roboFish, roboTracker, toxTrac } from "./headerless.js";
import type { CellNumber, LayoutDetector, TrackLayout } from "./layout.js";
import { plainTable } from "./plain-table.js";
import type { RecordingOptions } from "../settings.js";
import { tableError, type TableSplit, type TrackTable } from "../table.js";

const DETECTORS: readonly LayoutDetector[] = [deepLabCut, bioTracker, roboTracker, toxTrac, roboFish, plainTable];
const STATED_RATE = /\b(?:fps|frame ?rate)["\s]*[:=]["\s]*(\d+(?:[.,]\d+)?)/i;
const WRITTEN_WITH = { point: ["0.5", "1,000.5"], comma: ["0,5", "1.000,5"] };

export interface DetectedLayout {
  readonly split: TableSplit;
  readonly layout: TrackLayout;
  readonly header: readonly (readonly string[])[];
  readonly firstLine: number;
  /** The frames per second that a line above the header gives. */
  readonly statedRate?: number;
}

/** Finds a table's separator, header and layout. The rows below a header are evidence too, so `findHeader` cannot. */
export function detectLayout(
  table: TrackTable,
  options: RecordingOptions,
  notIds: readonly number[] = [],
): DetectedLayout | undefined {
  const widest = widestSplit(table);
  for (const split of table.splits.filter((each) => each === widest || each.separator !== " ")) {
    const { head, separator = " " } = split;
    const rows = head.map(({ cells }) => cells);
    const [width, number] = [usualWidth(split), cellNumber(rows, options)];
    for (let top = 0; top < Math.min(rows.length, MAX_TITLE_LINES); top++) {
      if (rows[top].length < 2 || (options.xColumn && rows[top].length < width)) continue;
      const candidate = { rows: rows.slice(top), options, number, tracker: table.tracker, notIds };
      let layout: TrackLayout | undefined;
      try {
        for (const detect of options.xColumn ? [plainTable] : DETECTORS) layout ??= detect(candidate);
      } catch (error) {
        throw error instanceof RowError ? tableError(table, head[top].line, error.message) : error;
      }
      if (!layout) continue;
      if (layout.headerRows === 0) {
        // A broken first row is no title, and a table under a header of its own is no tracker's that writes none.
        while (top > 0 && rows[top - 1].filter(isNumberLike).length > 2 && !isComment(rows[top - 1])) top--;
        const isHeaded = top > 0 && filledWidth(rows[top - 1]) === filledWidth(rows[top]) && !isComment(rows[top - 1]);
        if (isHeaded && !options.xColumn) return undefined;
      }
      const titles = rows.slice(0, top).map((cells) => cells.join(separator));
      const stated = STATED_RATE.exec(titles.join("\n"))?.[1];
      return {
        split,
        layout,
        header: rows.slice(top, top + layout.headerRows),
        firstLine: layout.headerRows > 0 ? head[top + layout.headerRows - 1].line + 1 : head[top].line,
        statedRate: Number(stated?.replace(",", ".")) || undefined,
      };
    }
  }
  return undefined;
}

function cellNumber(rows: readonly string[][], { decimalMark = "auto" }: RecordingOptions): CellNumber {
  // As in any table with commas, 1,001 is a decimal only if other cells show that.
  const sample = decimalMark === "auto" ? rows.flat() : WRITTEN_WITH[decimalMark];
  const read = numberReader(sample, ",", "Or set --decimal-mark to point or comma.");
  return (cell, column) => (typeof cell === "string" ? read(cell, column) : Number.isFinite(cell) ? cell : NaN);
}

const usualWidth = ({ head }: TableSplit): number =>
  head.map(({ cells }) => filledWidth(cells)).sort((a, b) => a - b)[head.length >> 1] ?? 0;

const widestSplit = ({ splits }: TrackTable): TableSplit | undefined => splits.find((split) => usualWidth(split) > 1);

export function notUnderstood(table: TrackTable, { xColumn }: RecordingOptions): Error {
  const [first] = table.splits[0].head;
  const split = widestSplit(table);
  if (!first) return tableError(table, undefined, "the file is empty");
  if (!split) return tableError(table, first.line, "this is not a table: no comma, semicolon or tab divides its rows");
  const width = usualWidth(split);
  const { cells, line } = split.head.find((row) => row.cells.length >= width)!;
  const cause = xColumn
    ? `there is no column ${shown(xColumn)}. The columns are ${listed(cells)}.`
    : `no columns here are an x and a y: ${listed(cells)}.\n  Name or number them with --x-column and --y-column, and likewise --frame-column and --id-column.`;
  return tableError(table, line, cause);
}
