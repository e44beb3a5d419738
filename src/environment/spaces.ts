/** Lists of numbers, each between its two bounds. A bound may be infinite. */
export interface Box {
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** The whole numbers from 0 to `n` - 1. */
export interface Discrete {
  readonly n: number;
}

/** The values that an observation or an action can take. */
export type Space = Box | Discrete;

/** What a space holds: a `Box` lists, and a `Discrete` whole numbers. */
export type Sample = readonly number[] | number;

export function isSpace(value: unknown): value is Space {
  const { n, low, high } = (value ?? {}) as Partial<Box & Discrete>;
  if (n !== undefined) return Number.isSafeInteger(n) && n > 0;
  return (
    Array.isArray(low) && Array.isArray(high) && low.length === high.length && low.every((least, i) => least <= high[i])
  );
}

/** A copy of `value` in the space's shape, or nothing if it has another. A box's bounds are not looked at. */
export function shaped(space: Space, value: unknown): Sample | undefined {
  if ("n" in space)
    return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < space.n ? value : undefined;
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return undefined;
  const numbers = Array.from(value as ArrayLike<number>);
  return numbers.length === space.low.length && numbers.every(Number.isFinite) ? numbers : undefined;
}

export function clipped(space: Space, sample: Sample): Sample {
  if ("n" in space) return sample;
  return (sample as readonly number[]).map((value, i) => Math.max(space.low[i], Math.min(space.high[i], value)));
}

export function describeSpace(space: Space): string {
  return "n" in space ? `a whole number from 0 to ${space.n - 1}` : `a list of ${space.low.length} finite numbers`;
}
