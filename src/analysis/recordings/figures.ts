import { sum } from "d3-array";
import type { PlaceMaps } from "../../tracks/measures/maps.js";
import type { TrackBounds, TrackRecording } from "../../tracks/recording.js";
import { boundsAround, periodsOf, pointsIn, tankOutline, type MeasuredTank } from "../../tracks/tank.js";
import { density } from "../plot/density.js";
import { colourOf, MAX_LINES, type HeatMap, type PlotPoint, type TopView, type XyChart } from "../plot/figure.js";
import { labelOf, percent, rounded } from "../report.js";
import { extent, quantile, sortedValues } from "../stats/describe.js";

/** More than this makes a blot, and a heavy page. */
const TRAJECTORY_POINTS = 12_000;
const TRAJECTORY_ANIMALS = 25;
const TRAJECTORY_RATE = 30;
/** A cell's mean is shown from so many values on. */
const FEWEST_IN_CELL = 10;
/** The x and y of the corners of the animal, in a map of its neighbours. */
const ARROW = [0, 6, 3, -4, 0, -2, -3, -4];

export interface NamedValues {
  readonly name: string;
  readonly sorted: Float64Array;
}

export const capitalized = (words: string): string => words[0].toUpperCase() + words.slice(1);

/** Lays distributions over each other. */
export function distributionFigure(name: string, unit: string, all: readonly NamedValues[]): XyChart {
  const range = extent(all.flatMap(({ sorted }) => bulkOf(sorted)));
  const beyond = Math.max(
    ...all.map(
      ({ sorted }) => sorted.filter((value) => value < range[0] || value > range[1]).length / (sorted.length || 1),
    ),
  );
  const isCount = range[1] - range[0] < 30 && all.every(({ sorted }) => sorted.every(Number.isInteger));
  const pointsOf = (sorted: Float64Array): PlotPoint[] =>
    isCount ? density(sorted, [range[0] - 0.5, range[1] + 0.5], range[1] - range[0] + 1) : density(sorted, range);
  const series = all.map(({ name, sorted }, at) => ({
    name: all.length > 1 ? name : undefined,
    colour: colourOf(at),
    style: isCount ? ("marks" as const) : ("line" as const),
    points: sorted.length > 0 ? pointsOf(sorted) : [],
  }));
  return {
    kind: "chart",
    title: `Distribution of ${name}`,
    caption: beyond > 0 ? `Up to ${percent(beyond)} of the values lie far outside this range.` : undefined,
    xLabel: labelOf({ name, unit }),
    yLabel: "share of values (%)",
    ticks: isCount ? series.find(({ points }) => points.length > 0)?.points.map(({ x }) => x) : undefined,
    fromZero: true,
    series: series.filter(({ points }) => points.length > 0),
  };
}

/** The range of the values, less far outliers. One swap of identities in a tracker's file would squash the rest. */
function bulkOf(sorted: Float64Array): [number, number] {
  const [low, high] = [0.05, 0.95].map((share) => quantile(sorted, share));
  return extent(sorted.filter((value) => value >= low - (high - low) && value <= high + (high - low)));
}

function topViewOf({ left, right, bottom, top }: TrackBounds, outlines: TopView["outlines"], margin = 0): TopView {
  const free = margin * Math.max(right - left, top - bottom);
  return { x: [left - free, right + free], y: [bottom - free, top + free], outlines };
}

const wallsOf = (tank: MeasuredTank): TopView["outlines"] => (tank.edges === "open" ? [] : [tankOutline(tank)]);

/** The start of a long recording, since thinning it would draw lines that no animal swam. */
export function trajectoryFigure(
  name: string,
  { animals, times, rate }: TrackRecording,
  tank: MeasuredTank,
  unit: string,
  keeps: (time: number) => boolean = () => true,
): XyChart {
  const first = Math.max(0, times.findIndex(keeps));
  const shown = animals.filter(({ start, x }) => start + x.length > first).slice(0, TRAJECTORY_ANIMALS);
  const step = Math.ceil(rate / TRAJECTORY_RATE);
  const end = Math.min(times.findLastIndex(keeps) + 1, first + step * Math.floor(TRAJECTORY_POINTS / shown.length));
  const [width, height] = periodsOf(tank).map((period) => period / 2 || Infinity);
  const series = shown.map(({ id, start, x, y }, number) => {
    const points: PlotPoint[] = [];
    for (let at = Math.max(0, first - start); at < Math.min(x.length, end - start); at += step) {
      const wraps = Math.abs(x[at] - x[at - step]) > width || Math.abs(y[at] - y[at - step]) > height;
      if (wraps) points.push({ x: NaN, y: NaN });
      points.push(keeps(times[start + at]) ? { x: x[at], y: y[at] } : { x: NaN, y: NaN });
    }
    const isNamed = shown.length > 1 && shown.length <= MAX_LINES;
    return { name: isNamed ? id : undefined, style: "line", thin: true, colour: colourOf(number), points } as const;
  });
  const places = series.flatMap(({ points }) => points);
  const who = shown.length < animals.length ? `${shown.length} of ${animals.length} animals, from` : "From";
  return {
    kind: "chart",
    title: `Trajectories of ${name}`,
    caption: `${who} ${rounded(times[first])} s to ${rounded(times[end - 1])} s.`,
    xLabel: `x (${unit})`,
    yLabel: `y (${unit})`,
    legend: series[0]?.name === undefined ? undefined : "animal",
    topView: topViewOf(boundsAround(places, tank), wallsOf(tank), 0.03),
    series,
  };
}

