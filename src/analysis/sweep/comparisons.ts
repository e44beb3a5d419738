import { UserError } from "../../diagnostics/diagnostic.js";
import { groupBy } from "../../system/group-by.js";
import { Moments } from "../../system/moments.js";
import { adjust } from "../stats/correction.js";
import { meanOf, sortedValues } from "../stats/describe.js";
import { mannWhitney, pairedT, welch, type SampleTest } from "../stats/two-samples.js";
import { MAX_LEVELS, type Design } from "./design.js";
import { areSame, groupingsOf, type Grouping } from "./groups.js";
import { valuesOf, type Run, type RunMeasure } from "./runs.js";

/** Up to this many groups, every pair is compared. More are each compared with the first. */
const ALL_PAIRS = 6;
/** Combinations of several factors are compared without --by or a baseline of each only up to this many. */
const FEW_COMBINATIONS = 6;

export const EFFECT_NAMES = { welch: "Hedges' g", paired: "Cohen's dz", "mann-whitney": "rank-biserial r" } as const;

/** One test of `group` against `versus`. */
export interface Comparison extends SampleTest {
  readonly measure: string;
  readonly by: string;
  readonly group: string;
  readonly versus: string;
  readonly test: keyof typeof EFFECT_NAMES;
  /** The values in both groups, or the pairs. */
  readonly n: number;
  adjustedP: number;
  readonly effectName: string;
  /** The parameters whose values each group takes together, with commas between them. */
  readonly pooledOver: string;
}

/** The indices of the groups to compare, each with its reference. Their number grows only with that of the groups. */
export function pairsOf({ chosenPairs, options }: Design, grouping: Grouping): [number, number][] {
  if (chosenPairs.length > 0) return chosenIn(grouping, chosenPairs);
  const { factors, groups } = grouping;
  const isAsked = options.by?.length || factors.every(({ baseline }) => baseline !== undefined);
  const most = factors.length > 1 && !isAsked ? FEW_COMBINATIONS : MAX_LEVELS;
  if (factors.some(({ binned }) => binned) || groups.length > most) return [];
  const indices = [...groups.keys()];
  const hasBaseline = factors.some(({ baseline }) => baseline !== undefined);
  if (groups.length <= ALL_PAIRS && !hasBaseline)
    return indices.flatMap((versus) => indices.slice(versus + 1).map((group): [number, number] => [group, versus]));
  const found = groups.findIndex(({ levels }) =>
    factors.every(({ baseline }, at) => (baseline ?? levels[at]) === levels[at]),
  );
  const reference = Math.max(0, found);
  return indices.filter((group) => group !== reference).map((group) => [group, reference]);
}

function chosenIn({ factors, groups }: Grouping, chosen: Design["chosenPairs"]): [number, number][] {
  const pairs = chosen
    .filter((each) => areSame(each.factors, factors))
    .flatMap(({ group, versus, text }) => {
      const indexOf = (levels: readonly number[]): number => {
        const index = groups.findIndex((each) => areSame(each.levels, levels));
        if (index >= 0) return index;
        const setting = factors.map(({ name, levels: names }, at) => `${name} = ${names[levels[at]]}`).join(" and ");
        throw new UserError(`--compare ${text}: no run has ${setting}.`, 2);
      };
      const reference = indexOf(versus);
      const others = group ? [indexOf(group)] : [...groups.keys()].filter((each) => each !== reference);
      return others.map((each): [number, number] => [each, reference]);
    });
  return [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
}

/** All of a measure's tests of one kind are one family, for the correction. */
export function compare(design: Design, measure: RunMeasure): Comparison[] {
  const rows = groupingsOf(design).flatMap((grouping) => compareGroups(design, grouping, measure));
  for (const family of groupBy(rows, ({ test }) => test).values()) {
    const ps = family.map(({ p }) => p);
    adjust(ps, design.options.correction).forEach((p, index) => (family[index].adjustedP = p));
  }
  return rows;
}

function compareGroups(design: Design, grouping: Grouping, measure: RunMeasure): Comparison[] {
  const { confidence } = design.options;
  const pairs = pairsOf(design, grouping);
  if (pairs.length === 0) return [];
  const samples = grouping.groups.map(({ label, observations }) => {
    const sorted = sortedValues(valuesOf(observations, measure));
    const cells = design.paired ? cellsOf(observations, grouping, measure) : undefined;
    return { label, sorted, moments: Moments.of(sorted), cells };
  });
  const pooledOver = grouping.pooledOver.join(", ");
  return pairs.flatMap((pair) => {
    const [a, b] = pair.map((group) => samples[group]);
    const names = { measure: measure.name, by: grouping.name, group: a.label, versus: b.label };
    const row = (test: Comparison["test"], n: number, { effect, ...result }: SampleTest): Comparison => {
      return { ...names, test, n, ...result, adjustedP: NaN, effectName: EFFECT_NAMES[test], effect, pooledOver };
    };
    const [n, paired] = [a.moments.n + b.moments.n, a.cells && differences(a.cells, b.cells!)];
    return [
      row("welch", n, welch(a.moments, b.moments, confidence)),
      ...(paired ? [row("paired", paired.length, pairedT(paired, confidence))] : []),
      row("mann-whitney", n, mannWhitney(a.sorted, b.sorted)),
    ];
  });
}

type Cells = Map<string, { replicate: number; value: number }>;

/** A group's values, by replicate and by the other factors' levels. */
function cellsOf(runs: readonly Run[], { others }: Grouping, measure: RunMeasure): Cells {
  const keyOf = (run: Run): string =>
    others.reduce((key, factor) => `${key} ${factor.levelOf(run)}`, `${run.replicate}`);
  const cells = [...groupBy(runs, keyOf)];
  return new Map(
    cells.map(([key, own]) => [key, { replicate: own[0].replicate, value: meanOf(valuesOf(own, measure)) }]),
  );
}

/** Runs that share a seed are not independent, so each replicate gives one difference: the mean of its matches. */
function differences(a: Cells, b: Cells): number[] {
  return [...groupBy(a, ([, { replicate }]) => replicate).values()]
    .map((cells) => meanOf(cells.map(([key, { value }]) => value - (b.get(key)?.value ?? NaN))))
    .filter((value) => !Number.isNaN(value));
}
