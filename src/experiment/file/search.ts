import { didYouMean } from "../../diagnostics/suggest.js";
import { TEXT, type Element } from "../../settings/element.js";
import { sameName } from "../../settings/section.js";
import { listAxis, MAX_LISTED, type AxisRow } from "../axes.js";
import { SearchSpace } from "../designs/search-space.js";
import { FEWEST_POINTS } from "../designs/search.js";
import type { ResultColumn, SearchGoal } from "../folder-format.js";
import { splitCells } from "../../formats/csv/cells.js";
import type { RunSpace } from "../space.js";
import { readDomains, rowAt } from "./designs.js";
import type { VaryContext, WrittenSide } from "./vary.js";

const POINTS_PER_PARAMETER = 200;
/** The spread that a search keeps in a list, in values, and in a range, as a share. */
const [LIST_SPREAD, RANGE_SPREAD] = [0.3, 1e-9];
const SEARCH = { maximize: TEXT, minimize: TEXT, runs: { default: 0, integer: true, range: [1, MAX_LISTED] } } as const;

/** Reads a `<search>`. Its side has the rows that are checked beforehand: the ends, and every name. */
export function readSearch(element: Element, context: VaryContext): WrittenSide {
  const { factors, domains } = readDomains(element, context);
  const valuesAt = (shares: readonly number[]): AxisRow => rowAt(domains, shares);
  const length = Math.max(2, ...domains.map((domain, at) => ("row" in domain && factors[at].text ? domain.length : 0)));
  const axis = listAxis(Array.from({ length }, (_, row) => valuesAt(domains.map(() => row / (length - 1)))));
  const leastSpreads = domains.map((domain) => ("row" in domain ? LIST_SPREAD / domain.length : RANGE_SPREAD));
  return { factors, axis, search: { element, valuesAt, leastSpreads } };
}

/** The runs of an experiment that has a search, once its measures are known. */
export function searchAmong(
  sides: readonly WrittenSide[],
  { replicates, seed, paired }: RunSpace,
  measures: readonly ResultColumn[],
): { space: SearchSpace; goal: SearchGoal } | undefined {
  const side = sides.find(({ search }) => search);
  if (!side?.search) return undefined;
  const { element, ...cube } = side.search;
  sides
    .find((other) => other !== side)
    ?.factors[0].element.fail("beside a <search>, nothing else can be varied. Move this into it, or <set> it");
  if (paired) element.parent!.fail("a search cannot be paired: it would find what suits a few seeds", "paired");
  const { maximize, minimize, runs } = element.read(SEARCH);
  if (Boolean(maximize) === Boolean(minimize)) element.fail('<search> needs either "maximize" or "minimize"');
  const [aim, wanted] = maximize ? (["maximize", maximize] as const) : (["minimize", minimize] as const);
  const names = measures.map(({ name }) => name);
  const column = names.findIndex((name) => sameName(name, wanted));
  if (column < 0)
    element.fail(`there is no measure "${wanted}"`, aim, didYouMean(wanted, names) ?? "Give the name of a <measure>.");
  const points = runs ? Math.floor(runs / replicates) : POINTS_PER_PARAMETER * side.factors.length;
  if (points < FEWEST_POINTS) element.fail(`this search needs at least ${FEWEST_POINTS * replicates} runs`, "runs");
  if (points * replicates > MAX_LISTED) element.fail(`a search can have at most ${MAX_LISTED} runs`);

  const scoreOf = (row: string): number => (maximize ? 1 : -1) * Number(splitCells(row, ",")![column] || NaN);
  const space = new SearchSpace(side, { ...cube, points, scoreOf }, replicates, seed);
  return { space, goal: { aim, measure: names[column], confirmedFrom: space.confirmedFrom } };
}
