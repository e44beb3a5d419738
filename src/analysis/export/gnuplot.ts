import { DIVERGING_RAMP, numbersOf, RAMP, type XyChart, type Figure, type HeatMap } from "../plot/figure.js";
import { oneLine } from "../report.js";

/** Within single quotes gnuplot runs no backquoted command and expands no macro, so none may end them early. */
const quote = (text: string): string => `'${oneLine(text).replaceAll("'", "’")}'`;

/** A tick's label is a format. */
function ticks(axis: string, names: readonly string[]): string[] {
  const every = Math.ceil(names.length / 20);
  const labels = names.flatMap((name, at) => (at % every ? [] : [`${quote(name.replaceAll("%", "%%"))} ${at}`]));
  const turn = axis === "x" && labels.join("").length > 120 ? " rotate by 45 right" : "";
  return [`set ${axis}tics noenhanced${turn} (${labels.join(", ")})`, `set ${axis}range [-0.5:${names.length - 0.5}]`];
}

const block = (name: string, rows: readonly (readonly number[])[]): string[] => [
  `$${name} << END`,
  ...rows.map((row) => row.join(" ")),
  "END",
];

function chart({ categories, logX, legend, series: all }: XyChart): string[] {
  const series = all.filter(({ points }) => points.some(({ y }) => Number.isFinite(y)));
  if (series.length === 0) return [];
  const plots = series.flatMap(({ name, style, colour, points }, at) => {
    const [data, ink, title] = [`$series${at + 1}`, `lc rgb '${colour}'`, name ? `title ${quote(name)}` : "notitle"];
    if (style === "cloud") return [`${data} using 1:2 with points pt 7 ps 0.3 ${ink} notitle`];
    const range =
      style === "line" ? "1:3:4 with filledcurves fs transparent solid 0.2 noborder" : "1:2:3:4 with yerrorbars pt 0";
    const single = categories || points.length === 1;
    const main = single ? "points pt 7 ps 0.6" : style === "line" ? "lines lw 2" : "linespoints pt 7 ps 0.6 lw 2";
    const hasRange = points.some(({ low }) => Number.isFinite(low));
    return [
      ...(hasRange ? [`${data} using ${range} ${ink} notitle`] : []),
      `${data} using 1:2 with ${main} ${ink} ${title}`,
    ];
  });
  return [
    ...(categories ? ticks("x", categories) : []),
    ...(logX ? ["set logscale x"] : []),
    `set key outside right top${legend ? ` title ${quote(legend)}` : ""}`,
    "set grid ytics",
    ...series.flatMap(({ points }, at) => block(`series${at + 1}`, points.map(numbersOf))),
    `plot ${plots.join(", \\\n     ")}`,
  ];
}

function heatMap({ xs, ys, values, valueLabel, range, diverging }: HeatMap): string[] {
  const cells = values.flatMap((row, j) => row.flatMap((value, i) => (Number.isFinite(value) ? [[i, j, value]] : [])));
  if (cells.length === 0) return [];
  return [
    ...ticks("x", xs),
    ...ticks("y", ys),
    `set cblabel ${quote(valueLabel)}`,
    `set palette defined (${(diverging ? DIVERGING_RAMP : RAMP).map((colour, at) => `${at} '${colour}'`).join(", ")})`,
    ...(range && range[1] > range[0] ? [`set cbrange [${range.join(":")}]`] : []),
    ...block("cells", cells),
    "plot $cells using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc palette notitle",
  ];
}

/** Draws every figure again, from numbers that are in the script. */
export function gnuplotScript(figures: ReadonlyMap<string, Figure>): string {
  const parts = [...figures].flatMap(([name, figure]) => {
    const body = figure.kind === "chart" ? chart(figure) : heatMap(figure);
    const labels = [
      `set title ${quote(figure.title)}`,
      `set xlabel ${quote(figure.xLabel)}`,
      `set ylabel ${quote(figure.yLabel)}`,
      ...(figure.topView ? ["set size ratio -1"] : []),
    ];
    return body.length > 0 ? ["", "reset", `set output 'gnuplot-${name}.svg'`, ...labels, ...body] : [];
  });
  const head = [
    "# Draws the report's figures as gnuplot-*.svg: gnuplot figures.gp",
    "set encoding utf8",
    "set terminal svg size 760,480 noenhanced background 'white'",
  ];
  return [...head, ...parts, "", "unset output", ""].join("\n");
}
