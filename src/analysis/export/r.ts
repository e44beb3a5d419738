import { render } from "../../project/templates.js";
import { DIVERGING_RAMP, RAMP, type Figure } from "../plot/figure.js";
import { labelOf, oneLine, sentences, uniqueNamer } from "../report.js";
import { pairsOf } from "../sweep/comparisons.js";
import type { Design, RunFactor } from "../sweep/design.js";
import { groupingsOf } from "../sweep/groups.js";
import type { Run } from "../sweep/runs.js";
import type { MeasureSensitivity } from "../sweep/sensitivity.js";
import { BLOCK, type Statistics } from "../sweep/statistics.js";
import { csv, guarded, recordsCsv } from "./csv.js";

const RESERVED =
  "if else repeat while function for in next break true false null inf nan na na_integer_ run replicate".split(" ");

const quote = (text: string): string => JSON.stringify(oneLine(text));
const vector = (items: readonly (string | number)[]): string => `c(${items.join(", ")})`;
const strings = (texts: readonly string[]): string => vector(texts.map(quote));

export function rFigures(figures: ReadonlyMap<string, Figure>): string {
  const calls = [...figures].map(([name, figure]) => {
    const texts = [`figures/${name}.csv`, figure.title, figure.xLabel, figure.yLabel];
    const frame = [...texts, ...(figure.kind === "heat" ? [figure.valueLabel] : [])].map(quote).join(", ");
    const named = Object.entries({ ...argumentsOf(figure), asp: figure.topView && 1 }).filter(([, value]) => value);
    const all = [frame, ...named.map((pair) => pair.join(" = "))];
    return `${figure.kind === "heat" ? "heat_map" : "chart"}(${all.join(",\n  ")})`;
  });
  return render("analysis/figures.R", { ramp: strings(RAMP), calls: calls.join("\n") });
}

/** Those that are empty are left out. */
function argumentsOf(figure: Figure): Record<string, string | false | undefined> {
  if (figure.kind === "heat") {
    const { xs, ys, diverging, range } = figure;
    const colours = diverging && strings(DIVERGING_RAMP);
    return { xs: strings(xs), ys: strings(ys), colours, limits: range && vector(range) };
  }
  const { series, categories, logX, legend } = figure;
  return {
    styles: strings(series.map(({ style }) => style)),
    colours: strings(series.map(({ colour }) => colour)),
    names: series.every(({ name }) => name !== undefined) && strings(series.map(({ name }) => name!)),
    key: legend && quote(legend),
    categories: categories && strings(categories),
    log: logX && '"x"',
  };
}

/** The observations, under names that R takes as they are, and a script that makes the report's tests with base R. */
export function* rStatistics(design: Design, statistics: readonly Statistics[]): Generator<[string, string]> {
  const { factors, observations, paired, options } = design;
  const groupings = groupingsOf(design);
  const unique = uniqueNamer("_", RESERVED);
  const nameOf = (name: string): string => unique(/^[a-z]/i.test(name) ? name : `x ${name}`);
  const ids = new Map(factors.map((factor) => [factor, nameOf(factor.name)]));
  const ranges = new Map(
    factors.filter(({ binned }) => binned).map((factor) => [factor, nameOf(`${factor.name} range`)]),
  );
  const tested = statistics.map((each) => ({ ...each, id: nameOf(each.measure.name) }));

  const row = (run: Run): unknown[] => [
    run.run,
    run.replicate,
    ...factors.map(({ index }) => run.parameters[index]),
    ...[...ranges.keys()].map((factor) => factor.levelOf(run) + 1),
    ...tested.map(({ measure }) => run.measures[measure.index]),
  ];
  const header = ["run", "replicate", ...ids.values(), ...ranges.values(), ...tested.map(({ id }) => id)];
  yield ["data.csv", csv([header, ...observations.map(row)])];

  const texts = factors.filter(({ positions }) => !positions);
  const columns = (some: readonly RunFactor[]): string =>
    strings(some.map((factor) => ranges.get(factor) ?? ids.get(factor)!));
  const termOf = (name: string): string => {
    const factor = factors.find((each) => each.name === name);
    if (!factor || name === BLOCK) return "factor(replicate)";
    return factor.positions && !factor.binned ? `factor(${ids.get(factor)})` : ids.get(factor)!;
  };
  const compared = groupings.flatMap((grouping) => {
    const cell = (group: number): string => {
      const values = grouping.groups[group].levels.map((level, at) => {
        const { positions, levels } = grouping.factors[at];
        return positions?.[level] ?? quote(guarded(levels[level]));
      });
      return `list(${values.join(", ")})`;
    };
    const by = columns(grouping.factors);
    return pairsOf(design, grouping).map(([a, b]) => `  list(by = ${by}, group = ${cell(a)}, versus = ${cell(b)})`);
  });
  const analyses = tested.map(({ id, measure, terms, regression }) =>
    sentences(
      `heading(${quote(labelOf(measure))})`,
      ...groupings.map((grouping) => `print(means("${id}", ${columns(grouping.factors)}))`),
      compared.length > 0 && `print(compare("${id}"))`,
      regression.length > 0 && `print(summary(lm(${id} ~ ${[...ids.values()].join(" + ")}, runs)))`,
      terms.length > 0 && `print(type_2(${id} ~ ${terms.map((term) => term.map(termOf).join(":")).join(" + ")}))`,
    ).join("\n"),
  );
  const levels = texts.map((factor) => {
    const column = `runs$${ids.get(factor)}`;
    return `${column} <- factor(${column}, unique(${strings(factor.levels.map(guarded))}))`;
  });
  const values = {
    classes: strings(header.map((id) => (texts.some((factor) => ids.get(factor) === id) ? "character" : "numeric"))),
    levels: levels.join("\n"),
    parameters: columns(factors),
    confidence: options.confidence,
    correction: quote(options.correction),
    paired: paired ? "TRUE" : "FALSE",
    pairs: compared.join(",\n"),
    analyses: analyses.join("\n\n"),
  };
  yield ["statistics.R", render("analysis/statistics.R", values)];
}

/** Each point of the design with its value, and a script that works out the indices from those with base R. */
export function* rSensitivity(all: readonly MeasureSensitivity[], confidence: number): Generator<[string, string]> {
  const points = all.flatMap(({ design: { kind, parameters, moved = [], steps = [] }, measure, group = "", samples }) =>
    [...samples].flatMap(([sample, values]) =>
      values.map((value, point) => {
        const where = { measure: measure.name, group, sample: sample + 1, point: point + 1, value: value.mean };
        const move = point > 0 ? sample * parameters.length + point - 1 : NaN;
        return kind === "sobol"
          ? { ...where, parameter: parameters[point - 2], noise: value.noise, sameAs: values.indexOf(value) + 1 }
          : { ...where, parameter: parameters[moved[move]], step: steps[move] };
      }),
    ),
  );
  if (points.length === 0) return;
  yield ["sensitivity-data.csv", recordsCsv(points)];
  yield ["sensitivity.R", render("analysis/sensitivity.R", { confidence, sobol: all[0].design.kind === "sobol" })];
}
