import { firstFew } from "../../diagnostics/print.js";
import { checkWidth, isBlank, RowError } from "../../formats/csv/cells.js";
import { columnsOf, firstOf, isNo, isYes, namedColumns, type HeaderColumn } from "../../formats/csv/header.js";
import { isNoValue, isNumberLike } from "../../formats/csv/numbers.js";
import { timeReader } from "./time-column.js";
import { rolesOf, titlesOf, type ColumnRoles } from "./columns.js";
import { findPairs, partTest, type FollowedPart, type Pair } from "./coordinates.js";
import { frameIn, idIn, refuseOptions } from "./layout.js";
import type { CellNumber, Detection, LayoutCandidate, TrackLayout } from "./layout.js";
import type { TableCell } from "../table.js";
import { oneAnimalCheck } from "./one-animal-check.js";

/** TrackMate has two more rows of names, and one of units. */
const MAX_ROWS_BELOW_HEADER = 3;

type Cells = readonly TableCell[];

/** A table with one header row, or none: long (`frame,id,x,y`), wide (`x1,y1,x2,y2`) or of one animal. */
export function plainTable(candidate: LayoutCandidate): TrackLayout | undefined {
  const { rows, options, number } = candidate;
  const [first] = rows;
  const hasHeader = 2 * first.filter(isNumberLike).length < first.filter((cell) => !isBlank(cell)).length;
  const titled = columnsOf(hasHeader ? first : first.map((_, index) => `column ${index + 1}`));
  const x = options.xColumn ? namedColumns(titled, options.xColumn)?.[0] : findPairs(titled, true)[0]?.x;
  if (!x) return undefined;
  const headerRows = hasHeader ? 1 + rowsBelowHeader(rows, x) : 0;
  const columns = headerRows > 1 ? withUnits(titled, rows[headerRows - 1]) : titled;

  const roles = rolesOf(columns, candidate);
  const { tracker, frame, time, ids, part, pairs } = roles;
  const parts = part ? rows.slice(headerRows).map((cells) => cells[part.index] ?? "") : [];
  const isPart = part && partTest(parts, options.bodyPart);
  const isFollowed = (cells: Cells): boolean => !isPart || isPart(`${cells[part.index]}`);
  const body = rows.slice(headerRows).filter(isFollowed);
  if (ids.length > 0 && !frame && !time) {
    throw new RowError(
      `no column is a frame or a time. Name one with --frame-column or --time-column: ${titlesOf(columns)}.`,
    );
  }
  if (!options.xColumn && columns.filter(({ key }) => key === "likelihood").length > 1) {
    throw new RowError('this looks like DeepLabCut, but the first column does not say "bodyparts" and "coords"');
  }
  if (!pairs[0].likelihood) refuseOptions(options, ["minLikelihood"], "a file that has no likelihoods or scores");
  const odd = pairs.flatMap(({ x, y }) => [x, y]).find(({ unit }) => unit && unit !== (pairs[0].x.unit ?? unit));
  if (odd) throw new RowError(`${titlesOf([pairs[0].x, odd])} are in different units`);

  const readDetections = detectionReader(columns, roles, body, candidate);
  const readTime = time && timeReader(time, number, frame === undefined);
  const check = ids.length + pairs.length === 1 && !options.idColumn && oneAnimalCheck(columns, roles, body);
  const used = [frame ?? time, ...ids, ...pairs.flatMap(({ x, y, z }) => [x, y, z])].filter((each) => !!each);
  const titles = used.map(({ title }) => title);
  const name = candidate.tracker ?? tracker?.name;
  return {
    description: `${name ? `${name}, ` : ""}columns ${firstFew(titles, 6)}`,
    order: frame ? "frame" : time ? "time" : "row",
    headerRows,
    unit: pairs[0].x.unit ?? tracker?.unit,
    needsLastCell: used.some(({ index }) => index === columns.length - 1),
    guessedId: options.idColumn || tracker?.id || tracker?.speed ? undefined : ids[0]?.index,
    doubtfulAngles: !tracker?.angle && pairs[0].angle !== undefined,
    read(cells, index) {
      // A header may end in a separator that its rows lack, or in a column that has no name.
      if (cells.length !== columns.length) checkWidth(cells.map(String), columns.length, first.length);
      const detections = isFollowed(cells) ? readDetections(cells) : [];
      if (check && detections[0]) check(cells, detections[0]);
      const seconds = readTime ? readTime(cells[time.index], detections[0]?.animal) : NaN;
      return { at: frame ? frameIn(cells[frame.index], number) : time ? seconds : index, seconds, detections };
    },
  };
}

