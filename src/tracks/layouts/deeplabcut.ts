import { checkWidth } from "../../formats/csv/cells.js";
import { columnsOf, firstOf } from "../../formats/csv/header.js";
import { choosePart, type Pair } from "./coordinates.js";
import { COLUMN_OPTIONS, frameIn, refuseOptions, type LayoutCandidate, type TrackLayout } from "./layout.js";
import { poseReader } from "./plain-table.js";

/** DeepLabCut's own default for `pcutoff`. */
const LIKELY = 0.6;

/** Header rows for the scorer, the individuals if there are several, the body parts and the coordinates. */
export function deepLabCut({ rows, options, number }: LayoutCandidate): TrackLayout | undefined {
  const labels = rows.slice(0, 4).map(([label]) => label.trim().toLowerCase());
  const last = labels.indexOf("coords");
  if (!/^(scorer|individuals|bodyparts)$/.test(labels[0]) || labels[last - 1] !== "bodyparts") return undefined;
  const [parts, individuals] = [rows[last - 1], labels[last - 2] === "scorer" ? undefined : rows[last - 2]];
  const above = (row: readonly string[] | undefined, index: number): string | undefined =>
    row?.[index]?.trim().toLowerCase();
  const columns = columnsOf(rows[last]).map((each) => ({ ...each, title: `${each.key} of ${parts[each.index]}` }));
  const all = columns
    .filter(({ key, index }) => key === "x" && columns[index + 1]?.key === "y")
    .map((x): Pair => {
      const after = columns.slice(x.index + 2, x.index + 4);
      return {
        animal: above(individuals, x.index) ?? "1",
        part: above(parts, x.index) ?? "",
        x,
        y: columns[x.index + 1],
        z: firstOf(after, ["z"]),
        likelihood: firstOf(after, ["likelihood"]),
      };
    });
  // DeepLabCut files the landmarks of the arena under the individual "single".
  const pairs = choosePart(options.bodyPart ? all : all.filter(({ animal }) => animal !== "single"), options.bodyPart);
  if (pairs.length === 0) return undefined;
  refuseOptions(options, COLUMN_OPTIONS, "DeepLabCut's files");
  if (!pairs[0].likelihood) refuseOptions(options, ["minLikelihood"], "a file that has no likelihoods");
  const least = options.minLikelihood! >= 0 ? options.minLikelihood! : LIKELY;
  const readers = pairs.map((pair) => poseReader(pair, number, least, -1));

  return {
    description: `DeepLabCut, body part ${pairs[0].part}`,
    order: "frame",
    headerRows: last + 1,
    unit: pairs[0].z ? undefined : "px",
    needsLastCell: false,
    read(cells) {
      if (cells.length !== columns.length) checkWidth(cells.map(String), columns.length);
      return { at: frameIn(cells[0], number), seconds: NaN, detections: readers.map((read) => read(cells)) };
    },
  };
}
