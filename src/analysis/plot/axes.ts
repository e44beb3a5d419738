import { ticks } from "d3-array";
import { rounded, thinned } from "../report.js";
import type { TopView } from "./figure.js";
import { CHAR_WIDTH, clipped, sizeToFit, text, rotatedText } from "./svg.js";

export const WIDTH = 560;
const PLOT_HEIGHT = 250;
const TOP_VIEW_HEIGHT = 360;
/** A long channel is drawn at least this wide, so that its labels have room. */
const NARROWEST = 130;
const LONGEST_LABEL = 22;

export interface Tick {
  readonly value: number;
  readonly label: string;
}

export interface PlotAxis {
  readonly ticks: readonly Tick[];
  /** From 0 at the axis's start to 1 at its end. */
  share(value: number): number;
}

function tick(value: number): Tick {
  const clean = Number(value.toPrecision(14));
  const extreme = clean !== 0 && (Math.abs(clean) >= 1e7 || Math.abs(clean) < 1e-4);
  const [plain, exponential] = [String(clean), clean.toExponential()];
  return { value: clean, label: extreme && exponential.length < plain.length ? exponential : plain };
}

/** `margin` is the share of the range that stays free at each end. */
export function linearAxis([least, most]: readonly [number, number], margin = 0.04, steps = 5): PlotAxis {
  if (!(least <= most)) [least, most] = [0, 1];
  const flat = most - least <= 1e-12 * Math.abs(most);
  const pad = flat ? Math.abs(most) / 10 || 1 : (most - least) * margin;
  const [from, to] = [least - pad, most + pad];
  return { ticks: ticks(from, to, steps).map(tick), share: (value) => (value - from) / (to - from) };
}

export function logAxis([least, most]: readonly [number, number]): PlotAxis {
  const [from, to] = [Math.log10(least), Math.log10(most)];
  const { share } = linearAxis([from, to]);
  const values: number[] = [];
  for (let power = Math.floor(from); power <= to + 1; power++)
    for (const digit of to - from < 3 ? [1, 2, 5] : [1]) values.push(digit * 10 ** power);
  const within = values.filter((value) => Math.abs(share(Math.log10(value)) - 0.5) <= 0.5);
  return { ticks: thinned(within, 10).map(tick), share: (value) => share(Math.log10(value)) };
}

export function withTicksAt(axis: PlotAxis, values: readonly number[] = []): PlotAxis {
  const roomy = values.slice(1).every((value, at) => axis.share(value) - axis.share(values[at]) > 0.08);
  return roomy && values.length > 0
    ? { ...axis, ticks: values.map((value) => ({ value, label: rounded(value, 6) })) }
    : axis;
}

export function categoryAxis(names: readonly string[], most = 20): PlotAxis {
  const every = Math.ceil(names.length / most);
  const all = names.map((name, value) => ({ value, label: clipped(name, LONGEST_LABEL) }));
  return { ticks: all.filter(({ value }) => value % every === 0), share: (value) => (value + 0.5) / names.length };
}

export const labelWidth = ({ ticks }: PlotAxis): number =>
  CHAR_WIDTH * Math.max(1, ...ticks.map((t) => t.label.length));

/** The axes of a top view, and the size that gives both one scale within `width`. */
export function topViewAxes({ x, y }: TopView, width: number): { axes: [PlotAxis, PlotAxis]; size: [number, number] } {
  const spans = [x, y].map(([from, to]) => to - from);
  const fitting = Math.min(width / spans[0], TOP_VIEW_HEIGHT / spans[1]);
  const scale = Number.isFinite(fitting) ? fitting : NARROWEST;
  const size = spans.map((span) => Math.max(NARROWEST, span * scale)) as [number, number];
  const axes = [x, y].map(([from, to], at) => {
    const [middle, half] = [(from + to) / 2, size[at] / scale / 2];
    return linearAxis([middle - half, middle + half], 0, Math.round(size[at] / 70));
  });
  return { axes: axes as [PlotAxis, PlotAxis], size };
}

/** Where the data go, and the labels around that. */
export interface PlotLayout {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
  readonly height: number;
  readonly labels: string[];
  x(value: number): number;
  y(value: number): number;
}

export function layOut(
  { xLabel, yLabel }: { xLabel: string; yLabel: string },
  [across, up]: readonly [PlotAxis, PlotAxis],
  { top = 12, end = WIDTH - 18, size }: { top?: number; end?: number; size?: readonly [number, number] } = {},
): PlotLayout {
  const start = 36 + labelWidth(up);
  const [width, plotHeight] = size ?? [end - start, PLOT_HEIGHT];
  const left = (start + end - width) / 2;
  const [right, bottom] = [left + width, top + plotHeight];
  const x = (value: number): number => left + across.share(value) * (right - left);
  const y = (value: number): number => bottom - up.share(value) * plotHeight;
  const crowded = (labelWidth(across) + 4) * across.ticks.length > right - left;
  const height = bottom + 46 + (crowded ? 0.7 * labelWidth(across) : 0);
  const atEnd = { "text-anchor": "end" };
  const labels = [
    ...up.ticks.map(({ value, label }) => text(left - 7, y(value) + 4, label, atEnd)),
    ...across.ticks.map(({ value, label }) =>
      crowded ? rotatedText(x(value) + 3, bottom + 14, label, -45, atEnd) : text(x(value), bottom + 18, label),
    ),
    text((left + right) / 2, height - 8, xLabel, sizeToFit(xLabel, WIDTH - left)),
    rotatedText(left - start + 16, top + plotHeight / 2, yLabel, -90, sizeToFit(yLabel, plotHeight + 2 * top)),
  ];
  return { left, right, top, bottom, height, labels, x, y };
}
