import { render } from "../../project/templates.js";
import { channelsOf, numbersOf, type Figure } from "../plot/figure.js";
import { labelOf, oneLine } from "../report.js";
import type { Design } from "../sweep/design.js";
import type { Statistics } from "../sweep/statistics.js";

/** Either kind of quotation mark ends a string, and a label that starts with $ or < would be set as a formula. */
const quote = (text: string): string => `"${oneLine(text).replace(/["']/g, "$&$&").replace(/^[$<]/, " $&")}"`;
const strings = (texts: readonly string[]): string => `[${texts.map(quote).join(", ")}]`;
const number = (value: number): string => (Number.isFinite(value) ? String(value) : "%nan");
const matrix = (rows: readonly (readonly number[])[]): string =>
  `[${rows.map((row) => row.map(number).join(", ")).join("\n  ")}]`;

export function scilabFigures(figures: ReadonlyMap<string, Figure>): string {
  const calls = [...figures.values()].map((figure) => {
    const labels = strings([figure.title, figure.xLabel, figure.yLabel]);
    if (figure.kind === "heat")
      return `heat_map(${labels}, ${strings(figure.xs)}, ${strings(figure.ys)}, ${matrix(figure.values)});`;
    const series = figure.series
      .filter(({ points }) => points.length > 0)
      .map(({ name = "", style, colour, points }) => {
        const [rgb, rows] = [matrix([channelsOf(colour)]), matrix(points.map(numbersOf))];
        return `struct("name", ${quote(name)}, "style", "${style}", "rgb", ${rgb}, "points", ${rows})`;
      });
    return `chart(${labels}, ${strings(figure.categories ?? [])}, ${figure.logX ? "%t" : "%f"}, list(${series.join(", ..\n  ")}));`;
  });
  return render("analysis/figures.sce", { calls: calls.join("\n") });
}

/** The observations as a plain matrix, and a script that works out the means and regressions from it. */
export function* scilabStatistics(design: Design, statistics: readonly Statistics[]): Generator<[string, string]> {
  const { factors, observations } = design;
  const measures = statistics.map(({ measure }) => measure);
  const rows = observations.map((run) => {
    const levels = factors.map((factor) => factor.levelOf(run) + 1);
    const values = factors.map(({ positions, index }) => (positions ? run.parameters[index] : NaN));
    return [...levels, ...values, ...measures.map(({ index }) => run.measures[index])]
      .join(",")
      .replaceAll("NaN", "Nan");
  });
  yield ["data.scilab.txt", `${rows.join("\n")}\n`];
  const values = {
    parameters: strings(factors.map(labelOf)),
    levels: factors.map(({ levels }) => strings(levels)).join(", "),
    measures: strings(measures.map(labelOf)),
    confidence: design.options.confidence,
  };
  yield ["statistics.sce", render("analysis/statistics.sce", values)];
}
