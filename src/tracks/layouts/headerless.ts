/** Trackers that write no header. Any table of numbers may have their width, so all the first rows must bear them out. */
import { isBlank, RowError } from "../../formats/csv/cells.js";
import { filledWidth, isComment, readId } from "../../formats/csv/header.js";
import { isNumberLike } from "../../formats/csv/numbers.js";
import { dayCounter } from "./time-column.js";
import { COLUMN_OPTIONS, frameIn, POSE_OPTIONS, refuseOptions } from "./layout.js";
import type { CellNumber, Detection, LayoutCandidate, TrackLayout, TrackRow } from "./layout.js";

type Cells = readonly string[];

/** The lab's trackers give each animal an id, x, y, degrees and radians. */
const FIELDS = 5;
const UNIX_SECONDS = /^\s*\d{9,}/;

const isWhole = (cell = ""): boolean => /^\s*\d+([.,]0+)?\s*$/.test(cell);
const loosely = (cell = ""): number => parseFloat(cell.replace(",", "."));

/** One broken or cut-off row is left for the reader to name. */
function allFit(rows: readonly Cells[], fits: (cells: Cells) => boolean): boolean {
  if (!isWhole(rows[0][0]) || !fits(rows[0])) return false;
  return rows.filter((cells) => !isComment(cells) && !fits(cells)).length <= Math.max(1, rows.length / 20);
}

function layoutOf(name: string, { options }: LayoutCandidate, read: (cells: Cells) => TrackRow): TrackLayout {
  refuseOptions(options, [...COLUMN_OPTIONS, ...POSE_OPTIONS], `${name}'s files`);
  const layout = { description: name, order: "frame", headerRows: 0, needsLastCell: true } as const;
  return { ...layout, doubtfulAngles: true, read: (cells) => read(cells.map(String)) };
}

function animalAt(cells: Cells, at: number, number: CellNumber): Detection {
  const [x, y, orientation] = [
    number(cells[at + 1], "x"),
    number(cells[at + 2], "y"),
    number(cells[at + 4], "radians"),
  ];
  return { animal: readId(cells[at]), x, y, orientation };
}

/** Frame, arena, track, x, y, and a label from 0 to 3. */
export function toxTrac(candidate: LayoutCandidate): TrackLayout | undefined {
  const { rows, number } = candidate;
  const fits = (cells: Cells): boolean =>
    filledWidth(cells) === 6 &&
    cells.slice(3, 5).every(isNumberLike) &&
    [0, 1, 2, 5].every((index) => isWhole(cells[index])) &&
    loosely(cells[5]) <= 3;
  if (!allFit(rows, fits) || rows.every((cells) => !loosely(cells[4]))) return undefined;
  const layout = layoutOf("ToxTrac", candidate, (cells) => {
    if (filledWidth(cells) !== 6) throw new RowError(`the row has ${filledWidth(cells)} cells, and not 6`);
    const [arena, label] = [readId(cells[1]), readId(cells[2])];
    const detection = { animal: `${arena}_${label}`, label, x: number(cells[3], "x"), y: number(cells[4], "y") };
    return { at: frameIn(cells[0], number), seconds: NaN, detections: [detection] };
  });
  return { ...layout, unit: "px", needsLastCell: false };
}

/** RoboFish of 2015: the frame, perhaps Unix seconds, and then each animal's fields. */
export function roboFish(candidate: LayoutCandidate): TrackLayout | undefined {
  const { rows, number } = candidate;
  if (!allFit(rows, (cells) => isWhole(cells[0]) && leadingCells(cells) !== undefined)) return undefined;
  const angles = rows.flatMap((cells) =>
    startsIn(cells).map((at) => [(loosely(cells[at + 3]) * Math.PI) / 180, loosely(cells[at + 4])]),
  );
  const known = angles.filter(([a, b]) => !Number.isNaN(a + b));
  const agreeing = known.filter(([a, b]) => Math.cos(a - b) > Math.cos(0.02) || Math.cos(a + b) > Math.cos(0.02));
  // Angles of 0 agree in any table, and so do 57 and 1.
  const isTelling =
    agreeing.some(([, radians]) => !Number.isInteger(radians)) ||
    UNIX_SECONDS.test(rows[0][1]) ||
    isBlank(rows[0].at(-1)!);
  if (known.length === 0 || agreeing.length < 0.9 * known.length || !isTelling) return undefined;
  return layoutOf("RoboFish", candidate, (cells) => {
    const lead = leadingCells(cells);
    if (!lead) {
      throw new RowError(
        `the row has ${filledWidth(cells)} cells, and not a frame, seconds and ${FIELDS} for each animal`,
      );
    }
    const detections = startsIn(cells).map((at) => animalAt(cells, at, number));
    const seconds = lead === 2 ? number(cells[1], "the time") : NaN;
    return { at: frameIn(cells[0], number), seconds, detections: detections.filter(({ animal }) => animal) };
  });
}

/** How many cells come before the first animal. A spreadsheet drops the last separator, and pads the shorter rows. */
function leadingCells(cells: Cells): number | undefined {
  const leads = UNIX_SECONDS.test(cells[1] ?? "") ? [2] : [1, 2];
  const widths = [isBlank(cells.at(-1)!) ? cells.length - 1 : cells.length, filledWidth(cells)];
  return widths.map((width) => leads.find((lead) => (width - lead) % FIELDS === 0)).find(Boolean);
}

function startsIn(cells: Cells): number[] {
  const lead = leadingCells(cells) ?? cells.length;
  return Array.from({ length: (cells.length - lead) / FIELDS }, (_, animal) => lead + animal * FIELDS);
}

/** The frame, a date, milliseconds, then R or F and the fields of the robot and each fish, then the robot's settings. */
export function roboTracker(candidate: LayoutCandidate): TrackLayout | undefined {
  const { rows, number } = candidate;
  const isKind = (cell = ""): boolean => /^\s*[RF]\s*$/i.test(cell);
  const fits = (cells: Cells): boolean => isWhole(cells[0]) && /\d/.test(cells[1]) && !isWhole(cells[1]);
  const hasAnimal = (cells: Cells): boolean => isKind(cells[3]) && cells.slice(5, 9).filter(isNumberLike).length === 4;
  if (!allFit(rows, fits) || !rows.some(hasAnimal)) return undefined;
  // The milliseconds count either from a start or within the date's second.
  const withinSecond = rows.every((cells) => !(loosely(cells[2]) >= 1000));
  const pastMidnight = dayCounter();
  const layout = layoutOf("RoboTracker", candidate, (cells) => {
    const detections: Detection[] = [];
    for (let at = 3; isKind(cells[at]); at += FIELDS + 1) {
      if (at + FIELDS >= cells.length) throw new RowError("the row ends in the middle of an animal");
      const found = animalAt(cells, at + 1, number);
      detections.push({ ...found, animal: cells[at].trim().toUpperCase() + found.animal });
    }
    const clock = withinSecond && /(\d+):(\d\d):(\d\d)/.exec(cells[1])?.slice(1);
    const second = clock ? pastMidnight(clock.reduce((sum, part) => 60 * sum + Number(part), 0)) : 0;
    return { at: frameIn(cells[0], number), seconds: second + number(cells[2], "the time") / 1000, detections };
  });
  return { ...layout, needsLastCell: false };
}
