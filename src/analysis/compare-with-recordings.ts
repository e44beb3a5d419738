/** Sets an experiment beside recordings: each setting's mean of a measure against the animals' own. */
import { join } from "node:path";
import { unlessUserError } from "../diagnostics/diagnostic.js";
import { LOGS_FOLDER, type ResultColumn } from "../experiment/folder-format.js";
import { JOURNAL_FILE, linesOf } from "../experiment/results/journal.js";
import { labelOf as folderNameOf } from "../experiment/space.js";
import { isRunFolder } from "../launcher/run-folder/record.js";
import { sameName } from "../settings/section.js";
import { parseQuantity } from "../settings/units.js";
import { groupBy } from "../system/group-by.js";
import { Moments } from "../system/moments.js";
import { namesIn, TRACK_MEASURES, unitOfMeasure, type TrackMeasure } from "../tracks/measures/names.js";
import { timesAndOthers, type ResolvedOptions } from "./options.js";
import { colourOf, MAX_LINES, type Figure } from "./plot/figure.js";
import { measureMethods, pooledDistribution, recordingsSection } from "./recordings/sections.js";
import { freeMeasureName, recordingTables, summarize } from "./recordings/summary.js";
import type { RecordingInput, RecordingTables, Summaries } from "./recordings/summary.js";
import { interval, labelOf, percent, rounded, tableOf, whole, type ReportSection } from "./report.js";
import { estimateOf, extent, meanOf } from "./stats/describe.js";
import { analyseSweep, type SweepAnalysis, type SweepResults } from "./sweep/analyse-sweep.js";
import { runsWhere, type Run, type SweepData } from "./sweep/runs.js";

