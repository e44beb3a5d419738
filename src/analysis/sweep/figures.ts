import { UserError } from "../../diagnostics/diagnostic.js";
import { Moments } from "../../system/moments.js";
import { findAllNamed } from "../options.js";
import { colourOf, MAX_LINES, rampColour } from "../plot/figure.js";
import type { Figure, HeatMap, PlotPoint, PlotSeries, XyChart } from "../plot/figure.js";
import { labelOf, percent, readableName, thinned, whole } from "../report.js";
import { estimateOf, extent, meanOf } from "../stats/describe.js";
import { MAX_LEVELS, type Design, type RunFactor } from "./design.js";
import { groupingOf } from "./groups.js";
import { valuesOf, type Run, type RunMeasure } from "./runs.js";
import type { Statistics } from "./statistics.js";

const MAX_FACTORS = 8;
/** Heat maps are drawn for the pairs among this many factors. */
const MAPPED_FACTORS = 3;
const MAX_CLOUD = 1500;
const MAX_MARKS = 40;
const MAX_CELLS = 12_000;
const ALL_RUNS: RunFactor = { name: "runs", index: -1, binned: false, levels: ["all"], levelOf: () => 0 };

export const isDrawable = ({ levels }: RunFactor): boolean => levels.length <= MAX_LEVELS;

const isMappable = (a: RunFactor, b: RunFactor): boolean => a.levels.length * b.levels.length <= MAX_CELLS;

/** A line for each level, or for `most` of them. Numbers get colours in order, less the ramp's ends, which would vanish. */
export function linesOf(
  { levels, positions }: RunFactor,
  most: number,
): { level: number; name: string; colour: string }[] {
  return thinned([...levels.keys()], most).map((level, at, { length }) => {
    const colour = positions && length > 3 ? rampColour(0.2 + (0.68 * at) / (length - 1)) : colourOf(at);
    return { level, name: levels[level], colour };
  });
}

/** A measure against the factors that explain most of it. */
export function measureFigures(design: Design, { measure, ranked }: Statistics): Figure[] {
  const factors = ranked.filter(isDrawable).slice(0, MAX_FACTORS);
  const mapped = design.factors.filter((factor) => factors.slice(0, MAPPED_FACTORS).includes(factor));
  const pairs = mapped.flatMap((a, at) => mapped.slice(at + 1).map((b) => [a, b] as const));
  const [x, lines] = factors.slice(0, 2).sort((a, b) => b.levels.length - a.levels.length);
  return [
    ...factors.map((factor) => mainEffect(design, measure, factor)),
    ...(lines && !lines.binned ? [interaction(design, measure, x, lines, lines.positions ? 5 : MAX_LINES)] : []),
    ...pairs.filter(([a, b]) => isMappable(a, b)).map(([a, b]) => heatMap(design, measure, a, b)),
  ];
}

/** What `--figure` asks for. The first of `--by` lies along x. The second has lines, or is a heat map's other axis. */
export function chosenFigure(design: Design, measure: RunMeasure): Figure {
  const { figure: kind, by } = design.options;
  const [x = ALL_RUNS, second, third] = by?.length ? findAllNamed("by", by, design.parameters) : design.factors;
  if (third) throw new UserError("--figure draws one or two parameters. Name them with --by.", 2);
  if (kind === "heat") {
    if (second && isMappable(x, second)) return heatMap(design, measure, x, second);
    throw new UserError(`This heat map ${second ? "has too many cells" : "needs two parameters"}. Show the means.`);
  }
  const chart = second ? interaction(design, measure, x, second, MAX_LINES) : mainEffect(design, measure, x);
  return kind === "runs" ? withRuns(design, chart, measure, x, second) : chart;
}

/** The means along the first factor, with the level of the second. */
function meansOf(design: Design, measure: RunMeasure, factors: RunFactor[], line?: number): PlotPoint[] {
  return groupingOf(design, factors)
    .groups.filter(({ levels }) => levels[1] === line)
    .map(({ levels, observations }) => {
      const { mean, low, high } = estimateOf(Moments.of(valuesOf(observations, measure)), design.options.confidence);
      return { x: placeOf(factors[0], levels[0]), y: mean, low, high };
    });
}

function pooledWords(design: Design, factors: RunFactor[]): string {
  const names = groupingOf(design, factors).pooledOver.map(readableName);
  if (names.length === 0) return "";
  return `, pooled over ${names.length > 3 ? "the other parameters" : names.join(" and ")}`;
}

const captionOf = (design: Design, factors: RunFactor[]): string =>
  `Means with ${percent(design.options.confidence)} confidence intervals${pooledWords(design, factors)}.`;

