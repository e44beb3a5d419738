import { groupBy } from "../../system/group-by.js";
import { fixed, interval, labelOf, percent, pValue, rounded, tableOf, whole, type ReportTable } from "../report.js";
import { EFFECT_NAMES, type Comparison } from "./comparisons.js";
import type { Design } from "./design.js";
import { groupingsOf, type Grouping } from "./groups.js";
import type { RunMeasure } from "./runs.js";
import type { Statistics } from "./statistics.js";

const OPEN_ROWS = 24;

/** A long one is folded. */
export const sweepTable: typeof tableOf = (title, head, rows, more) =>
  tableOf(title, head, rows, { folded: rows.length > OPEN_ROWS, ...more });

export const headOf = ({ factors }: Grouping): string => factors.map(labelOf).join(", ") || "runs";

const intervalHead = ({ options }: Design): string => `${percent(options.confidence)} CI`;

export function meanTables(design: Design, { measure, means }: Statistics): ReportTable[] {
  return groupingsOf(design).flatMap((grouping) => {
    const own = means.filter(({ by }) => by === grouping.name);
    const counts: ("n" | "missing")[] = own.some(({ missing }) => missing > 0) ? ["n", "missing"] : ["n"];
    const head = [headOf(grouping), ...counts, "mean", intervalHead(design), "SD", "median"];
    const rows = own.map((row) => [
      row.group,
      ...counts.map((count) => whole(row[count])),
      rounded(row.mean),
      interval(row),
      rounded(row.sd),
      rounded(row.median),
    ]);
    const title = `${labelOf(measure)} ${grouping.factors.length > 0 ? `by ${grouping.name}` : "in all runs"}`;
    const note = grouping.pooledOver.length > 0 ? `Pooled over ${grouping.pooledOver.join(", ")}.` : undefined;
    return sweepTable(title, head, rows, { note, file: "means.csv" });
  });
}

export function comparisonTables(design: Design, measure: RunMeasure, all: readonly Comparison[]): ReportTable[] {
  const isAsked = design.chosenPairs.length > 0;
  const families = [...groupBy(all, ({ by }) => by)];
  return families.flatMap(([by, own]) => {
    const rowsOf = (kind: Comparison["test"]): Comparison[] => own.filter(({ test }) => test === kind);
    const [welch, paired] = [rowsOf("welch"), rowsOf("paired")];
    if (!welch.concat(paired).some(({ p }) => p >= 0) && welch.every(({ n }) => n <= 2)) return [];
    const [{ pooledOver }] = own;
    const groups = pooledOver ? `${by}, pooled over ${pooledOver}` : by;
    const note = pooledOver && `These tests are pooled: each group takes all values of ${pooledOver} together.`;
    const table = (kind: Comparison["test"], name: string, folded: boolean): ReportTable[] => {
      const isRanks = kind === "mann-whitney";
      const head = isRanks ? ["U", "method"] : ["difference", intervalHead(design), "t", "df"];
      const rows = rowsOf(kind).map((row) => [
        `${row.group} vs ${row.versus}`,
        ...(isRanks
          ? [rounded(row.statistic, 15), row.exact ? "exact" : "normal"]
          : [rounded(row.difference), interval(row), fixed(row.statistic), rounded(row.df, 3)]),
        pValue(row.adjustedP),
        fixed(row.effect),
      ]);
      const title = `${name} of ${measure.name} by ${by}`;
      const more = { note, folded: folded && !isAsked, isAsked, file: "comparisons.csv" };
      return tableOf(title, [groups, ...head, "corrected p", EFFECT_NAMES[kind]], rows, more);
    };
    const folded = families.length > 1 || welch.length > OPEN_ROWS;
    return [
      ...table("paired", "Paired t-tests", folded),
      ...table("welch", "Welch's t-tests", folded || paired.length > 0),
      ...table("mann-whitney", "Mann-Whitney tests", true),
    ];
  });
}

export function anovaTable({ measure, anova }: Statistics): ReportTable[] {
  const head = ["term", "df", "sum of squares", "F", "corrected p", "η²", "partial η²"];
  const rows = anova.map((row) => [
    row.term,
    whole(row.df),
    rounded(row.sumOfSquares),
    rounded(row.f),
    pValue(row.adjustedP),
    fixed(row.etaSquared, 3),
    fixed(row.partialEtaSquared, 3),
  ]);
  return sweepTable(`ANOVA of ${measure.name}`, head, rows, { note: "Type II sums of squares.", file: "anova.csv" });
}

export function regressionTable(design: Design, { measure, regression, fits: [fit] }: Statistics): ReportTable[] {
  if (!fit) return [];
  const head = ["term", "estimate", intervalHead(design), "t", "corrected p", "standardised"];
  const rows = regression.map((row) => [
    row.level === undefined ? row.term : `${row.term}: ${row.level}`,
    rounded(row.estimate),
    interval(row),
    fixed(row.t),
    pValue(row.adjustedP),
    fixed(row.standardised),
  ]);
  const note = `R² = ${fixed(fit.rSquared, 3)}, adjusted ${fixed(fit.adjustedRSquared, 3)}, n = ${whole(fit.n)}.`;
  return sweepTable(`Linear regression of ${measure.name}`, head, rows, { note, file: "regression.csv" });
}
