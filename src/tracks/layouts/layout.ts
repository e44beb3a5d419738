import { RowError, shown } from "../../formats/csv/cells.js";
import { readId } from "../../formats/csv/header.js";
import type { TrackColumn } from "../recording.js";
import { flagOf, type RecordingOptions } from "../settings.js";
import type { TableCell } from "../table.js";

/** One animal in one row. `x` or `y` is NaN where it is lost. */
export interface Detection extends Partial<Record<TrackColumn, number>> {
  readonly animal: string;
  readonly x: number;
  readonly y: number;
  /** A shorter name than `animal`, which is used if it tells all of them apart. */
  readonly label?: string;
  readonly unit?: string;
  /** Why a position that the file has does not count. */
  readonly leftOut?: string;
}

/** One row of a tracker's file. */
export interface TrackRow {
  /** The frame or, if the layout is ordered by time, the seconds. */
  readonly at: number;
  /** NaN if the row does not say. */
  readonly seconds: number;
  readonly detections: readonly Detection[];
}

/** How to read the rows of one table, once and in order. */
export interface TrackLayout {
  /** For the user: the tracker, or the columns that are read. */
  readonly description: string;
  /** `row` means that each row is the next frame. */
  readonly order: "frame" | "time" | "row";
  readonly headerRows: number;
  readonly unit?: string;
  /** Whether a cut in the last cell of a row would change a position or its frame. */
  readonly needsLastCell: boolean;
  /** The index of a column that is taken for the id by its name alone. */
  readonly guessedId?: number;
  /** The way in which its angles turn is not known. */
  readonly doubtfulAngles?: boolean;
  read(cells: readonly TableCell[], index: number): TrackRow;
}

/** Reads a cell as a finite number, or as NaN where it has no value. `column` is for the message. */
export type CellNumber = (cell: TableCell, column: string) => number;

/** A guess at where a table starts. */
export interface LayoutCandidate {
  /** The first filled rows from there on. */
  readonly rows: readonly (readonly string[])[];
  readonly options: RecordingOptions;
  readonly number: CellNumber;
  /** The name of the tracker, where the kind of file tells it. */
  readonly tracker?: string;
  /** Columns that have turned out not to name animals. */
  readonly notIds: readonly number[];
}

/** Returns nothing if the table is not of its kind, and throws a `RowError` if it is but cannot be read. */
export type LayoutDetector = (candidate: LayoutCandidate) => TrackLayout | undefined;

export const idIn = (cell: TableCell): string => readId(String(cell));

export function frameIn(cell: TableCell, number: CellNumber): number {
  const frame = number(cell, "the frame");
  if (!Number.isSafeInteger(frame)) throw new RowError(`the frame is ${shown(`${cell}`)}, which is not a whole number`);
  return frame;
}

export const COLUMN_OPTIONS = ["frameColumn", "timeColumn", "idColumn"] as const;
export const POSE_OPTIONS = ["bodyPart", "minLikelihood"] as const;

/** No option is passed over in silence. */
export function refuseOptions(options: RecordingOptions, names: readonly (keyof RecordingOptions)[], to: string): void {
  const given = names.find((name) => (name === "minLikelihood" ? options[name]! > 0 : options[name]));
  if (given) throw new RowError(`--${flagOf(given)} does not apply to ${to}. Leave it out.`);
}
