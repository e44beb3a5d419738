import { UserError } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { measureOf, sameQuantity } from "../../settings/units.js";
import { labelOf, readableLabel, readableName, rounded, type AnalysisReport, type NameAndUnit } from "../report.js";
import type { Figure, PlotPoint, TopView } from "./figure.js";

/** The flags `--label` and `--axis-unit`. */
export interface LabelOptions {
  readonly label?: readonly string[];
  readonly axisUnit?: readonly string[];
}

/** An axis's new label, and what its numbers are multiplied by. */
type Change = { readonly label: string; readonly factor: number };
/** One of it is `count` of `base`. */
type AxisUnit = { readonly name: string; readonly count: number; readonly base: string };

const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

function partsOf(label: string): NameAndUnit {
  const [, name = label, unit] = /^(.*) \(([^()]+)\)$/s.exec(label) ?? [];
  return { name, unit };
}

function ratio(from: string, to: string): number | undefined {
  const [a, b] = [measureOf(from), measureOf(to)];
  return sameQuantity(a, b) ? a.size / b.size : undefined;
}

function parseUnit(text: string): AxisUnit {
  const [, name, count, base] = /^([^=]+?)\s*=\s*(\d*\.?\d+)\s*([^\d\s,].*)$/.exec(text.trim()) ?? [];
  if (Number(count) > 0) return { name, count: Number(count), base };
  if (/^[^=\d][^=]*$/.test(text.trim())) return { name: text.trim(), count: 1, base: text.trim() };
  throw new UserError(`--axis-unit ${text}: name a unit, such as mm, or define one, such as "BL=3.2 cm".`, 2);
}

/** A unit replaces a whole one of its kind, or else the first part of one: mm makes cm/s mm/s. */
function convert(unit: string, { name, count, base }: AxisUnit, whole: boolean): [string, number] | undefined {
  const [, first = "", power = "", rest = ""] = whole ? ["", unit] : (/^([^/²]+)(²?)(.*)$/.exec(unit) ?? []);
  const size = first ? ratio(first, base) : undefined;
  return size === undefined ? undefined : [name + power + rest, (size / count) ** (power ? 2 : 1)];
}

/** Gives the report's figures the user's words and units. Its tables keep theirs. */
export function relabelled(report: AnalysisReport, { label = [], axisUnit = [] }: LabelOptions): AnalysisReport {
  const units = axisUnit.map(parseUnit);
  const unusedUnits = new Set(units);
  const [names, seenUnits, usedLabels] = [new Set<string>(), new Set<string>(), new Set<string>()];

  const change = (old: string): Change => {
    const { name, unit } = partsOf(old);
    names.add(name);
    if (unit) seenUnits.add(unit);
    const [[wanted, [shown, factor] = [unit, 1]] = []] = [true, false]
      .flatMap((whole) => units.map((each) => [each, unit ? convert(unit, each, whole) : undefined] as const))
      .filter(([, found]) => found);
    if (wanted) unusedUnits.delete(wanted);
    const startOf = (each: string): string | undefined =>
      [name, readableName(name)].find((own) => each.toLowerCase().startsWith(`${own.toLowerCase()}=`));
    const given = label.findLast(startOf);
    if (given === undefined) return { label: readableLabel({ name, unit: shown }), factor };
    usedLabels.add(given);
    const words = given.slice(startOf(given)!.length + 1).trim();
    const own = partsOf(words).unit;
    if (!own || !shown) return { label: labelOf({ name: words, unit: shown }), factor };
    const more = ratio(shown, own);
    if (more === undefined)
      throw new UserError(
        `--label ${given}: ${shown} cannot be converted to ${own}. --axis-unit can define a unit.`,
        2,
      );
    return { label: words, factor: factor * more };
  };
  const sections = report.sections.map((section) => ({
    ...section,
    figures: section.figures.map((figure) => changed(figure, change)),
  }));

  const [stray] = label.filter((each) => !usedLabels.has(each));
  if (stray !== undefined) {
    const [name] = stray.split("=");
    const advice = (stray.includes("=") && didYouMean(name, [...names])) || `The axes are: ${[...names].join("; ")}.`;
    throw new UserError(`--label ${stray}: write AXIS=WORDS, once for an axis that the figures have. ${advice}`, 2);
  }
  for (const { name } of unusedUnits)
    throw new UserError(
      `--axis-unit ${name} fits no axis. Their units are: ${[...seenUnits].join(", ") || "none"}.`,
      2,
    );
  return { ...report, sections };
}

/** The figure with words for the names from code. */
export const withReadableAxes = (figure: Figure): Figure =>
  changed(figure, (label) => ({ label: readableLabel(partsOf(label)), factor: 1 }));

/** Levels are text, such as "4" or "1.5 to 3". */
const scaledText = (text: string, factor: number): string =>
  factor === 1 ? text : text.replace(NUMBER, (number) => rounded(Number(number) * factor, 6));

function changed(figure: Figure, change: (label: string) => Change): Figure {
  const [across, up] = [change(figure.xLabel), change(figure.yLabel)];
  const fx = figure.kind === "chart" && figure.categories ? 1 : across.factor;
  const fy = up.factor;
  const point = ({ x, y, low, high }: PlotPoint): PlotPoint => ({
    x: x * fx,
    y: y * fy,
    low: low && low * fy,
    high: high && high * fy,
  });
  const range = ([from, to]: readonly [number, number], by: number): [number, number] => [from * by, to * by];
  const view = ({ x, y, outlines }: TopView): TopView => ({
    x: range(x, fx),
    y: range(y, fy),
    outlines: outlines.map((corners) => corners.map(point)),
  });
  const frame = { xLabel: across.label, yLabel: up.label, topView: figure.topView && view(figure.topView) };
  if (figure.kind === "heat") {
    const { label, factor } = change(figure.valueLabel);
    return {
      ...figure,
      ...frame,
      valueLabel: label,
      range: figure.range && range(figure.range, factor),
      xs: figure.xs.map((text) => scaledText(text, fx)),
      ys: figure.ys.map((text) => scaledText(text, fy)),
      values: figure.values.map((row) => row.map((value) => value * factor)),
    };
  }
  const legend = figure.legend ? change(figure.legend) : undefined;
  return {
    ...figure,
    ...frame,
    legend: legend?.label,
    ticks: figure.ticks?.map((value) => value * fx),
    categories: figure.categories?.map((text) => scaledText(text, across.factor)),
    series: figure.series.map((series) => ({
      ...series,
      name: series.name && scaledText(series.name, legend?.factor ?? 1),
      points: series.points.map(point),
    })),
  };
}
