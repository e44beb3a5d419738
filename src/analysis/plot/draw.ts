import { interval, rounded } from "../report.js";
import { extent } from "../stats/describe.js";
import { categoryAxis, labelWidth, layOut, linearAxis, logAxis, topViewAxes, WIDTH, withTicksAt } from "./axes.js";
import type { PlotAxis, PlotLayout } from "./axes.js";
import { DIVERGING_RAMP, RAMP, rampColour } from "./figure.js";
import type { Figure, HeatMap, PlotPoint, PlotSeries, TopView, XyChart } from "./figure.js";
import { CHAR_WIDTH, clipped, dots, element, image, line, path, rotatedText, sizeToFit, text, tooltip } from "./svg.js";
import type { SvgPoint } from "./svg.js";

const INK = "currentColor";
const KEY_STEPS = 50;
/** In pixels: from one error bar to the next at the same x, and from the first to the last. */
const BAR_GAP = { each: 8, all: 36 };

/** The figure as an SVG image. */
export const draw = (figure: Figure): string => (figure.kind === "chart" ? drawChart(figure) : drawHeatMap(figure));

function drawChart(chart: XyChart): string {
  const points = chart.series.flatMap((series) => series.points);
  const xs = extent(points.map(({ x }) => x));
  const scale = chart.categories ? categoryAxis(chart.categories) : chart.logX ? logAxis(xs) : linearAxis(xs);
  const heights = points.flatMap(({ y, low = y, high = y }) => [y, low, high]);
  const ys = extent(chart.fromZero ? [0, ...heights] : heights);
  const view = chart.topView && topViewAxes(chart.topView, WIDTH - 100);
  const axes = view?.axes ?? ([withTicksAt(scale, chart.ticks), linearAxis(ys)] as const);
  const legend = legendOf(chart);
  const layout = layOut(chart, axes, { top: 12 + legend.height, size: view?.size });
  const shifts = shiftsOf(chart, layout);
  const grid = view
    ? []
    : axes[1].ticks.map(({ value }) => `${line([[layout.left, layout.y(value)]])}H${layout.right}`);
  return image(chart.title, WIDTH, layout.height, [
    path(grid.join(""), INK, { "stroke-opacity": "0.08" }),
    axisLines(axes, layout),
    ...layout.labels,
    ...chart.series.flatMap((series) => drawSeries(series, shifted(layout, shifts.get(series) ?? 0), chart)),
    outlinesOf(chart.topView, layout),
    ...legend.parts,
  ]);
}

/** Sets marks that share their x side by side, so that no error bar covers another. Dots go with the marks of their colour. */
function shiftsOf({ series }: XyChart, { x }: PlotLayout): Map<PlotSeries, number> {
  const marked = series.filter(({ style }) => style === "marks");
  const all = marked.flatMap(({ points }) => points.map((point) => x(point.x)));
  const places = [...new Set(all)].sort((a, b) => a - b);
  if (marked.length < 2 || places.length === all.length) return new Map();
  const room = Math.min(BAR_GAP.all, ...places.slice(1).map((place, at) => 0.7 * (place - places[at])));
  const gap = Math.min(BAR_GAP.each, room / (marked.length - 1));
  const shifts = new Map(marked.map(({ colour }, at) => [colour, gap * (at - (marked.length - 1) / 2)]));
  return new Map(series.map((each) => [each, each.style === "line" ? 0 : (shifts.get(each.colour) ?? 0)]));
}

const shifted = (layout: PlotLayout, by: number): PlotLayout => ({ ...layout, x: (value) => layout.x(value) + by });

function axisLines([across, up]: readonly [PlotAxis, PlotAxis], layout: PlotLayout): string {
  const { left, right, top, bottom, x, y } = layout;
  const corners: SvgPoint[] = [
    [left, top],
    [left, bottom],
    [right, bottom],
  ];
  const ticks = [
    ...across.ticks.map(({ value }) => `${line([[x(value), bottom]])}v4`),
    ...up.ticks.map(({ value }) => `${line([[left, y(value)]])}h-4`),
  ];
  return path(line(corners) + ticks.join(""), INK, { "stroke-opacity": "0.8" });
}

function outlinesOf(view: TopView | undefined, { x, y }: PlotLayout): string {
  const closed = view?.outlines.map((corners) => `${line(corners.map((corner) => [x(corner.x), y(corner.y)]))}z`) ?? [];
  return path(closed.join(""), "#8a8f98", { "stroke-width": 1.5, "stroke-linejoin": "round" });
}

