/** NaN stands for a missing value throughout. `low` and `high` bound an interval. */
export interface PlotPoint {
  readonly x: number;
  readonly y: number;
  readonly low?: number;
  readonly high?: number;
}

export const numbersOf = ({ x, y, low = NaN, high = NaN }: PlotPoint): number[] => [x, y, low, high];

export interface PlotSeries {
  /** For the legend. */
  readonly name?: string;
  /** Marks with error bars, a line with a band, or a faint cloud behind the others. */
  readonly style: "marks" | "line" | "cloud";
  readonly colour: string;
  readonly points: readonly PlotPoint[];
  /** For a line that crosses itself and others, such as a trajectory. */
  readonly thin?: boolean;
}

/** A place seen from above. Both axes have one scale, so shapes keep their form. */
export interface TopView {
  readonly x: readonly [number, number];
  readonly y: readonly [number, number];
  /** Closed lines to draw over the data, such as a tank's wall. */
  readonly outlines: readonly (readonly PlotPoint[])[];
}

interface Frame {
  readonly title: string;
  /** What its files are named after, if not the title. */
  readonly fileTitle?: string;
  readonly caption?: string;
  readonly xLabel: string;
  readonly yLabel: string;
  /** A heat map's cells then divide it evenly. */
  readonly topView?: TopView;
}

export interface XyChart extends Frame {
  readonly kind: "chart";
  /** The names of x = 0, 1, 2 and so on. Marks on such an axis are not joined. */
  readonly categories?: readonly string[];
  readonly logX?: boolean;
  /** Whether the y axis must show 0. */
  readonly fromZero?: boolean;
  /** Where the ticks of x go, if there is room. */
  readonly ticks?: readonly number[];
  readonly legend?: string;
  readonly series: readonly PlotSeries[];
}

export interface HeatMap extends Frame {
  readonly kind: "heat";
  readonly valueLabel: string;
  /** The values at the two ends of the colours, if not the least and the greatest. */
  readonly range?: readonly [number, number];
  /** Blue below the middle of the range and red above, for values with a sign. */
  readonly diverging?: boolean;
  readonly xs: readonly string[];
  readonly ys: readonly string[];
  /** By row from the bottom, then by column. */
  readonly values: readonly (readonly number[])[];
}

/** A figure as data, from which the SVG and each script draw it. */
export type Figure = XyChart | HeatMap;

/** Distinguishable with common colour blindness, on white and on dark grey. */
const COLOURS = ["#2b7bd0", "#e0770e", "#1a9e77", "#c65fa5", "#b59b00", "#45b0dd", "#d4473a", "#8a8f98"];
export const MAX_LINES = COLOURS.length;
export const colourOf = (index: number): string => COLOURS[index % COLOURS.length];

/** From dark to light, so that the order survives printing in grey. */
export const RAMP = ["#3b1c66", "#39568c", "#22908c", "#5cc863", "#f6e62b"];

export const DIVERGING_RAMP = ["#1c5aa0", "#86b6da", "#f3f1ee", "#eb9c7b", "#ab1f2c"];

/** Red, green and blue, from 0 to 255. */
export const channelsOf = (colour: string): number[] => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

export function rampColour(share: number, ramp = RAMP): string {
  const place = Math.min(0.9999, Math.max(0, share)) * (ramp.length - 1);
  const [from, to] = ramp.slice(Math.floor(place)).map(channelsOf);
  const mixed = from.map((value, at) => Math.round(value + (to[at] - value) * (place % 1)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
