import { Moments } from "../../system/moments.js";
import { colourOf, type PlotPoint, type XyChart } from "../plot/figure.js";
import {
  interval,
  labelOf,
  percent,
  rounded,
  thinned,
  whole,
  type NameAndUnit,
  type ReportSection,
} from "../report.js";
import { estimateOf, type Estimate } from "../stats/describe.js";
import type { Run, RunValue, SweepData } from "./runs.js";

const MAX_CLOUD = 1500;
const MAX_DRAWN = 12;

/** The setting that a search chose, and the measure there, from runs that had no part in the choice. */
export interface SearchBest extends Estimate {
  readonly measure: string;
  readonly parameters: Readonly<Record<string, RunValue>>;
}

export const SEARCH_METHOD =
  "The search surveys the ranges evenly, goes on from the best point by CMA-ES, compares four finalists, and then runs the winner with new seeds. The mean and Student's interval are from those last runs alone. The interval is of the measure, and does not say how near the setting is to the true optimum. Later settings depend on earlier results, so there are no tests.";

const measureIndex = ({ record }: SweepData): number =>
  record.measures.findIndex(({ name }) => name === record.search?.measure);

const confirmingRuns = ({ record: { search }, runs }: SweepData): Run[] =>
  runs.filter(({ run }) => search && run >= search.confirmedFrom);

/** Nothing unless the experiment is a search that has come to its last runs. */
export function bestOf(sweep: SweepData, confidence: number): SearchBest | undefined {
  const [runs, index] = [confirmingRuns(sweep), measureIndex(sweep)];
  if (runs.length === 0 || index < 0) return undefined;
  return {
    measure: sweep.record.measures[index].name,
    parameters: Object.fromEntries(sweep.record.parameters.map(({ name }, at) => [name, runs[0].parameters[at]])),
    ...estimateOf(Moments.of(runs.map(({ measures }) => measures[index])), confidence),
  };
}

const withUnit = (value: RunValue, { unit }: NameAndUnit): string =>
  `${typeof value === "number" ? rounded(value, 5) : value}${unit ? ` ${unit}` : ""}`;

/** The result in words. */
export function describeBest(sweep: SweepData, best: SearchBest | undefined, confidence: number): string[] {
  if (!best) return ["The search has not chosen a setting yet."];
  if (best.n === 0) return [`The search found no setting at which ${best.measure} has a value.`];
  const { parameters, measures, search } = sweep.record;
  const setting = parameters.map((each) => `${each.name} = ${withUnit(best.parameters[each.name], each)}`).join(", ");
  const bounds = best.sd > 0 ? ` (${percent(confidence)} CI ${interval(best)})` : "";
  return [
    `The ${search!.aim === "maximize" ? "largest" : "smallest"} ${best.measure} was found at ${setting}.`,
    `In ${whole(best.n)} new runs there, its mean is ${withUnit(best.mean, measures[measureIndex(sweep)])}${bounds}.`,
  ];
}

export function searchSection(sweep: SweepData, best: SearchBest | undefined, confidence: number): ReportSection[] {
  const index = measureIndex(sweep);
  if (index < 0) return [];
  const { parameters, measures } = sweep.record;
  const measure = measures[index];
  const chart = (xLabel: string, name: string, xOf: (run: Run) => number, categories?: string[]): XyChart => {
    const points = thinned(sweep.runs, MAX_CLOUD).map((run): PlotPoint => ({ x: xOf(run), y: run.measures[index] }));
    const chosen = best ? [{ x: xOf(confirmingRuns(sweep)[0]), y: best.mean, low: best.low, high: best.high }] : [];
    return {
      kind: "chart",
      title: `${measure.name} by ${name}`,
      caption: `Each grey dot is one run. The mark is the chosen setting, with its ${percent(confidence)} confidence interval.`,
      xLabel,
      yLabel: labelOf(measure),
      categories,
      series: [
        { style: "cloud", colour: colourOf(7), points },
        { style: "marks", colour: colourOf(1), points: chosen },
      ],
    };
  };
  const byParameter = parameters.slice(0, MAX_DRAWN).map((each, at) => {
    const isNumber = typeof sweep.runs[0].parameters[at] === "number";
    const names = isNumber ? undefined : [...new Set(sweep.runs.map((run) => String(run.parameters[at])))].sort();
    const xOf = (run: Run): number => names?.indexOf(String(run.parameters[at])) ?? Number(run.parameters[at]);
    return { ...chart(labelOf(each), each.name, xOf, names), logX: each.log && xOf(sweep.runs[0]) > 0 };
  });
  const figures = [chart("run", "run", ({ run }) => run), ...byParameter];
  return [{ title: `Search for ${measure.name}`, lines: describeBest(sweep, best, confidence), figures, tables: [] }];
}