/** The chart of `mainEffect` or `interaction`, with a dot for each run behind its means. */
function withRuns(design: Design, chart: XyChart, measure: RunMeasure, x: RunFactor, lines?: RunFactor): XyChart {
  const runs = design.runs.filter((run) => Number.isFinite(run.measures[measure.index]));
  const drawn = thinned(runs, MAX_CLOUD);
  const means = chart.series.filter(({ style }) => style !== "cloud");
  const clouds = means.map(({ name, colour }, at): PlotSeries => {
    const own = drawn.filter((run) => !lines || lines.levels[lines.levelOf(run)] === name);
    const points = sideBySide(cloudOf(own, measure, x, 0.3 / means.length), x, at, means.length);
    return { style: "cloud", colour: lines ? colour : colourOf(7), points };
  });
  const some = drawn.length < runs.length ? `, and ${whole(drawn.length)} of ${whole(runs.length)} are drawn` : "";
  const caption = `${lines ? chart.caption : captionOf(design, [x])} Each dot is one ${design.sweep.noun}${some}.`;
  return { ...chart, series: [...clouds, ...means], caption };
}

function mainEffect(design: Design, measure: RunMeasure, x: RunFactor): XyChart {
  const { observations, factors, sampled, sweep } = design;
  const series: PlotSeries[] = [{ style: styleOf(x), colour: colourOf(0), points: meansOf(design, measure, [x]) }];
  let caption = captionOf(design, [x]);
  if (x.binned || (factors.length === 1 && observations.length <= MAX_CLOUD)) {
    const points = cloudOf(thinned(observations, MAX_CLOUD), measure, x, 0.3);
    series.unshift({ style: "cloud", colour: colourOf(7), points });
    caption += ` Each grey dot is one ${sampled ? "setting" : sweep.noun}.`;
  }
  return { ...frameOf(x), title: `${measure.name} by ${x.name}`, caption, yLabel: labelOf(measure), series };
}

function interaction(design: Design, measure: RunMeasure, x: RunFactor, lines: RunFactor, most: number): XyChart {
  const series = linesOf(lines, most).map(({ level, name, colour }, at, { length }): PlotSeries => {
    const points = sideBySide(meansOf(design, measure, [x, lines], level), x, at, length);
    return { name, style: styleOf(x), colour, points };
  });
  return {
    ...frameOf(x),
    title: `${measure.name} by ${x.name} and ${lines.name}`,
    caption: captionOf(design, [x, lines]) + someOf(series.length, lines),
    yLabel: labelOf(measure),
    legend: labelOf(lines),
    series,
  };
}

function heatMap(design: Design, measure: RunMeasure, x: RunFactor, y: RunFactor): HeatMap {
  const values = y.levels.map(() => x.levels.map(() => NaN));
  for (const { levels, observations } of groupingOf(design, [x, y]).groups)
    values[levels[1]][levels[0]] = meanOf(valuesOf(observations, measure));
  const gaps = values.flat().some(Number.isNaN) ? " An empty cell has no value." : "";
  return {
    kind: "heat",
    title: `Map of ${measure.name} over ${x.name} and ${y.name}`,
    caption: `Means${pooledWords(design, [x, y])}.${gaps}`,
    xLabel: labelOf(x),
    yLabel: labelOf(y),
    valueLabel: labelOf(measure),
    xs: x.levels,
    ys: y.levels,
    values,
  };
}

export const someOf = (shown: number, { levels, name }: RunFactor): string =>
  shown < levels.length ? ` It shows ${shown} of the ${levels.length} values of ${name}.` : "";

/** Within a category, each of the lines has its own place. */
const sideBySide = (points: PlotPoint[], { positions }: RunFactor, line: number, lines: number): PlotPoint[] =>
  positions ? points : points.map((point) => ({ ...point, x: point.x + 0.5 * ((line + 0.5) / lines - 0.5) }));

const cloudOf = (runs: readonly Run[], measure: RunMeasure, factor: RunFactor, width: number): PlotPoint[] =>
  runs.map((run, at) => ({
    // Steps of the golden ratio scatter a category's dots evenly, and the same way every time.
    x: factor.positions
      ? (run.parameters[factor.index] as number)
      : factor.levelOf(run) + width * (((at * 0.618034) % 1) - 0.5),
    y: run.measures[measure.index],
  }));

export const placeOf = ({ positions }: RunFactor, level: number): number => positions?.[level] ?? level;

export function frameOf(factor: RunFactor): Pick<XyChart, "kind" | "xLabel" | "categories" | "logX" | "ticks"> {
  const { positions, levels, least = 0, binned, log } = factor;
  const frame = { kind: "chart", xLabel: labelOf(factor) } as const;
  if (!positions) return { ...frame, categories: levels };
  return { ...frame, logX: least > 0 && (log || isGeometric(positions)), ticks: binned ? undefined : positions };
}

const styleOf = ({ positions = [] }: RunFactor): PlotSeries["style"] =>
  positions.length > MAX_MARKS ? "line" : "marks";

/** Whether the values are more evenly spread by ratio than by difference, over a wide range. */
function isGeometric(values: readonly number[]): boolean {
  const unevenness = (places: readonly number[]): number => {
    const [, widest] = extent(places.slice(1).map((place, at) => place - places[at]));
    return widest / (places.at(-1)! - places[0]);
  };
  return values.length > 2 && values.at(-1)! >= 16 * values[0] && unevenness(values.map(Math.log)) < unevenness(values);
}
