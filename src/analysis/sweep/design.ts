import { UserError } from "../../diagnostics/diagnostic.js";
import { groupBy } from "../../system/group-by.js";
import { findAllNamed, parseCondition, splitConditions, type ResolvedOptions } from "../options.js";
import { rounded, type NameAndUnit } from "../report.js";
import { meanOf, quantile, sortedValues } from "../stats/describe.js";
import { runsWhere, type Run, type RunMeasure, type RunValue, type SweepData } from "./runs.js";
import { independentRuns } from "./sensitivity.js";

/** A number with more values than this is taken as continuous. */
export const MAX_LEVELS = 200;
/** And so is one with more than this, if its values are not replicated. */
const MAX_SINGLE_LEVELS = 40;
/** With fewer points, a Latin hypercube cannot be told from a short table of settings. */
const FEWEST_SAMPLED = 8;
/** In a hypercube, whole numbers repeat, and are continuous from this many on. */
const FEWEST_ROUNDED = 13;
const MOST_BINS = 8;

/** A parameter by which the runs are grouped. */
export interface RunFactor extends NameAndUnit {
  /** Its place among a run's parameters. */
  readonly index: number;
  /** Whether its levels are ranges of a continuous value. */
  readonly binned: boolean;
  readonly levels: readonly string[];
  /** Where each level lies on a numeric axis. */
  readonly positions?: readonly number[];
  /** Its smallest value, if it is a number. */
  readonly least?: number;
  /** The experiment has spread it over a log scale. */
  readonly log?: boolean;
  baseline?: number;
  levelOf(run: Run): number;
}

/** Two groups that `--compare` names, by their levels of some factors. Without `group`, it is each of the others. */
export interface ChosenPair {
  readonly factors: readonly RunFactor[];
  readonly group?: readonly number[];
  readonly versus: readonly number[];
  readonly text: string;
}

/** An experiment's runs, as the options ask for them. */
export interface Design {
  readonly sweep: SweepData;
  readonly options: ResolvedOptions;
  /** Every parameter, also those that are no factor. */
  readonly parameters: readonly RunFactor[];
  readonly chosenPairs: readonly ChosenPair[];
  readonly factors: readonly RunFactor[];
  readonly measures: readonly RunMeasure[];
  /** The measures to draw over time. */
  readonly series: readonly NameAndUnit[];
  /** The runs that `--where` leaves, and those of them that are independent of each other. */
  readonly chosen: readonly Run[];
  readonly runs: readonly Run[];
  /** What counts as one observation: a run that is ok, or in a sampled design the mean of a setting's runs. */
  readonly observations: readonly Run[];
  readonly settings: number;
  readonly sampled: boolean;
  readonly paired: boolean;
  /** In a search or a Morris design each setting follows from earlier ones, so tests would mislead. */
  readonly isTestable: boolean;
  readonly notes: readonly string[];
}

export const settingOf = (run: Run): string => run.parameters.join("\n");

/** Works out from the values which parameters are grids, which are sampled, and which only follow another. */
export function designOf(sweep: SweepData, options: ResolvedOptions): Design {
  const { record, designs } = sweep;
  const chosen = runsWhere(sweep, options.where ?? []);
  const runs = independentRuns(sweep, chosen);
  const notes: string[] = [];
  const all = record.parameters.map((column, index) => ({ ...column, index, values: distinct(runs, index) }));
  const varied = (options.by?.length ? findAllNamed("by", options.by, all) : all).filter(({ name, unit, values }) => {
    if (values.length === 1) notes.push(`${name} is ${values[0]}${unit ? ` ${unit}` : ""} in all these runs.`);
    return values.length > 1;
  });
  const settings = new Set(runs.map(settingOf)).size;
  const continuous = continuousAmong(all, runs, settings);
  const kept: typeof all = [];
  for (const each of varied) {
    const leader = kept.find((other) => areLinked(runs, each, other));
    if (leader) notes.push(`${each.name} changes together with ${leader.name}, which stands for both here.`);
    else kept.push(each);
  }

  const parameters = all.map(({ values, ...column }, at) =>
    continuous.has(all[at]) ? binnedFactor(column, values as number[]) : gridFactor(column, values),
  );
  const factors = kept.map(({ index }) => parameters[index]);
  for (const text of options.baseline ?? [])
    for (const [factor, level] of levelsIn("baseline", text, factors)) factor.baseline = level;
  const recorded = record.measures.map((column, index) => ({ ...column, index }));
  const series = record.series ?? [];
  const onlyOverTime = series.filter(({ name }) => !recorded.some((each) => each.name === name));
  const wanted = options.measure?.length
    ? findAllNamed("measure", options.measure, [...recorded, ...onlyOverTime])
    : undefined;
  const among = <T extends NameAndUnit>(columns: readonly T[]): readonly T[] =>
    wanted?.flatMap(({ name }) => columns.filter((each) => each.name === name)) ?? columns;
  const sampled = factors.some(({ binned }) => binned);
  const finished = runs.filter(({ ok }) => ok);
  return {
    sweep,
    options,
    parameters,
    chosenPairs: (options.compare ?? []).map((text) => chosenPair(text, factors)),
    factors,
    measures: among(recorded),
    series: among(series),
    chosen,
    runs,
    observations: sampled ? settingMeans(finished) : finished,
    settings,
    sampled,
    paired: record.paired && !sampled,
    isTestable: !record.search && !designs.some((each) => each?.kind === "morris"),
    notes,
  };
}

