import { Crowd } from "./crowd.js";
import { distance, type Point } from "./vector.js";

interface Placed {
  readonly position: Point;
}

/** Indexing a list takes about as long as this many scans of it. */
const SCANS_BEFORE_INDEXING = 8;
const LEAST_TO_INDEX = 32;
/** The index compares squares, which round differently from distances. */
const MARGIN = 1 + 1e-9;

/** The positions of a list's items side by side, with a number that changes when they do. */
export interface PositionColumn {
  readonly values: ArrayLike<number>;
  readonly dimensions: 2 | 3;
  readonly version: number;
}

let columnOf: (items: readonly unknown[]) => PositionColumn | undefined = () => undefined;
const indexed = new WeakMap<object, { version?: number; scans: number; crowd?: Crowd }>();

/** Lets `nearest` index lists that never change, though their items' positions do. */
export function findPositionsWith(find: typeof columnOf): void {
  columnOf = find;
}

/** The item whose `position` is nearest to `point`. Of equals, the first. */
export function nearest<T extends { readonly position: Point }>(items: Iterable<T>, point: Point): T | undefined {
  let best: T | undefined;
  let least = Infinity;
  for (const item of nearestCandidates(items, point)) {
    const apart = distance(item.position, point);
    if (!(apart < least)) continue;
    best = item;
    least = apart;
  }
  return best;
}

/** The items within `range` of `point` and perhaps others, in their order. */
export function candidatesWithin<T>(items: readonly T[], point: Point, range: number): readonly T[] {
  const crowd = range < Infinity && crowdOf(items);
  return crowd ? Array.from(crowd.near(point, range * MARGIN), ({ index }) => items[index]) : items;
}

function nearestCandidates<T>(items: Iterable<T>, point: Point): Iterable<T> {
  if (!Array.isArray(items)) return items;
  // A crowd in the plane would leave out the point's height.
  const crowd = point.z && columnOf(items)?.dimensions === 2 ? undefined : crowdOf(items);
  if (!crowd) return items;
  let found = crowd.near(point, Infinity).nearest(2);
  const tie = found[0]?.distance * MARGIN;
  if (found[1]?.distance <= tie) found = crowd.near(point, tie).nearest(Infinity);
  return found.sort((a, b) => a.index - b.index).map(({ index }) => items[index] as T);
}

/** The positions of a frozen list or a column, once it has been searched often enough. */
function crowdOf(items: readonly unknown[]): Crowd | undefined {
  if (items.length < LEAST_TO_INDEX) return undefined;
  const column = columnOf(items);
  let entry = indexed.get(items);
  if (!entry || entry.version !== column?.version) indexed.set(items, (entry = { version: column?.version, scans: 0 }));
  if (entry.scans++ !== SCANS_BEFORE_INDEXING) return entry.crowd;
  if (column) (entry.crowd = new Crowd()).update(column.values, undefined, column.dimensions);
  if (column || !isFrozen(items as Placed[])) return entry.crowd;
  const coordinates = new Float64Array(3 * items.length);
  (items as Partial<Placed>[]).forEach(({ position }, index) =>
    coordinates.set([position?.x ?? NaN, position?.y ?? NaN, position?.z ?? 0], 3 * index),
  );
  (entry.crowd = new Crowd()).update(coordinates, undefined, 3);
  return entry.crowd;
}

/** A world's lists are. A frozen object's getter can still give new values. */
function isFrozen(items: readonly Placed[]): boolean {
  const isFixed = (value: unknown, key: string): boolean =>
    Object.isFrozen(value) &&
    (!(key in Object(value)) || "value" in (Object.getOwnPropertyDescriptor(value, key) ?? {}));
  return Object.isFrozen(items) && items.every((item) => isFixed(item, "position") && isFixed(item.position, "x"));
}
