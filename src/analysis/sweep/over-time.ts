import { existsSync } from "node:fs";
import { join } from "node:path";
import { CsvTable } from "../../formats/csv/csv-table.js";
import { EVENTS_FILE, SERIES_FILE } from "../../experiment/folder-format.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { groupBy } from "../../system/group-by.js";
import { Moments } from "../../system/moments.js";
import { density, densityMap } from "../plot/density.js";
import { colourOf, MAX_LINES, type Figure, type PlotSeries, type XyChart } from "../plot/figure.js";
import { labelOf, percent, whole, type NameAndUnit, type ReportSection } from "../report.js";
import { estimateOf, extent } from "../stats/describe.js";
import type { Design, RunFactor } from "./design.js";
import { isDrawable, linesOf, someOf } from "./figures.js";
import { NonFinite } from "./non-finite.js";
import type { Run } from "./runs.js";

const MAX_TIMES = 400;
const MAX_FACTORS = 3;

type Line = Pick<PlotSeries, "name" | "colour">;

/** The runs, divided among the lines of one figure. */
interface Split {
  readonly factor?: RunFactor;
  readonly lines: readonly Line[];
  lineOf(run: Run): Line | undefined;
}

const ALL_RUNS: Line = { colour: colourOf(0) };
const POOLED: Split = { lines: [ALL_RUNS], lineOf: () => ALL_RUNS };

function splitsOf(design: Design): Split[] {
  const factors = design.factors.filter(isDrawable).slice(0, MAX_FACTORS);
  if (factors.length === 0) return [POOLED];
  return factors.map((factor) => {
    const lines = linesOf(factor, factor.positions ? 6 : MAX_LINES);
    const byLevel = new Map(lines.map((line) => [line.level, line]));
    return { factor, lines, lineOf: (run) => byLevel.get(factor.levelOf(run)) };
  });
}

function timeChart(title: string, caption: string, yLabel: string, series: PlotSeries[], by?: RunFactor): XyChart {
  const chart = { kind: "chart", title, caption, xLabel: "time (s)", yLabel, series } as const;
  if (!by) return chart;
  return {
    ...chart,
    title: `${title}, by ${by.name}`,
    caption: caption + someOf(series.length, by),
    legend: labelOf(by),
  };
}

/** Streams the rows of the analysed runs that are ok. `visit` gets each one's time, and a reader of its values. */
function readRows(
  { sweep, runs }: Design,
  file: string,
  columns: readonly NameAndUnit[],
  visit: (run: Run, time: number, value: (column: number) => number) => void,
): string[] {
  return sweep.folders.flatMap((folder, source) => {
    if (!existsSync(join(folder, file))) return [];
    const own = new Map(runs.filter((run) => run.ok && run.source === source).map((run) => [run.run, run]));
    const table = new CsvTable(join(folder, file), ["run", "time"]);
    const [runAt, timeAt, ...places] = ["run", "time", ...columns.map(({ name }) => name)].map((name) =>
      table.column(name),
    );
    const nonFinite = new NonFinite(table);
    table.forEach((cells) => {
      const [run, time] = [own.get(table.number(cells, runAt)), table.number(cells, timeAt)];
      if (run && !Number.isNaN(time)) visit(run, time, (column) => nonFinite.read(cells, places[column], run.run));
    });
    return [...table.warnings, ...nonFinite.notes];
  });
}

