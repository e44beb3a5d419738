import { checkWidth, isBlank, RowError } from "../table/cells.js";
import { isNumberLike } from "../table/numbers.js";
import { choosePart, type Pair } from "./coordinates.js";
import { columnsOf, filledWidth, firstOf, isNo, readFrame, readId } from "./header.js";
import type { Candidate, Layout, Spot } from "./layout.js";

/** Header rows for the scorer, the individuals if there are several, the body parts and the coordinates. */
export function deepLabCut({ rows, mapping, number }: Candidate): Layout | undefined {
  const labels = rows.slice(0, 4).map(([label]) => label.trim().toLowerCase());
  const last = labels.indexOf("coords");
  if (!/^(scorer|individuals|bodyparts)$/.test(labels[0]) || labels[last - 1] !== "bodyparts") return undefined;
  const columns = columnsOf(rows[last]);
  const [parts, individuals] = [rows[last - 1], labels[last - 2] === "scorer" ? undefined : rows[last - 2]];
  const above = (row: readonly string[] | undefined, index: number): string | undefined =>
    row?.[index]?.trim().toLowerCase();
  const all = columns
    .filter(({ key, index }) => key === "x" && columns[index + 1]?.key === "y")
    .map((x): Pair => ({
      animal: above(individuals, x.index) ?? "1",
      part: above(parts, x.index) ?? "",
      x,
      y: columns[x.index + 1],
    }));
  // DeepLabCut files the landmarks of the arena under the individual "single".
  const pairs = choosePart(
    mapping.bodyPart ? all : all.filter(({ animal }) => animal !== "single"),
    mapping.bodyPart,
    [],
  );
  if (pairs.length === 0) return undefined;
  const { minLikelihood = 0 } = mapping;

  return {
    description: `DeepLabCut, body part ${pairs[0].part}`,
    order: "frame",
    headerRows: last + 1,
    unit: "px",
    needsLastCell: false,
    read(cells) {
      checkWidth(cells, columns.length);
      const spots = pairs.map(({ animal, part, x, y }) => {
        const rated = minLikelihood > 0 && columns[y.index + 1]?.key === "likelihood";
        const unlikely = rated && !(number(cells[y.index + 1], `the likelihood of ${part}`) >= minLikelihood);
        return {
          animal,
          x: unlikely ? NaN : number(cells[x.index], `x of ${part}`),
          y: number(cells[y.index], `y of ${part}`),
        };
      });
      return { at: readFrame(cells[0], number), seconds: NaN, spots };
    },
  };
}

/** The columns from `objectName` on repeat for each animal. */
export function bioTracker({ rows: [header], number }: Candidate): Layout | undefined {
  const columns = columnsOf(header);
  const [frame, milliseconds] = [firstOf(columns, ["frame"]), firstOf(columns, ["millisecsbyfps"])];
  const [start, second = columns.length] = columns.filter(({ key }) => key === "objectname").map(({ index }) => index);
  if (!frame || start === undefined) return undefined;
  const group = columns.slice(start, second);
  const [x, y, id, valid, unit, xpx] = ["x", "y", "id", "valid", "coordinateunit", "xpx"].map(
    (key) => firstOf(group, [key])?.index,
  );
  if (x === undefined || y === undefined) return undefined;

  return {
    description: "BioTracker",
    order: "frame",
    headerRows: 1,
    needsLastCell: false,
    read(cells) {
      // Animals that were added during the recording have no columns in the header.
      const count = Math.ceil((Math.max(filledWidth(cells), columns.length) - start) / group.length);
      checkWidth(cells, start + count * group.length);
      const spots = Array.from({ length: count }, (_, slot): Spot => {
        const cell = (index?: number): string => (index === undefined ? "" : cells[index + slot * group.length]);
        // The tracker marks some lost animals as valid, and puts them at the pixel 0 or -1.
        const lost = isNo(cell(valid)) || [0, -1].includes(number(cell(xpx), "xpx"));
        const place = { x: lost ? NaN : number(cell(x), "x"), y: number(cell(y), "y") };
        return { animal: `${slot + 1}`, ...place, label: readId(cell(id)), unit: cell(unit).trim().toLowerCase() };
      });
      const seconds = milliseconds ? number(cells[milliseconds.index], milliseconds.title) / 1000 : NaN;
      return { at: readFrame(cells[frame.index], number), seconds, spots };
    },
  };
}

const ROBOFISH_FIELDS = 5;
const ROWS_TO_RECOGNISE = 20;

/** No header. A row is the frame, perhaps Unix seconds, and then id, x, y, degrees and radians of each animal. */
export function roboFish({ rows, number }: Candidate): Layout | undefined {
  const read: Layout["read"] = (cells) => {
    const closed = isBlank(cells.at(-1)!) ? cells.length - 1 : cells.length;
    const leadOf = (width: number): number | undefined => [1, 2].find((each) => (width - each) % ROBOFISH_FIELDS === 0);
    // A spreadsheet pads the shorter rows with empty cells.
    const lead = leadOf(filledWidth(cells)) ?? leadOf(closed);
    if (!lead)
      throw new RowError(`the row has ${closed} cells, which are not a frame, the seconds and 5 for each animal`);
    const spots: Spot[] = [];
    for (let at = lead; at + ROBOFISH_FIELDS <= cells.length; at += ROBOFISH_FIELDS) {
      const animal = readId(cells[at]);
      if (animal) spots.push({ animal, x: number(cells[at + 1], "x"), y: number(cells[at + 2], "y") });
    }
    return { at: readFrame(cells[0], number), seconds: lead === 2 ? number(cells[1], "the time") : NaN, spots };
  };

  const isNumeric = (cells: readonly string[]): boolean => cells.every((cell) => isNumberLike(cell) || isBlank(cell));
  // Any table of numbers can have the right width, so the sign is that the row's end is closed or its angles agree.
  const fits = (cells: readonly string[]): boolean => {
    const width = filledWidth(cells);
    if (width <= ROBOFISH_FIELDS || ![1, 2].includes(width % ROBOFISH_FIELDS) || !isNumeric(cells)) return false;
    const [degrees, radians] = cells.slice(width - 2, width).map((cell) => Number(cell.replace(",", ".")));
    return width < cells.length || (degrees !== 0 && Math.abs((degrees * Math.PI) / 180 - radians) < 0.02);
  };
  if (!/^\s*\d+\s*$/.test(rows[0][0]) || !isNumeric(rows[0]) || !rows.slice(0, ROWS_TO_RECOGNISE).some(fits))
    return undefined;
  return { description: "RoboFish", order: "frame", headerRows: 0, needsLastCell: false, read };
}
