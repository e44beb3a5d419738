import { colourOf, type PlotSeries, type XyChart } from "../plot/figure.js";
import { fixed, interval, percent, readableLabel, readableName, rounded, tableOf, whole } from "../report.js";
import type { ReportSection } from "../report.js";
import { sampleNoun, type MeasureSensitivity, type SensitivityRow } from "./sensitivity.js";

const MAX_DRAWN = 20;
/** An experiment that crosses the design with many other settings has the rest in sensitivity.csv. */
const MAX_SECTIONS = 100;

/** The indices that are shown, by their column. The first ranks the parameters. */
const SHOWN = {
  sobol: { total: "total", first: "first-order" },
  morris: { muStar: "mu*", mu: "mu", sigma: "sigma" },
} as const;

const METHODS = {
  sobol:
    "A first-order index is the share of a measure's variance that a parameter causes alone, and a total index includes its interactions. The estimators are Saltelli's (2010) and Jansen's, on each setting's mean, less the noise that unpaired replicates show. Intervals are by the delta method. They take the samples as random, and so are on the wide side. By chance an estimate can lie below 0 or above 1.",
  morris:
    "An elementary effect is the change of a measure in one move of one parameter, scaled to that parameter's whole range. mu* is their mean size, mu their mean, and sigma their standard deviation, which curvature, interactions and noise all raise. Intervals are Student's, over the paths.",
} as const;

const numberIn = (row: SensitivityRow, column: string): number => (row as Record<string, unknown>)[column] as number;

const boundsIn = (row: SensitivityRow, column: string): { low: number; high: number } => ({
  low: numberIn(row, `${column}Low`),
  high: numberIn(row, `${column}High`),
});

/** The shortest end of a key that tells it from the others, since an axis has little room. */
function shortName(name: string, all: readonly string[]): string {
  const parts = name.split(".");
  const ends = parts.map((_, at) => parts.slice(-1 - at).join("."));
  return ends.find((end) => all.every((other) => other === name || !`.${other}`.endsWith(`.${end}`))) ?? name;
}

export const sensitivityMethods = ([first]: readonly MeasureSensitivity[]): string[] =>
  first ? [METHODS[first.design.kind]] : [];

export const sensitivitySections = (all: readonly MeasureSensitivity[], confidence: number): ReportSection[] =>
  all.slice(0, MAX_SECTIONS).map((each) => sectionOf(each, confidence));

function sectionOf(sensitivity: MeasureSensitivity, confidence: number): ReportSection {
  const { design, measure, group, samples, chance } = sensitivity;
  const isSobol = design.kind === "sobol";
  const shown = Object.entries<string>(SHOWN[design.kind]);
  const [[rank, rankName]] = shown;
  const rows = sensitivity.rows.toSorted((a, b) => numberIn(b, rank) - numberIn(a, rank));
  const title = `Sensitivity of ${measure.name}${group ? ` at ${group}` : ""}`;
  if (!(numberIn(rows[0], rank) > 0)) {
    const why = samples.size === 0 ? `No ${sampleNoun(design)} has all its values.` : "No parameter shows an effect.";
    return { title, lines: [why], figures: [], tables: [] };
  }

  const text = (value: number): string => (isSobol ? fixed(value, 3) : rounded(value));
  const range = ({ low, high }: { low: number; high: number }): string =>
    isSobol && Number.isFinite(low) ? `${text(low)} to ${text(high)}` : interval({ low, high });
  const hasBounds = (column: string): boolean => `${column}Low` in rows[0];
  const cellsOf = (row: SensitivityRow): string[] => [
    row.parameter,
    ...shown.flatMap(([key]) => [text(numberIn(row, key)), ...(hasBounds(key) ? [range(boundsIn(row, key))] : [])]),
  ];
  const head = shown.flatMap(([column, name]) => [name, ...(hasBounds(column) ? [`${percent(confidence)} CI`] : [])]);

  const drawn = rows.slice(0, MAX_DRAWN);
  const series = shown.map(([column, name], index): PlotSeries => {
    const shift = 0.4 * ((index + 0.5) / shown.length - 0.5);
    const points = drawn.map((row, at) => ({ x: at + shift, y: numberIn(row, column), ...boundsIn(row, column) }));
    return { name, style: "marks", colour: colourOf(index), points };
  });
  const figure: XyChart = {
    kind: "chart",
    title,
    caption: `From ${whole(samples.size)} ${sampleNoun(design)}s, with ${percent(confidence)} confidence intervals.`,
    xLabel: rows.length > MAX_DRAWN ? `the ${MAX_DRAWN} parameters that matter most` : "parameter",
    yLabel: isSobol ? "share of the variance" : `effect on ${readableLabel(measure)}`,
    categories: drawn.map(({ parameter }) => readableName(shortName(parameter, design.parameters))),
    fromZero: true,
    series,
  };
  const lines = [
    `${rows[0].parameter} has the largest ${rankName}${isSobol ? " index" : ""}, ${text(numberIn(rows[0], rank))}.`,
  ];
  if (chance > 0) lines.push(`Chance makes ${percent(Math.min(1, chance))} of the variance among single runs.`);
  return { title, lines, figures: [figure], tables: tableOf(title, ["parameter", ...head], rows.map(cellsOf)) };
}