function distinct(runs: readonly Run[], index: number): RunValue[] {
  const values = [...new Set(runs.map(({ parameters }) => parameters[index]))];
  return typeof values[0] === "number" ? [...sortedValues(values as number[])] : values;
}

type Parameter = { readonly index: number; readonly values: readonly RunValue[] };

/** In a grid, a value comes back with each value of the other parameters. In a sample, it seldom does. */
function continuousAmong(all: readonly Parameter[], runs: readonly Run[], settings: number): Set<Parameter> {
  const numbers = all.filter(({ values }) => typeof values[0] === "number");
  const isSampled = (each: Parameter): boolean =>
    each.values.length >= FEWEST_SAMPLED &&
    each.values.length > 0.75 * settings &&
    all.some((other) => other !== each && other.values.length >= FEWEST_SAMPLED && !areLinked(runs, each, other));
  const sampled = numbers.filter(isSampled);
  const isDense = ({ values: { length } }: Parameter): boolean =>
    length > MAX_LEVELS ||
    (length > MAX_SINGLE_LEVELS && runs.length < 2 * length) ||
    (sampled.length > 0 && length >= FEWEST_ROUNDED);
  return new Set([...sampled, ...numbers.filter(isDense)]);
}

/** Whether each value of one parameter has its own value of the other, and not shuffled as in a Latin hypercube. */
function areLinked(runs: readonly Run[], a: Parameter, b: Parameter): boolean {
  if (a.values.length !== b.values.length) return false;
  const partner = new Map<RunValue, RunValue>();
  for (const { parameters } of runs) {
    const [own, other] = [parameters[a.index], parameters[b.index]];
    if ((partner.get(own) ?? other) !== other) return false;
    partner.set(own, other);
  }
  const follows = (order: readonly RunValue[]): boolean =>
    a.values.every((value, at) => partner.get(value) === order[at]);
  const numeric = typeof a.values[0] === "number" && typeof b.values[0] === "number";
  const shuffled = numeric && !follows(b.values) && !follows(b.values.toReversed());
  return !shuffled || a.values.length < FEWEST_SAMPLED;
}

function gridFactor(column: RunMeasure, values: readonly RunValue[]): RunFactor {
  const levels = new Map(values.map((value, level) => [value, level]));
  const positions = typeof values[0] === "number" ? (values as number[]) : undefined;
  const short = positions?.map((value) => rounded(value, 6));
  return {
    ...column,
    binned: false,
    levels: new Set(short).size === values.length ? short! : values.map(String),
    positions,
    least: positions?.[0],
    levelOf: (run) => levels.get(run.parameters[column.index])!,
  };
}

/** Each bin has about as many values, which suits log ranges too. */
function binnedFactor(column: RunMeasure, values: readonly number[]): RunFactor {
  const count = Math.max(2, Math.min(MOST_BINS, Math.floor(Math.sqrt(values.length / 2))));
  const starts = Array.from({ length: count + 1 }, (_, bin) => Math.round((bin * values.length) / count));
  const bins = starts.slice(1).map((end, bin) => values.slice(starts[bin], end));
  const labelled = (digits: number): string[] =>
    bins.map((bin) => `${rounded(bin[0], digits)} to ${rounded(bin.at(-1)!, digits)}`);
  return {
    ...column,
    binned: true,
    levels: [3, 6].map(labelled).find((labels) => new Set(labels).size === count) ?? labelled(17),
    positions: bins.map((bin) => quantile(bin, 0.5)),
    least: values[0],
    levelOf: (run) => bins.findLastIndex(([start]) => start <= (run.parameters[column.index] as number)),
  };
}

/** The levels that a text such as `count=10,speed=4` names. */
function levelsIn(flag: string, texts: string, factors: readonly RunFactor[]): [RunFactor, number][] {
  return splitConditions(texts, factors).map((text) => {
    const { subject, holds } = parseCondition(flag, text, factors);
    const matches = (subject.positions ?? subject.levels).flatMap((value, level) => (holds(value) ? [level] : []));
    if (subject.binned) throw new UserError(`--${flag} ${text}: ${subject.name} is continuous, and has no levels.`, 2);
    if (matches.length !== 1) throw new UserError(`--${flag} ${text}: name one of ${subject.levels.join(", ")}.`, 2);
    return [subject, matches[0]];
  });
}

function chosenPair(text: string, all: readonly RunFactor[]): ChosenPair {
  const refuse = (advice: string): never => {
    throw new UserError(`--compare ${text}: ${advice}.`, 2);
  };
  const sides = text.trim().split(/\s+vs\.?\s+/i);
  if (sides.length !== 2) refuse('write two settings with "vs" between them, such as "a=1,b=2 vs a=3,b=2"');
  const versus = new Map(levelsIn("compare", sides[1], all));
  const own = /^each$/i.test(sides[0]) ? undefined : new Map(levelsIn("compare", sides[0], all));
  const factors = all.filter((each) => versus.has(each));
  if (own && all.some((each) => own.has(each) !== versus.has(each))) refuse("name the same parameters on both sides");
  if (own && factors.every((each) => own.get(each) === versus.get(each))) refuse("choose two different settings");
  const levelsOf = (side: typeof versus): number[] => factors.map((each) => side.get(each)!);
  return { factors, group: own && levelsOf(own), versus: levelsOf(versus), text };
}

/** Replicates of one sampled point say nothing new about the rest of the space, so they count once. */
function settingMeans(runs: readonly Run[]): Run[] {
  return [...groupBy(runs, settingOf).values()].map((own) => ({
    ...own[0],
    measures: own[0].measures.map((_, index) => meanOf(own.map(({ measures }) => measures[index]))),
  }));
}