/** Rows of units or longer names have no number, and a word where the x or the first cell is. */
function rowsBelowHeader(rows: LayoutCandidate["rows"], x: HeaderColumn): number {
  const isWords = (cells: readonly string[] = []): boolean =>
    cells.length > x.index &&
    !cells.some((cell) => /^\s*[-+.]?\d+([.,:-]\d+)*\s*$|^\s*\d{4}-/.test(cell)) &&
    (!isNoValue(cells[x.index]) || (isBlank(cells[x.index]) && cells.some((cell) => /^\W*[a-zµ]+\W*$/.test(cell))));
  let count = 0;
  while (count < MAX_ROWS_BELOW_HEADER && isWords(rows[count + 1])) count++;
  return count;
}

function withUnits(columns: readonly HeaderColumn[], cells: readonly string[]): HeaderColumn[] {
  return columns.map((column) => {
    const unit = cells[column.index]
      ?.replace(/[()[\]]/g, "")
      .trim()
      .toLowerCase();
    const isName = !unit || isNoValue(unit) || column.name.endsWith(unit === "m" || unit === "s" ? ` ${unit}` : unit);
    return column.unit || isName ? column : { ...column, unit };
  });
}

/** Reads an animal's position, and its orientation from its body parts. `gap` is a value that stands for none. */
export function poseReader(
  { animal, axis, ...pair }: FollowedPart,
  number: CellNumber,
  minLikelihood: number,
  gap = NaN,
): (cells: Cells, id?: string, label?: string) => Detection {
  const value = (cells: Cells, { index, title }: HeaderColumn): number => number(cells[index], title);
  const isUnlikely = (cells: Cells, { likelihood }: Pick<Pair, "likelihood">): boolean =>
    minLikelihood > 0 && likelihood !== undefined && value(cells, likelihood) < minLikelihood;
  const orientationIn = (cells: Cells, parts: readonly Pair[]): number => {
    const [[x0, y0], [x1, y1]] = parts.map((part) => {
      const [x, y] = [value(cells, part.x), value(cells, part.y)];
      return isUnlikely(cells, part) || (x === gap && y === gap) ? [NaN, NaN] : [x, y];
    });
    return x0 === x1 && y0 === y1 ? NaN : Math.atan2(y1 - y0, x1 - x0);
  };
  const unlikely = `with a likelihood under ${minLikelihood} (see --min-likelihood)`;
  return (cells, id = animal, label = undefined) => {
    const x = value(cells, pair.x);
    const y = value(cells, pair.y);
    return {
      animal: id,
      label,
      x: x === gap && y === gap ? NaN : x,
      y,
      z: pair.z && value(cells, pair.z),
      orientation: axis && orientationIn(cells, axis),
      speed: undefined,
      leftOut: isUnlikely(cells, pair) ? unlikely : undefined,
    };
  };
}

function detectionReader(
  columns: readonly HeaderColumn[],
  { tracker, ids, arena, pairs }: ColumnRoles,
  body: LayoutCandidate["rows"],
  { number, options }: LayoutCandidate,
): (cells: Cells) => Detection[] {
  const only = (...keys: string[]): HeaderColumn | undefined => (pairs.length > 1 ? undefined : firstOf(columns, keys));
  const [lost, valid, speed] = [only("missing", "ignore"), only("valid"), tracker?.speed && only(tracker.speed)];
  const readers = pairs.map((pair) => {
    const angle = (tracker?.angle && only(tracker.angle[0])) ?? pair.angle;
    const isDegrees =
      angle && (/^(deg|°)/.test(angle.unit ?? "") || body.some((row) => Math.abs(parseFloat(row[angle.index])) > 7));
    const factor = tracker?.angle?.[1] ?? (isDegrees ? Math.PI / 180 : 1);
    const read = poseReader(angle ? { ...pair, axis: undefined } : pair, number, options.minLikelihood ?? 0);
    return { read, angle, factor };
  });
  const idOf = (cells: Cells): string =>
    ids.length === 1 ? idIn(cells[ids[0].index]) : ids.map(({ index }) => idIn(cells[index])).join("_");
  const hasNoTracks = tracker?.untracked && !body.some((cells) => idOf(cells) !== "");

  return (cells) => {
    const own = ids.length > 0 ? idOf(cells) || (hasNoTracks ? "untracked" : "") : undefined;
    const id = arena && own ? `${idIn(cells[arena.index])}_${own}` : own;
    const detections = readers.map(({ read, angle, factor }) => {
      const detection = read(cells, id, arena && own);
      if (angle) detection.orientation = factor * number(cells[angle.index], angle.title);
      if (speed) detection.speed = number(cells[speed.index], speed.title);
      return detection;
    });
    const [first] = detections;
    if ((lost && isYes(`${cells[lost.index]}`)) || (valid && isNo(`${cells[valid.index]}`)))
      return [{ ...first, x: NaN }];
    if (id !== "" || Number.isNaN(first.x + first.y)) return detections;
    if (tracker?.untracked) return [{ ...first, leftOut: "of no track" }];
    throw new RowError(`the row has a position, and nothing in ${ids[0].title} to say whose it is`);
  };
}
