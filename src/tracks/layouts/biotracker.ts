import { checkWidth } from "../../formats/csv/cells.js";
import { columnsOf, filledWidth, firstOf, isNo, readId } from "../../formats/csv/header.js";
import { COLUMN_OPTIONS, frameIn, POSE_OPTIONS, refuseOptions } from "./layout.js";
import type { Detection, LayoutCandidate, TrackLayout } from "./layout.js";

/** The columns from `objectName` on repeat for each animal. They move left when one is lost, so its id tells whose they are. */
export function bioTracker({ rows: [header], options, number }: LayoutCandidate): TrackLayout | undefined {
  const columns = columnsOf(header);
  const [frame, milliseconds] = [firstOf(columns, ["frame"]), firstOf(columns, ["millisecsbyfps"])];
  const starts = columns.filter(({ key }) => key === "objectname").map(({ index }) => index);
  const [start, second = columns.length] = starts;
  if (!frame || start === undefined) return undefined;
  const group = columns.slice(start, second);
  const [x, y, id, valid, unit, xpx, rad] = ["x", "y", "id", "valid", "coordinateunit", "xpx", "rad"].map(
    (key) => firstOf(group, [key])?.index,
  );
  const named = starts.length;
  if (x === undefined || y === undefined || columns.length <= starts[named - 1] + Math.max(x, y) - start)
    return undefined;
  refuseOptions(options, [...COLUMN_OPTIONS, ...POSE_OPTIONS], "BioTracker's files");

  return {
    description: "BioTracker",
    order: "frame",
    headerRows: 1,
    needsLastCell: false,
    doubtfulAngles: true,
    read(row) {
      const cells = row.map(String);
      // Animals that were added during the recording have no columns in the header.
      const added = Math.ceil(Math.max(0, filledWidth(cells) - columns.length) / group.length);
      checkWidth(cells, columns.length + added * group.length);
      const detections = Array.from({ length: named + added }, (_, slot): Detection => {
        const cell = (index?: number): string => cells[(index ?? NaN) + slot * group.length] ?? "";
        // The tracker marks some lost animals as valid, and puts them at the pixel 0 or -1.
        const lost = isNo(cell(valid)) || [0, -1].includes(number(cell(xpx), "xpx"));
        return {
          animal: readId(cell(id)) || `slot${slot + 1}`,
          x: lost ? NaN : number(cell(x), "x"),
          y: number(cell(y), "y"),
          orientation: number(cell(rad), "rad"),
          unit: cell(unit).trim().toLowerCase(),
        };
      });
      const seconds = milliseconds ? number(cells[milliseconds.index], milliseconds.title) / 1000 : NaN;
      return { at: frameIn(cells[frame.index], number), seconds, detections };
    },
  };
}
