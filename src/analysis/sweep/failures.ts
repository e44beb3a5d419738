import { existsSync } from "node:fs";
import { join } from "node:path";
import { FAILURES_FILE } from "../../experiment/folder-format.js";
import { cellText, CsvTable } from "../../formats/csv/csv-table.js";
import { groupBy } from "../../system/group-by.js";
import { colourOf, type XyChart } from "../plot/figure.js";
import { clipped } from "../plot/svg.js";
import { MISSING, percent, tableOf, whole, type ReportSection, type ReportTable } from "../report.js";
import type { Design, RunFactor } from "./design.js";
import { frameOf, isDrawable, placeOf } from "./figures.js";
import { groupingOf, groupingsOf, type Grouping } from "./groups.js";
import { headOf, sweepTable } from "./tables.js";

const MAX_CAUSES = 10;

export type FailureRow = Record<"by" | "group", string> & Record<"runs" | "failed" | "share", number>;

export const failuresIn = ({ name, groups }: Grouping): FailureRow[] =>
  groups.map(({ label, runs, failed }) => ({ by: name, group: label, runs, failed, share: failed / runs }));

export function failuresSection(design: Design, failed: number): ReportSection {
  const line = `${whole(failed)} of ${whole(design.chosen.length)} runs failed, and are left out. Where failures gather in a group, its means may be biased.`;
  const figures = design.factors.filter(isDrawable).map((factor) => failuresChart(design, factor));
  const tables = [...groupingsOf(design).flatMap(failuresTable), ...causesTable(design)];
  return { title: "Failed runs", lines: [line], figures, tables };
}

function failuresChart(design: Design, factor: RunFactor): XyChart {
  const { groups } = groupingOf(design, [factor]);
  const points = groups.map(({ levels, runs, failed }) => ({
    x: placeOf(factor, levels[0]),
    y: (100 * failed) / runs,
  }));
  const series = [{ style: "marks", colour: colourOf(6), points } as const];
  return { ...frameOf(factor), title: `Failed runs by ${factor.name}`, yLabel: "failed runs (%)", series };
}

function failuresTable(grouping: Grouping): ReportTable[] {
  const head = [headOf(grouping), "runs", "failed", "share"];
  const rows = failuresIn(grouping)
    .filter(({ failed }) => failed > 0 || grouping.factors.length === 1)
    .map(({ group, runs, failed, share }) => [group, whole(runs), whole(failed), failed ? percent(share) : MISSING]);
  return sweepTable(`Failed runs by ${grouping.name}`, head, rows, { file: "failures.csv" });
}

/** The commonest errors of the failed runs, by their first line. */
function causesTable({ sweep, runs }: Design): ReportTable[] {
  const errors: { run: number; error: string }[] = [];
  sweep.folders.forEach((folder, source) => {
    if (!existsSync(join(folder, FAILURES_FILE))) return;
    const failed = new Set(runs.filter((run) => !run.ok && run.source === source).map(({ run }) => run));
    const table = new CsvTable(join(folder, FAILURES_FILE), ["run", "error"]);
    const [runAt, errorAt] = ["run", "error"].map((name) => table.column(name));
    table.forEach((cells) => {
      const run = table.number(cells, runAt);
      if (failed.has(run)) errors.push({ run, error: clipped(cellText(cells[errorAt]).split("\n", 1)[0], 120) });
    });
  });
  const rows = [...groupBy(errors, ({ error }) => error)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_CAUSES)
    .map(([error, own]) => [error, whole(own.length), String(own[0].run)]);
  return tableOf("Commonest errors", ["error", "runs", "first run"], rows, { isVerbatim: true });
}