function drawSeries(series: PlotSeries, { x, y }: PlotLayout, { categories }: XyChart): string[] {
  const { name, style, colour, points, thin } = series;
  const at = (point: PlotPoint, value = point.y): SvgPoint => [x(point.x), y(value)];
  const known = points.filter((point) => Number.isFinite(point.y));
  const places = known.map((point) => at(point));
  if (style === "cloud") return [dots(places, colour, places.length > 200 ? 4 : 6, { "stroke-opacity": "0.5" })];

  const stroke = {
    "stroke-width": thin ? 0.9 : 1.8,
    "stroke-opacity": thin ? "0.85" : undefined,
    "stroke-linejoin": "round",
  };
  const stretches = unbroken(points, (point) => point.y);
  const joined = path(stretches.map((stretch) => line(stretch.map((point) => at(point)))).join(""), colour, stroke);
  if (style === "line") {
    const bands = unbroken(points, (point) => point.low).map((band) =>
      line([...band.map((point) => at(point, point.high)), ...band.reverse().map((point) => at(point, point.low))]),
    );
    const alone = stretches.filter((stretch) => stretch.length === 1).map(([point]) => at(point));
    return [
      path(bands.join(""), "none", { fill: colour, "fill-opacity": "0.18" }),
      joined,
      dots(alone, colour, thin ? 1 : 3),
    ];
  }
  const bars = known
    .filter((point) => Number.isFinite(point.low))
    .flatMap((point) => [point.low, point.high].map((end) => `${line([at(point), at(point, end)])}m-3 0h6`));
  const marks = known.map((point, index) => {
    const { low = NaN, high = NaN } = point;
    const words = `${name ? `${name}: ` : ""}${rounded(point.y)}${low <= high ? ` (${interval({ low, high })})` : ""}`;
    return element("circle", { cx: places[index][0], cy: places[index][1], r: 3.5, fill: colour }, tooltip(words));
  });
  return [categories ? "" : joined, path(bars.join(""), colour, { "stroke-width": 1.4 }), ...marks];
}

/** The stretches between missing values. */
function unbroken(points: readonly PlotPoint[], valueOf: (point: PlotPoint) => number | undefined): PlotPoint[][] {
  const stretches: PlotPoint[][] = [[]];
  for (const point of points) {
    if (Number.isFinite(valueOf(point))) stretches.at(-1)!.push(point);
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

function legendOf({ legend, series }: XyChart): { parts: string[]; height: number } {
  const named = series.filter(({ name }) => name !== undefined);
  if (named.length === 0) return { parts: [], height: 0 };
  const parts: string[] = [];
  let [x, y] = [12, 16];
  for (const { name, colour } of [...(legend ? [{ name: `${legend}:`, colour: "" }] : []), ...named]) {
    const label = clipped(name!, 50);
    const indent = colour ? 14 : 0;
    if (x + indent + CHAR_WIDTH * label.length > WIDTH) [x, y] = [12, y + 18];
    parts.push(colour && dots([[x + 5, y - 4]], colour, 9), text(x + indent, y, label, { "text-anchor": "start" }));
    x += indent + CHAR_WIDTH * label.length + 12;
  }
  return { parts, height: y + 2 };
}

function drawHeatMap(map: HeatMap): string {
  const { xs, ys, values, topView } = map;
  const ramp = map.diverging ? DIVERGING_RAMP : RAMP;
  const key = linearAxis(map.range ?? extent(values.flat()), 0, 5);
  const end = WIDTH - 62 - labelWidth(key);
  const view = topView && topViewAxes(topView, end - 75);
  const axes = view?.axes ?? ([categoryAxis(xs), categoryAxis(ys, 16)] as const);
  const layout = layOut(map, axes, { end, size: view?.size });
  const { right, top, bottom } = layout;
  const [left, far] = (topView?.x ?? [-0.5, xs.length - 0.5]).map(layout.x);
  const [low, high] = (topView?.y ?? [-0.5, ys.length - 0.5]).map(layout.y);
  const [width, height] = [(far - left) / xs.length, (low - high) / ys.length];
  const cells = values.flatMap((row, j) =>
    row.flatMap((value, i) => {
      if (!Number.isFinite(value)) return [];
      const [x, y, share] = [left + (i + 0.5) * width, low - (j + 0.5) * height, key.share(value)];
      // A little overlap hides the seams that rounding would leave.
      const box = { x: x - width / 2, y: y - height / 2, width: width + 0.4, height: height + 0.4 };
      const fill = rampColour(share, ramp);
      if (topView) return [element("rect", { ...box, fill })];
      const label = rounded(value, 3);
      const fits = height >= 16 && width >= CHAR_WIDTH * Math.max(6, label.length);
      return [
        element("rect", { ...box, fill }, tooltip(`${xs[i]}, ${ys[j]}: ${rounded(value)}`)),
        fits ? text(x, y + 4, label, { fill: share > 0.55 ? "#111" : "#fff", "font-size": 11 }) : "",
      ];
    }),
  );
  const band = (bottom - top) / KEY_STEPS;
  const bar = Array.from({ length: KEY_STEPS }, (_, step) => {
    const [y, fill] = [bottom - (step + 1) * band, rampColour((step + 0.5) / KEY_STEPS, ramp)];
    return element("rect", { x: right + 14, y, width: 12, height: band + 0.4, fill });
  });
  const fit = sizeToFit(map.valueLabel, bottom + top);
  return image(map.title, WIDTH, layout.height, [
    element("g", { "shape-rendering": "crispEdges" }, [...cells, ...bar].join("")),
    ...key.ticks.map(({ value, label }) =>
      text(right + 31, bottom - key.share(value) * (bottom - top) + 4, label, { "text-anchor": "start" }),
    ),
    rotatedText(right + 52 + labelWidth(key), (top + bottom) / 2, map.valueLabel, -90, fit),
    view ? axisLines(axes, layout) : "",
    outlinesOf(topView, layout),
    ...layout.labels,
  ]);
}
