import { RowError, shown } from "../../formats/csv/cells.js";
import { listed, type HeaderColumn } from "../../formats/csv/header.js";
import { groupBy } from "../../system/group-by.js";
import { isLengthUnit } from "../units.js";

/** The columns of one body part of one animal. */
export interface Pair {
  readonly animal: string;
  readonly part: string;
  readonly x: HeaderColumn;
  readonly y: HeaderColumn;
  readonly z?: HeaderColumn;
  readonly likelihood?: HeaderColumn;
  readonly angle?: HeaderColumn;
}

type Axes = Omit<Pair, "animal" | "part"> & { readonly words: string[] };

/** The names of an animal's centre, best first. The empty one is a plain `x`, which in TRex is the head. */
const CENTRES =
  `wcentroid body  pos position centroid center centre bodycenter bodycentre centerpoint centrepoint midbody
com coord location px`.split(/\s/);
const HEADS = ["nose", "snout", "head", "nosepoint"];
const TAILS = ["tailbase", "tail"];
const BODY_PART = /head|tail|nose|snout|neck|thorax|abdomen|spine|midline|(left|right)_?(ear|eye|fin)|^(ear|eye|fin)$/;
const SIDE = /^(left|right|base|tip|end|mid|top|upper|lower)$/;
const NOT_A_PLACE =
  /^(vel|velocity|speed|acc|acceleration|ori|orientation|dir|direction|heading|size|error|roi|regionofinterest)$/;

const simple = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const isNumbered = (word: string): boolean => /\d/.test(word);
const isPartWord = (word: string): boolean => BODY_PART.test(word) || SIDE.test(word) || CENTRES.includes(word);

/** Finds the columns whose names differ only in an x and a y. With `oneAnimal`, all are parts of one animal. */
export function findPairs(columns: readonly HeaderColumn[], oneAnimal: boolean): Pair[] {
  const found = withoutUnitWord(matchAxes(columns));
  const split = (isAnimal: (word: string, words: string[]) => boolean): Pair[] =>
    found.map(({ words, ...axes }) => ({
      ...axes,
      animal: words.filter((word) => isAnimal(word, words)).join("_") || "1",
      part: words.filter((word) => !isAnimal(word, words)).join("_"),
    }));
  const asParts = split(() => false);
  if (oneAnimal || found.length === 1) return asParts;
  if (found.every(({ words }) => /^\d*$/.test(words.join("")))) {
    // Tables such as x,y,x,y tell their animals apart only by place.
    const byPlace = new Set(found.map(({ x }) => x.title)).size < found.length;
    return asParts.map((pair, index) => ({ ...pair, animal: byPlace ? `${index + 1}` : pair.part || "0", part: "" }));
  }
  // A pair that names a part and no animal shows that there is only one.
  if (found.some(({ words }) => !words.some(isNumbered) && words.every(isPartWord))) return asParts;
  return split((word, words) => (words.some(isNumbered) ? isNumbered(word) : !isPartWord(word)));
}

function matchAxes(columns: readonly HeaderColumn[]): Axes[] {
  const unpaired = groupBy(columns, ({ name }) => name);
  return columns.flatMap((x) => {
    for (const { index } of x.name.matchAll(/x/g)) {
      const [before, after] = [x.name.slice(0, index), x.name.slice(index + 1)];
      const take = (...names: string[]): HeaderColumn | undefined =>
        names.map((name) => unpaired.get(before + name + after)?.shift()).find(Boolean);
      const y = take("y");
      if (!y) continue;
      const words = `${before} ${after}`.match(/[\p{L}\p{N}]+/gu) ?? [];
      if (/(^|[^a-z])[vad]$/.test(before) || words.some((word) => NOT_A_PLACE.test(word))) return [];
      const likelihood = take("likelihood", "score", "confidence", "probid");
      return [{ x, y, z: take("z"), likelihood, angle: take("orientation", "ori"), words }];
    }
    return [];
  });
}

/** In `x_m` the last word is a unit, unless `x_f` stands beside it. */
function withoutUnitWord(found: Axes[]): Axes[] {
  const unit = found[0]?.words.at(-1);
  if (!unit || !isLengthUnit(unit) || found.some(({ words }) => words.at(-1) !== unit)) return found;
  return found.map(({ x, words, ...rest }) => ({ ...rest, x: { ...x, unit }, words: words.slice(0, -1) }));
}

const firstPart = (pairs: readonly Pair[], names: readonly string[]): Pair | undefined =>
  names.map((name) => pairs.find(({ part }) => simple(part) === name)).find(Boolean);

/** An animal's position, and two of its parts that show where it points. */
export interface FollowedPart extends Pair {
  readonly axis?: readonly [back: Pair, front: Pair];
}

const noSuchPart = (wanted: string, parts: readonly string[]): RowError => {
  const named = [...new Set(parts)].filter(Boolean);
  return new RowError(
    `there is no body part ${shown(wanted)}. The file names ${named.length > 0 ? listed(named) : "none"}.`,
  );
};

/** Where each row is of one body part: tells the cells that name the wanted one, or else the centre, or else the first. */
export function partTest(parts: readonly string[], wanted: string | undefined): (cell: string) => boolean {
  const keys = parts.map(simple);
  const chosen = wanted ? simple(wanted) : (CENTRES.find((name) => keys.includes(name)) ?? keys[0]);
  if (wanted && !keys.includes(chosen)) throw noSuchPart(wanted, parts);
  return (cell) => simple(cell) === chosen;
}

/** One pair for each animal: the wanted body part's, or else the centre's, or else the first. */
export function choosePart(pairs: readonly Pair[], wanted: string | undefined): FollowedPart[] {
  const isTrexHead = wanted?.toLowerCase() === "head" && firstPart(pairs, ["wcentroid"]);
  const names = wanted ? [simple(wanted), ...(isTrexHead ? [""] : [])] : CENTRES;
  const all = pairs.map(({ part }) => part);
  if (wanted && !firstPart(pairs, names)) throw noSuchPart(wanted, all);
  return [...groupBy(pairs, ({ animal }) => animal).values()].flatMap((parts) => {
    const chosen = firstPart(parts, names) ?? (wanted ? undefined : parts[0]);
    const [back, front] = [firstPart(parts, [...CENTRES, ...TAILS]), firstPart(parts, HEADS)];
    return chosen ? [{ ...chosen, axis: back && front && [back, front] }] : [];
  });
}
