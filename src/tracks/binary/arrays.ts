import { UnreadableFile } from "../../formats/source.js";
import { shortPath } from "../../system/short-path.js";
import { cellTable, type TableCell, type TableFacts, type TrackTable } from "../table.js";

/** An array of numbers with any number of axes. */
export interface StoredArray {
  readonly shape: readonly number[];
  /** The values from one index up to another along an axis, in row-major order. */
  slice(from: number, to: number, axis?: number): ArrayLike<number>;
}

export const wholeOf = (array?: StoredArray): ArrayLike<number> | undefined => array?.slice(0, array.shape[0]);

const VALUES_PER_BLOCK = 1 << 17;

export const unreadable = (path: string, cause: string): Error => new UnreadableFile(shortPath(path), cause);

/** Divides frames into blocks, so that little of a file is in memory at once. The first is only enough for a look. */
export function* blocksOf(frames: number, valuesPerFrame: number): Generator<[from: number, to: number]> {
  const size = Math.ceil(VALUES_PER_BLOCK / Math.max(1, valuesPerFrame));
  for (let from = 0, to = Math.min(size, 256); from < frames; from = to, to += size) yield [from, Math.min(frames, to)];
}

/** idtracker.ai's array of frames × animals × coordinates, as a wide table. */
export function trajectoriesTable(path: string, array: StoredArray, facts: TableFacts): TrackTable {
  const { shape } = array;
  const [frames, animals, axes] = shape.length === 2 ? [shape[0], 1, shape[1]] : shape;
  if (shape.length > 3 || (axes !== 2 && axes !== 3))
    throw unreadable(path, `its array is ${shape.join(" × ") || "one number"}, and not frames × animals × 2 or 3`);
  if (frames === 0 || animals > 1e6) throw unreadable(path, "its array has no frames, or over a million animals");
  const width = animals * axes;
  function* rows(): Generator<TableCell[]> {
    yield Array.from({ length: width }, (_, index) => `${"xyz"[index % axes]}${Math.floor(index / axes) + 1}`);
    for (const [from, to] of blocksOf(frames, width)) {
      const values = array.slice(from, to);
      for (let start = 0; start < values.length; start += width) {
        const row = new Array<number>(width);
        for (let i = 0; i < width; i++) row[i] = values[start + i];
        yield row;
      }
    }
  }
  return cellTable(path, rows, facts);
}
