import { RowError, shown } from "../../formats/csv/cells.js";
import type { HeaderColumn } from "../../formats/csv/header.js";
import type { ColumnRoles } from "./columns.js";
import type { Detection, LayoutCandidate } from "./layout.js";
import type { TableCell } from "../table.js";
import { median } from "../../system/median.js";

/** A step to another animal is at least this many of an animal's own. */
const FAR = 4;

const numberIn = (cell: TableCell = ""): number => parseFloat(`${cell}`.replace(",", "."));

/**
 * Refuses a table that has no known id and still holds several animals. Rows of animals in turn show among the first
 * rows. One animal after another shows later, so it returns a check for each row.
 */
export function oneAnimalCheck(
  columns: readonly HeaderColumn[],
  { frame, time, pairs: [{ x, y, z }] }: ColumnRoles,
  body: LayoutCandidate["rows"],
): ((cells: readonly TableCell[], detection: Detection) => void) | undefined {
  const others = columns.filter(({ index }) => ![frame, time, x, y, z].some((used) => used?.index === index));
  const steps = (groupOf: (cells: readonly string[]) => string): number[] => {
    const last = new Map<string, number[]>();
    return body.flatMap((cells) => {
      const [place, before] = [[numberIn(cells[x.index]), numberIn(cells[y.index])], last.get(groupOf(cells))];
      if (!Number.isFinite(place[0] + place[1])) return [];
      last.set(groupOf(cells), place);
      return before ? [Math.hypot(place[0] - before[0], place[1] - before[1])] : [];
    });
  };
  const all = steps(() => "");
  const usual = median(all);
  const id = others.find(({ index }) => {
    const own = steps((cells) => cells[index]);
    return own.length >= Math.max(2, all.length / 2) && FAR * median(own) < usual;
  });
  const refuse = (evidence: string): never => {
    throw new RowError(
      `the rows seem to be of several animals: ${evidence}.\n` +
        `  Name the animals' column with --id-column${frame || time ? "" : ", and the frames' with --frame-column"}.`,
    );
  };
  if (id) refuse(`the position jumps whenever ${shown(id.title)} changes`);
  if (frame || time) return undefined;

  // A column that only rises is a frame or a time under another name.
  let counters = others.map((column) => ({ column, first: NaN, last: NaN }));
  let [previous, path, count] = [undefined as Detection | undefined, 0, 0];
  return (cells, detection) => {
    const step = previous ? Math.hypot(detection.x - previous.x, detection.y - previous.y) : NaN;
    counters = counters.filter((counter) => {
      const value = numberIn(cells[counter.column.index]);
      if (!previous) counter.first = value;
      else if (!(value > counter.last)) {
        const restarts = count >= 20 ? value < counter.last : value === counter.first;
        if (count > 0 && restarts && step > (FAR * path) / count) refuse(`${shown(counter.column.title)} starts again`);
        return false;
      }
      counter.last = value;
      return true;
    });
    if (step >= 0) [path, count] = [path + step, count + 1];
    if (!previous || !Number.isNaN(detection.x + detection.y)) previous = detection;
  };
}
