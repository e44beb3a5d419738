import { density } from "../analysis/plot/density.js";
import { colourOf, type PlotPoint, type XyChart } from "../analysis/plot/figure.js";
import { distributionFigure, trajectoryFigure } from "../analysis/recordings/figures.js";
import { fixed, interval, labelOf, rounded, sentences, tableOf, whole } from "../analysis/report.js";
import type { AnalysisReport, ReportSection } from "../analysis/report.js";
import { TRACK_MEASURES, unitOfMeasure } from "../tracks/measures/names.js";
import { CHECK_RUNS, comparedRules, type ComparedModel } from "./check.js";
import type { FittedParameter, ParameterEstimate } from "./parameters.js";
import type { FitPlan } from "./plan.js";
import type { FitResult } from "./result.js";

const TRAJECTORY_SECONDS = 30;

/** `draws` has the values of each parameter, and `models` the fitted one and then any that it is compared with. */
export function fitReport(
  result: FitResult,
  { parameters, real }: FitPlan,
  { draws, isRough }: { draws: readonly number[][]; isRough: boolean },
  models: readonly ComparedModel[],
): AnalysisReport {
  const { distance, realDistance, runs, generations, notes } = result;
  const method = isRough
    ? "a Gaussian kernel around the nearest runs"
    : "a regression of the summaries on the parameters (Leuenberger and Wegmann, Genetics 184, 2010)";
  return {
    title: "The fitted model",
    facts: [
      [fixed(distance, 3), real ? "distance from the held-back part" : "distance from the targets"],
      ...(real ? [[fixed(realDistance!, 3), "real against real"] as const] : []),
      [whole(runs), "runs"],
    ],
    notes,
    sections: [
      ...(real ? recordingSections(result, real, models) : [targetSection(result)]),
      parameterSection(result, parameters, draws),
    ],
    methods: sentences(
      `The parameters were estimated by sequential approximate Bayesian computation, with ${whole(runs)} runs in ${generations} generations, uniform or log-uniform priors, and ${method}. Intervals hold the central 95% of the posterior.`,
      real &&
        `Real and simulated animals were measured every ${real.protocol.interval} s. The summaries were the means of each measure between its quantiles. Every fourth of twelve blocks of time was held back. Distances are earth mover's distances between the 2nd and 98th percentiles, in units of the recording's spread, over ${CHECK_RUNS} runs of the fitted model.`,
    ),
  };
}

function remarkOn({ settled, atEdge }: ParameterEstimate): string {
  return !settled ? "not settled" : atEdge ? `at the ${atEdge} edge` : "";
}

function parameterSection(
  result: FitResult,
  parameters: readonly FittedParameter[],
  draws: readonly number[][],
): ReportSection {
  const rows = Object.entries(result.parameters).map(([name, each]) => [
    labelOf({ name, unit: each.unit }),
    remarkOn(each),
    rounded(each.estimate),
    interval(each),
    interval({ low: each.range[0], high: each.range[1] }),
  ]);
  const figures = parameters.map((parameter, at) => posteriorFigure(parameter, draws[at]));
  const head = ["parameter", "remark", "estimate", "95% interval", "range"];
  return { title: "Parameters", lines: [], figures, tables: tableOf("Estimates", head, rows, { labels: 2 }) };
}

/** Over the whole range and in the prior's scale, so that a parameter that is not settled looks flat. */
export function posteriorFigure({ key, unit, from, to, log }: FittedParameter, draws: readonly number[]): XyChart {
  const sorted = Float64Array.from(draws).sort();
  const places = log ? sorted.map(Math.log) : sorted;
  const bins = density(places, [places[0], places.at(-1)!], 20).map(({ x, y }) => ({ x: log ? Math.exp(x) : x, y }));
  const none = (x: number): PlotPoint => ({ x, y: 0 });
  const points = [...[from, sorted[0]].map(none), ...bins, ...[sorted.at(-1)!, to].map(none)];
  const series = [{ style: "line", colour: colourOf(0), points } as const];
  const labels = { xLabel: labelOf({ name: key, unit }), yLabel: "share of draws (%)" };
  return { kind: "chart", title: `Posterior of ${key}`, ...labels, logX: log, fromZero: true, series };
}

function targetSection({ targets = [] }: FitResult): ReportSection {
  const rows = targets.map(({ measure, unit, target, mean, sd }) => [
    labelOf({ name: measure, unit }),
    ...[target, mean, sd].map((value) => rounded(value)),
  ]);
  const note = `Over ${CHECK_RUNS} runs of the fitted model.`;
  const tables = tableOf("Targets", ["measure", "target", "mean", "sd"], rows, { note });
  return { title: "Targets", lines: [], figures: [], tables };
}

function recordingSections(
  { measures = [], distance, realDistance, comparison }: FitResult,
  real: NonNullable<FitPlan["real"]>,
  models: readonly ComparedModel[],
): ReportSection[] {
  const names = ["the fitted model", "the other model"];
  const cells = (...values: (number | undefined)[]): string[] =>
    values.flatMap((value) => (value === undefined ? [] : fixed(value, 3)));
  const head = ["measure", "model to fitted part", "model to held-back part", "real against real"];
  if (comparison) head.push("other model to held-back part");
  const rows = measures.map(({ measure, fitted, heldBack, real, other }) => {
    return [TRACK_MEASURES[measure].title, ...cells(fitted, heldBack, real, other)];
  });
  const meanFitted = measures.reduce((sum, { fitted }) => sum + fitted / measures.length, 0);
  rows.push(["mean", ...cells(meanFitted, distance, realDistance, comparison?.distance)]);
  const note =
    "0 is alike, and 1 a shift by the recording's whole spread. Real against real is the fitted part against the held-back one, so a model can hardly do better.";
  const tables = tableOf("Distances", head, rows, { note });
  const distributions = comparedRules(real).map(({ measure }, at) => {
    const figure = distributionFigure(TRACK_MEASURES[measure].title, unitOfMeasure(measure, "cm"), [
      { name: "real, held back", sorted: real.heldBack[measure] },
      { name: "real, fitted part", sorted: real.fitted[measure] },
      ...models.map(({ samples }, index) => ({ name: names[index], sorted: samples[measure] })),
    ]);
    const [model, itself] = cells(measures[at].heldBack, measures[at].real);
    const caption = `Distance from the held-back part: the model ${model}, real ${itself}. ${figure.caption ?? ""}`;
    return { ...figure, caption: caption.trim() };
  });
  const verdicts = {
    this: `This model is closer to the held-back part than that of ${comparison?.with}.`,
    other: `The model of ${comparison?.with} is closer to the held-back part than this one.`,
    neither: `This model and that of ${comparison?.with} are equally close, within the scatter of their runs.`,
  };
  const shown = [{ recording: real.recording, tank: real.trials[0].tank }, ...models];
  const trajectories = shown.map(({ recording, tank }, at) =>
    trajectoryFigure(["the real animals", ...names][at], recording, tank, "cm", (time) => time <= TRAJECTORY_SECONDS),
  );
  const lines = comparison ? [verdicts[comparison.closer]] : [];
  return [
    { title: "Real and simulated", lines, figures: distributions, tables },
    { title: "Trajectories", lines: [], figures: trajectories, tables: [] },
  ];
}
