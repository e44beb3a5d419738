import { getOrInsert } from "../../system/get-or-insert.js";
import { groupBy } from "../../system/group-by.js";
import type { Design, RunFactor } from "./design.js";
import type { Run } from "./runs.js";

export interface RunGroup {
  /** One for each factor of its grouping. */
  readonly levels: readonly number[];
  readonly label: string;
  readonly runs: number;
  readonly failed: number;
  readonly observations: readonly Run[];
}

/** The runs, split by the levels of some factors. A group without runs is left out. */
export interface Grouping {
  readonly factors: readonly RunFactor[];
  /** The factors that vary within its groups. */
  readonly others: readonly RunFactor[];
  /** The parameters that have several values within a group, whether or not they are factors. */
  readonly pooledOver: readonly string[];
  readonly name: string;
  readonly groups: readonly RunGroup[];
}

/** All measures, tables and figures share them. */
const known = new WeakMap<Design, Map<string, Grouping>>();

export function groupingOf(design: Design, factors: readonly RunFactor[]): Grouping {
  const groupings = getOrInsert(known, design, () => new Map<string, Grouping>());
  return getOrInsert(groupings, factors.map(({ index }) => index).join(), () => grouped(design, factors));
}

function grouped({ runs, observations, parameters, factors: all }: Design, factors: readonly RunFactor[]): Grouping {
  const keyOf = (run: Run): string => factors.reduce((key, factor) => `${key} ${factor.levelOf(run)}`, "");
  const observed = groupBy(observations, keyOf);
  const groups = [...groupBy(runs, keyOf)].map(([key, own]) => {
    const levels = factors.map((factor) => factor.levelOf(own[0]));
    return {
      levels,
      label: levels.map((level, at) => factors[at].levels[level]).join(", ") || "all",
      runs: own.length,
      failed: own.filter(({ ok }) => !ok).length,
      observations: observed.get(key) ?? [],
    };
  });
  groups.sort((a, b) => a.levels.map((level, at) => level - b.levels[at]).find(Boolean) ?? 0);
  const others = all.filter((factor) => !factors.includes(factor));
  const varies = ({ index }: RunFactor): boolean =>
    groups.some(({ observations: own }) => own.some((run) => run.parameters[index] !== own[0].parameters[index]));
  const pooledOver = parameters.filter((each) => !factors.includes(each) && varies(each)).map(({ name }) => name);
  return { factors, others, pooledOver, name: factors.map(({ name }) => name).join(" × ") || "all", groups };
}

/** Each factor alone, then all of a grid's together, then what `--compare` needs. */
export function groupingsOf(design: Design): Grouping[] {
  const { factors, sampled } = design;
  const together = factors.length === 0 || (factors.length > 1 && !sampled);
  const sets = [...factors.map((factor) => [factor]), ...(together ? [factors] : [])];
  for (const pair of design.chosenPairs) if (!sets.some((each) => areSame(each, pair.factors))) sets.push(pair.factors);
  return sets.map((each) => groupingOf(design, each));
}

export function areSame<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((each, at) => each === b[at]);
}