export function seriesSection(design: Design): ReportSection[] {
  const { confidence } = design.options;
  const columns = design.series;
  if (columns.length === 0) return [];
  const splits = splitsOf(design);
  const counted = [...new Set([...splits, POOLED])];
  const kept = new Map<number, { order: number; byLine: Map<Line, Moments[]> }>();
  const seen = new Set<number>();
  let stride = 1;
  const lines = readRows(design, SERIES_FILE, columns, (run, time, value) => {
    if (!seen.has(time)) {
      if (seen.size % stride === 0) kept.set(time, { order: seen.size, byLine: new Map() });
      seen.add(time);
      // A long series is thinned as it is read, so memory does not grow with times × levels.
      if (kept.size > MAX_TIMES) {
        stride *= 2;
        for (const [each, { order }] of kept) if (order % stride !== 0) kept.delete(each);
      }
    }
    const byLine = kept.get(time)?.byLine;
    if (!byLine) return;
    const values = columns.map((_, column) => value(column));
    for (const split of counted) {
      const line = split.lineOf(run);
      const all = line && getOrInsert(byLine, line, () => columns.map(() => new Moments()));
      all?.forEach((moments, column) => moments.add(values[column]));
    }
  });

  const times = [...kept].sort(([a], [b]) => a - b);
  const seriesOf = (line: Line, column: number): PlotSeries => {
    const points = times.flatMap(([x, { byLine }]) => {
      if (!byLine.has(line)) return [];
      const { mean, low, high } = estimateOf(byLine.get(line)![column], confidence);
      return { x, y: mean, low, high };
    });
    return { ...line, style: "line", points };
  };
  const bands = `runs still going, with ${percent(confidence)} confidence bands.`;
  const figures = columns.flatMap((measure, column) =>
    splits.map(({ factor, lines }) => {
      const series = lines.map((line) => seriesOf(line, column));
      return timeChart(`${measure.name} over time`, `Means of the ${bands}`, labelOf(measure), series, factor);
    }),
  );
  const together = [...groupBy(columns.keys(), (column) => columns[column].unit ?? "")]
    .filter(([unit, { length }]) => unit && length > 1 && length <= MAX_LINES)
    .map(([unit, own]) => {
      const names = own.map((column) => columns[column].name);
      const series = own.map((column, at) => ({
        ...seriesOf(ALL_RUNS, column),
        name: names[at],
        colour: colourOf(at),
      }));
      return timeChart(`${names.join(" and ")} over time`, `Means of all ${bands}`, `mean (${unit})`, series);
    });
  return times.length > 0 ? [{ title: "Over time", lines, figures: [...together, ...figures], tables: [] }] : [];
}

/** When agents died, and where, if the experiment records an x and a y. */
export function deathsSection(design: Design): ReportSection[] {
  const recorded = design.sweep.record.events ?? [];
  const [x, y] = [/(^|[\W_])[xX]$|[a-z]X$/, /(^|[\W_])[yY]$|[a-z]Y$/].map((ending) =>
    recorded.find(({ name }) => ending.test(name)),
  );
  const columns = x && y ? [x, y] : [];
  const splits = splitsOf(design);
  const [times, xs, ys]: number[][] = [[], [], []];
  const byLine = new Map(splits.flatMap(({ lines }) => lines).map((line) => [line, [] as number[]]));
  const warnings = readRows(design, EVENTS_FILE, columns, (run, time, value) => {
    times.push(time);
    for (const split of splits) byLine.get(split.lineOf(run)!)?.push(time);
    if (columns.length === 0) return;
    xs.push(value(0));
    ys.push(value(1));
  });
  if (times.length === 0) return [];

  const range = extent(times);
  const figures = splits.map(({ factor, lines }): Figure => {
    const series = lines.map((line): PlotSeries => ({
      ...line,
      style: "line",
      points: density(byLine.get(line)!, range),
    }));
    return timeChart("Time of death", "Each line sums to 100%.", "share of deaths (%)", series, factor);
  });
  if (x && y) {
    const labels = { xLabel: labelOf(x), yLabel: labelOf(y), valueLabel: "deaths" };
    figures.push({ kind: "heat", title: "Place of death", ...labels, ...densityMap(xs, ys) });
  }
  const lines = [`Deaths in these runs: ${whole(times.length)}.`, ...warnings];
  return [{ title: "Deaths", lines, figures, tables: [] }];
}