/** One kind of grid of all the maps, taken together. `valueOf` gets a cell's count and sum, and the count of all. */
function cellsOf(
  maps: readonly PlaceMaps[],
  kind: "occupancy" | "neighbours" | "turning" | "speeding",
  valueOf: (count: number, sum: number, total: number) => number,
): Pick<HeatMap, "kind" | "xs" | "ys" | "values"> {
  const grids = maps.map((each) => each[kind]);
  const [{ bounds, columns, rows }] = grids;
  const middles = (from: number, to: number, cells: number): string[] =>
    Array.from({ length: cells }, (_, at) => rounded(from + ((at + 0.5) * (to - from)) / cells));
  const total = sum(grids, (grid) => grid.total);
  const [xs, ys] = [middles(bounds.left, bounds.right, columns), middles(bounds.bottom, bounds.top, rows)];
  const sumAt = (list: "counts" | "sums", at: number): number => sum(grids, (grid) => grid[list][at]);
  const cell = (at: number): number => valueOf(sumAt("counts", at), sumAt("sums", at), total);
  return { kind: "heat", xs, ys, values: ys.map((_, row) => xs.map((__, column) => cell(row * columns + column))) };
}

/** Where the colours end: a few extreme cells would leave all others alike. */
const topOf = (values: HeatMap["values"], share: number): number =>
  quantile(sortedValues(values.flat().map(Math.abs)), share);

export function occupancyFigure(name: string, maps: PlaceMaps, tank: MeasuredTank, unit: string): HeatMap {
  const cells = cellsOf([maps], "occupancy", (count, _, total) => (count > 0 ? (100 * count) / total : NaN));
  return {
    ...cells,
    title: `Places of ${name}`,
    caption: "No animal came to the blank cells. The fullest 1% of the cells share the last colour.",
    xLabel: `x (${unit})`,
    yLabel: `y (${unit})`,
    valueLabel: "share of time (%)",
    range: [0, topOf(cells.values, 0.99)],
    topView: topViewOf(maps.occupancy.bounds, wallsOf(tank)),
  };
}

/** Where neighbours are around an animal, and what it does then. */
export function neighbourFigures(name: string, maps: readonly PlaceMaps[], unit: string): HeatMap[] {
  const { bounds } = maps[0].neighbours;
  if (!(bounds.top > 0) || maps.every(({ neighbours }) => neighbours.total === 0)) return [];
  const arrow = pointsIn(ARROW.map((value) => (value * bounds.top) / 80));
  const frame = {
    xLabel: `distance to the right (${unit})`,
    yLabel: `distance ahead (${unit})`,
    topView: topViewOf(bounds, [arrow]),
  };
  const response = (kind: "turning" | "speeding", title: string, valueLabel: string): HeatMap[] => {
    const cells = cellsOf(maps, kind, (count, sum) => (count >= FEWEST_IN_CELL ? sum / count : NaN));
    const top = topOf(cells.values, 0.95);
    const caption = `The mean in the next frame, by the nearest neighbour's place. Cells with under ${FEWEST_IN_CELL} values are blank.`;
    return top >= 0 ? [{ ...cells, ...frame, title, caption, valueLabel, diverging: true, range: [-top, top] }] : [];
  };
  return [
    {
      ...cellsOf(maps, "neighbours", (count, _, total) => (100 * count) / total),
      ...frame,
      title: `Neighbours in ${name}`,
      caption: "The animal is in the middle, and heads up.",
      valueLabel: "share of neighbours (%)",
    },
    ...response("turning", `Turning by neighbour in ${name}`, "turn to the left (deg/s)"),
    ...response("speeding", `Speeding up by neighbour in ${name}`, `change of speed (${unit}/s²)`),
  ];
}