/** The most runs whose logs are measured. */
const MAX_LOGGED = 500;
const SHOWN_SETTINGS = 10;
/** An attribute or another measure, or its mean over objects, over time, or both. */
const MEAN_OF = /^\s*(?:timeMean\s*\(\s*)?(?:mean\s*\(\s*)?(?:\w+\.)?(\w+)[\s)]*(?:\bwhere\b.*)?$/is;

export type BesideRow = Record<"measure" | "unit" | "recording" | "setting", string> &
  Record<"recorded" | "recordedSd" | "n" | "mean" | "low" | "high" | "difference", number>;

export interface BesideResults extends SweepResults {
  readonly beside: readonly BesideRow[];
  readonly recordings: RecordingTables;
}

/** A measure of the experiment that the recordings have too. */
interface SharedMeasure extends ResultColumn {
  readonly index: number;
  readonly track: TrackMeasure;
  /** In its own unit, for each recording. */
  readonly recorded: readonly { readonly name: string; readonly mean: number; readonly sd: number }[];
}

const settingLabel = ({ record }: SweepData, { parameters }: Run): string =>
  record.parameters.map(({ name }, at) => `${name} = ${parameters[at]}`).join(", ") || record.name;

/** Without its expression, as in a folder from 0.1.0, the name tells. */
function trackMeasureOf({ record }: SweepData, name: string): TrackMeasure | undefined {
  const meant = MEAN_OF.exec(record.expressions?.[name] ?? name)?.[1] ?? "";
  return namesIn(TRACK_MEASURES).find((each) => sameName(each, meant));
}

/** The folders of the runs that have logs. */
function loggedRuns({ folders, record }: SweepData, runs: readonly Run[]): Map<Run, string> {
  const names = record.parameters.slice(0, folders.length > 1 ? -1 : undefined).map(({ name }) => name);
  const keyOf = (source: number, replicate: number, values: readonly unknown[]): string =>
    [source, replicate, ...values.map((value) => (typeof value === "boolean" ? Number(value) : value))].join("\n");
  const paths = new Map<string, string>();
  for (const [source, folder] of folders.entries()) {
    for (const { entry } of linesOf(join(folder, JOURNAL_FILE))) {
      const path = entry?.status === "ok" && join(folder, LOGS_FOLDER, folderNameOf(entry));
      if (!path || !isRunFolder(path)) continue;
      const values = names.map((name) => entry.values[name]);
      paths.set(keyOf(source, entry.replicate, values), path);
    }
  }
  const pathOf = (run: Run): string | undefined =>
    paths.get(keyOf(run.source, run.replicate, run.parameters.slice(0, names.length)));
  return new Map(runs.filter(pathOf).map((run) => [run, pathOf(run)!]));
}

/** The sweep with one more measure for each that its runs' positions give. */
function withTracked(sweep: SweepData, all: Summaries, logged: readonly Run[]): SweepData {
  const { record } = sweep;
  const own = new Map(logged.map((run, at) => [run, all.recordings.at(at - logged.length)!.summary]));
  const added = all.measures.map((track) => ({
    name: freeMeasureName(track, [...record.parameters, ...record.measures]),
    unit: unitOfMeasure(track, all.unit) || undefined,
  }));
  const tracks = Object.fromEntries(added.map(({ name }, at) => [name, all.measures[at]]));
  return {
    ...sweep,
    record: { ...record, measures: [...record.measures, ...added], expressions: { ...record.expressions, ...tracks } },
    runs: sweep.runs.map((run) => ({
      ...run,
      measures: [...run.measures, ...added.map((_, at) => own.get(run)?.[at].mean ?? NaN)],
    })),
  };
}

function sharedMeasures(sweep: SweepData, real: Summaries, notes: string[]): SharedMeasure[] {
  return sweep.record.measures.flatMap((column, index) => {
    const track = trackMeasureOf(sweep, column.name);
    if (!track || !real.measures.includes(track)) return [];
    const unit = unitOfMeasure(track, real.unit);
    const factor = unit === (column.unit ?? "") ? 1 : unlessUserError(() => parseQuantity(`1 ${unit}`, column.unit));
    if (!factor) {
      notes.push(
        `${labelOf(column)} cannot be set beside the recording's, which is in ${unit}. Give --scale or --unit.`,
      );
      return [];
    }
    const rows = real.recordings.map(({ summary }) => summary[real.measures.indexOf(track)]).filter(({ n }) => n > 0);
    const recorded = rows.map(({ run, mean, sd }) => ({ name: run, mean: factor * mean, sd: factor * sd }));
    return recorded.length > 0 ? [{ ...column, index, track, recorded }] : [];
  });
}

/** The settings from the nearest, by how many of the recordings' standard deviations their means are off on average. */
function nearestSettings(rows: readonly BesideRow[]): [setting: string, off: number][] {
  const offOf = (own: readonly BesideRow[]): number =>
    meanOf(own.map(({ difference, recordedSd }) => (recordedSd > 0 ? Math.abs(difference) / recordedSd : NaN)));
  return [...groupBy(rows, ({ setting }) => setting)]
    .map(([setting, own]): [string, number] => [setting, offOf(own)])
    .filter(([, off]) => off >= 0)
    .sort((a, b) => a[1] - b[1]);
}

function withRecordedLines(figure: Figure, { recorded }: SharedMeasure): Figure {
  if (figure.kind !== "chart") return figure;
  const xs = figure.categories
    ? [-0.4, figure.categories.length - 0.6]
    : extent(figure.series.flatMap(({ points }) => points.map(({ x }) => x)));
  const lines = recorded.slice(0, MAX_LINES).map(({ name, mean }, at) => ({
    name,
    style: "line" as const,
    colour: colourOf(MAX_LINES + 6 - at),
    points: xs.map((x) => ({ x, y: mean })),
  }));
  const caption = `${figure.caption} A level line is a recording's mean.`;
  return { ...figure, caption, series: [...figure.series, ...lines] };
}

function besideSection(
  rows: readonly BesideRow[],
  nearest: readonly [string, number][],
  confidence: number,
): ReportSection {
  const title = "Beside the recordings";
  if (rows.length === 0) {
    const advice = `The experiment has no measure that a recording has. Sweep it with logs="true", or record a mean such as timeMean(SwarmStatistics.polarization). summary.csv describes the recordings.`;
    return { title, lines: [advice], figures: [], tables: [] };
  }
  const setting = nearest[0]?.[0] ?? rows[0].setting;
  const head = ["measure", "recording", "recorded", "simulated", `${percent(confidence)} CI`];
  const ofNearest = rows
    .filter((row) => row.setting === setting)
    .map(({ measure: name, unit, recording, recorded, mean, low, high }) => {
      return [labelOf({ name, unit }), recording, rounded(recorded), rounded(mean), interval({ low, high })];
    });
  const tables = tableOf("The nearest setting and the recordings", head, ofNearest, { labels: 2 });
  if (nearest.length < 2) return { title, lines: [], figures: [], tables };
  const ranking = nearest.slice(0, SHOWN_SETTINGS).map(([name, off]) => [name, rounded(off, 3)]);
  const note =
    "How far a setting's means are from the recordings', in their standard deviations, on average. beside.csv has every setting.";
  tables.push(...tableOf("The nearest settings", ["setting", "off by"], ranking, { note }));
  return { title, lines: [`Nearest to the recordings is ${setting}.`], figures: [], tables };
}

export function analyseBeside(
  given: SweepData,
  inputs: readonly RecordingInput[],
  options: ResolvedOptions,
): SweepAnalysis<BesideResults> {
  const [times, where] = timesAndOthers(options);
  const paths = loggedRuns(given, runsWhere(given, where));
  const logged = [...paths.keys()].slice(0, MAX_LOGGED);
  const ofRuns = logged.map((run) => ({
    name: `run ${run.run}`,
    group: settingLabel(given, run),
    paths: [paths.get(run)!],
  }));
  const asked = (options.measure ?? []).flatMap((names) => names.split(",")).map((name) => name.trim());
  const measure = [...new Set(asked.flatMap((name) => trackMeasureOf(given, name) ?? []))];
  const all = summarize([...inputs, ...ofRuns], { ...options, measure }, times);
  const real = { ...all, recordings: all.recordings.slice(0, inputs.length) };
  const sweep = logged.length > 0 ? withTracked(given, all, logged) : given;

  const notes = all.notes.filter((note) => !/^run \d+\b/.test(note));
  if (paths.size > MAX_LOGGED)
    notes.push(`The positions of only the first ${whole(MAX_LOGGED)} runs are measured. --where picks others.`);
  if (times.length > 0) notes.push(`Of recordings and logs, only frames with ${times.join(" and ")} are used.`);
  const shared = sharedMeasures(sweep, real, notes);
  const done = analyseSweep({ ...sweep, notes: [...sweep.notes, ...notes] }, { ...options, where });

  const settings = [...groupBy(done.design.chosen, (run) => settingLabel(sweep, run))];
  const beside = shared.flatMap(({ name: measure, unit = "", index, recorded }) =>
    settings.flatMap(([setting, runs]) => {
      const { n, mean, low, high } = estimateOf(Moments.of(runs.map((run) => run.measures[index])), options.confidence);
      return recorded.map(({ name: recording, mean: recorded, sd: recordedSd }): BesideRow => {
        const simulated = { n, mean, low, high, difference: mean - recorded };
        return { measure, unit, recording, setting, recorded, recordedSd, ...simulated };
      });
    }),
  );
  const nearest = nearestSettings(beside);
  const ranks = new Map(nearest.map(([setting], rank) => [setting, rank]));
  const rankOf = ({ group }: { group: string }): number => ranks.get(group) ?? ranks.size;
  const simulated = all.recordings.slice(inputs.length).sort((a, b) => rankOf(a) - rankOf(b));
  const sections = done.report.sections.map((section) => {
    const each = shared.find((column) => labelOf(column) === section.title);
    if (!each) return section;
    const lines = each.recorded.map(({ name, mean }) => `In ${name} its mean is ${rounded(mean)}.`);
    const figures = section.figures.map((figure) => withRecordedLines(figure, each));
    if (each.index >= given.record.measures.length)
      figures.push(pooledDistribution({ ...all, recordings: [...real.recordings, ...simulated] }, each.track));
    return { ...section, lines: [...section.lines, ...lines], figures };
  });
  const title = `${done.report.title} and ${inputs.length > 2 ? `${inputs.length} recordings` : inputs.map(({ name }) => name).join(" and ")}`;
  return {
    ...done,
    results: { ...done.results, beside, recordings: recordingTables(real) },
    report: {
      ...done.report,
      title,
      facts: [...done.report.facts, [whole(inputs.length), "recorded"]],
      sections: [besideSection(beside, nearest, options.confidence), ...sections, recordingsSection(real)],
      methods: [
        ...done.report.methods,
        "A recording counts with its mean over animals and frames. The experiment's own measures come from the model's speeds and headings, which can differ from those that its positions give.",
        ...measureMethods(real),
      ],
    },
  };
}
