import { sum } from "d3-array";
import { UserError } from "../../diagnostics/diagnostic.js";
import { sameName } from "../../settings/section.js";
import type { CleaningStep } from "../../tracks/clean.js";
import { describeRecording, MAX_DESCRIBED, type RecordingDescription } from "../../tracks/measures/describe.js";
import { forEachMeasure, namesIn, TRACK_MEASURES, unitOfMeasure } from "../../tracks/measures/names.js";
import type { TrackMeasure } from "../../tracks/measures/names.js";
import { MAX_PAIRED, type PairMeasures } from "../../tracks/measures/pairs.js";
import type { MeasureThresholds } from "../../tracks/measures/thresholds.js";
import type { ValueSample } from "../../tracks/measures/value-sample.js";
import type { RecordingOptions } from "../../tracks/settings.js";
import { findAllNamed, parseCondition, positiveQuantity, type AnalysisOptions } from "../options.js";
import { MAX_LINES, type XyChart } from "../plot/figure.js";
import { rounded, sentences, whole } from "../report.js";
import { quantile } from "../stats/describe.js";
import { commonSettings, SAME_INTERVAL } from "./common-settings.js";
import { trajectoryFigure, type NamedValues } from "./figures.js";
import { openSource, type OpenSource } from "./sources.js";
import { CommonUnit } from "./units.js";

/** A distribution is drawn from so many of its quantiles. Recordings that are pooled then count alike. */
const QUANTILES = 4000;
/** Recordings stay in memory between their passes up to so many positions in all. The others are read again. */
const KEPT_POSITIONS = 2_000_000;
/** These do not depend on the unit of length. */
const UNITLESS: TrackMeasure[] = ["polarization", "milling", "sphericity", "turningRate", "relativeHeading"];

export interface RecordingInput {
  readonly name: string;
  readonly paths: readonly string[];
  /** Recordings with the same one are drawn together. */
  readonly group: string;
  readonly reading?: RecordingOptions;
}

export type Spread = Record<"n" | "mean" | "sd" | "p5" | "median" | "p95" | "min" | "max", number>;
type RecordingRow = { name: string; folder: string; replayed: boolean; unit: string | null } & MeasureThresholds &
  Record<"animals" | "frames" | "interval" | "swimming" | "split" | "splits", number>;

/** Each list is a CSV file. */
export interface RecordingTables {
  readonly runs: readonly RecordingRow[];
  readonly summary: readonly (Record<"measure" | "unit" | "run", string> & { frames: number } & Spread)[];
  readonly animals: readonly (Record<"run" | "animal" | "measure" | "unit", string> & Spread)[];
  readonly pairs: readonly ({ run: string } & PairMeasures)[];
  readonly cleaning: readonly ({ run: string } & CleaningStep)[];
}

/** What is kept of a recording once it has been measured. */
export interface RecordingSummary
  extends Omit<RecordingTables, "runs">, Pick<RecordingDescription, "series" | "maps" | "tank"> {
  readonly group: string;
  readonly row: RecordingRow;
  readonly quantiles: Readonly<Record<TrackMeasure, Float64Array>>;
  /** Each animal's speeds, if they are few enough to draw. */
  readonly speeds: readonly NamedValues[];
  /** For the first of each group. */
  readonly trajectories?: XyChart;
}

export interface Summaries {
  readonly recordings: readonly RecordingSummary[];
  readonly measures: readonly TrackMeasure[];
  readonly unit: string;
  readonly notes: readonly string[];
}

export const recordingTables = ({ recordings, measures }: Summaries): RecordingTables => ({
  runs: recordings.map(({ row }) => row),
  summary: measures.flatMap((_, at) => recordings.map(({ summary }) => summary[at])),
  animals: recordings.flatMap(({ animals }) => animals),
  pairs: recordings.flatMap(({ pairs }) => pairs),
  cleaning: recordings.flatMap(({ cleaning }) => cleaning),
});

/** A measure beside other columns. If one of those has its name, it is `NAME.fromPositions`. */
export const freeMeasureName = (name: string, others: readonly { name: string }[]): string =>
  others.some((each) => sameName(each.name, name)) ? `${name}.fromPositions` : name;

function spreadOf(sample: ValueSample): Spread {
  const [{ n, mean, sd }, sorted] = [sample, sample.sorted()];
  const [p5, median, p95] = [0.05, 0.5, 0.95].map((share) => quantile(sorted, share));
  return { n, mean, sd, p5, median, p95, min: n ? sample.min : NaN, max: n ? sample.max : NaN };
}

function quantilesOf(sample: ValueSample): Float64Array {
  const sorted = sample.sorted();
  const length = sorted.length > 0 ? QUANTILES : 0;
  return Float64Array.from({ length }, (_, at) => sorted[Math.floor(((at + 0.5) * sorted.length) / length)]);
}

/** For each input, a function that gives it in the common unit. The one that was opened last is not read again. */
function openers(
  inputs: readonly RecordingInput[],
  options: AnalysisOptions,
  lengths: CommonUnit,
): (() => OpenSource)[] {
  const kept = new Map<RecordingInput, OpenSource>();
  let [room, long] = [KEPT_POSITIONS, undefined as RecordingInput | undefined];
  return inputs.map((input) => () => {
    if (kept.has(input)) return kept.get(input)!;
    if (long) kept.delete(long);
    const reading = { ...options.reading, ...input.reading, positionsOnly: true };
    const source = lengths.convert(input.name, openSource(input.paths, { ...options, reading }));
    const positions = source.recording.animals.reduce((sum, { x }) => sum + x.length, 0);
    if (positions <= room) room -= positions;
    else long = input;
    kept.set(input, source);
    return source;
  });
}

/**
 * Measures one recording after another, so that only one long one is in memory. All get the same unit, interval and
 * thresholds. `times` are conditions on the frames, such as `time>10s`.
 */
export function summarize(
  inputs: readonly RecordingInput[],
  options: AnalysisOptions,
  times: readonly string[],
): Summaries {
  const conditions = times.map((text) => parseCondition("where", text, [{ name: "time", unit: "s" }]));
  const keeps = times.length > 0 ? (time: number) => conditions.every(({ holds }) => holds(time)) : undefined;
  const known = namesIn(TRACK_MEASURES).map((name) => ({ name }));
  const asked = options.measure?.length ? findAllNamed("measure", options.measure, known) : known;
  const measures = asked.map(({ name }) => name);
  const lengths = new CommonUnit(options.unit, !measures.every((name) => UNITLESS.includes(name)));
  const interval = positiveQuantity("interval", options.interval, "s");
  const maxLag = positiveQuantity("max-lag", options.maxLag, "s");
  const [notes, drawn, tankless] = [[] as string[], new Set<string>(), [] as string[]];
  const sources = openers(inputs, options, lengths);
  // The first recording gives the unit, in which the thresholds are written.
  sources[0]();
  const length = lengths.unit ?? "units";
  const common = commonSettings(sources, {
    interval,
    keeps,
    boutSpeed: positiveQuantity("bout-speed", options.boutSpeed, `${length}/s`),
    groupDistance: positiveQuantity("group-distance", options.groupDistance, length),
  });

  const recordings = inputs.map(({ name: run, paths, group }, at): RecordingSummary => {
    const source = sources[at]();
    const { recording } = source;
    const found = describeRecording(recording, { ...common, maxLag, keeps, tank: source.tank });
    const { boutSpeed, groupDistance, frames, swimming, split, splits, values, series, maps, tank } = found;
    if (frames === 0) throw new UserError(`--where leaves no frames of ${run}.`, 2);

    const animals = recording.animals.length;
    const own = sentences(
      // Indented notes are of single animals, and those of many recordings would fill pages.
      ...source.notes.filter((note) => inputs.length <= 3 || !note.startsWith(" ")),
      animals > MAX_PAIRED && `With over ${MAX_PAIRED} animals, there is no table of pairs.`,
      animals > MAX_DESCRIBED && `With over ${whole(MAX_DESCRIBED)} animals, there is no table of animals.`,
      maps.occupancy.total > sum(maps.occupancy.counts) && "Some positions lie outside the tank's bounds.",
    );
    notes.push(...own.map((note) => (inputs.length > 1 && !note.includes(run) ? `${run}: ${note}` : note)));
    if (!source.tank) tankless.push(run);
    const isDrawn = !drawn.has(group) && drawn.add(group).size <= MAX_LINES;
    const columns = measures.map((measure) => ({ measure, unit: unitOfMeasure(measure, length) }));
    const few = animals > MAX_LINES ? [] : found.animals;
    const about = { name: run, folder: paths[0], replayed: !source.simulated, unit: source.unit ?? null };
    return {
      group,
      series,
      maps,
      tank,
      row: { ...about, animals, frames, interval: found.interval, boutSpeed, groupDistance, swimming, split, splits },
      summary: columns.map(({ measure, unit }) => {
        return { measure, unit, run, frames: found.framesWith[measure], ...spreadOf(values[measure]) };
      }),
      animals: found.animals.flatMap(({ id: animal, values }) =>
        columns.flatMap((each) => {
          const sample = values[each.measure as keyof typeof values];
          return sample ? { run, animal, ...each, ...spreadOf(sample) } : [];
        }),
      ),
      pairs: found.pairs.map((pair) => ({ run, ...pair })),
      cleaning: source.cleaning.map(({ step, id, from, to, other }) => ({ run, step, id, from, to, other })),
      quantiles: forEachMeasure(TRACK_MEASURES, (name) => quantilesOf(values[name])),
      speeds: few.map(({ id, values }) => ({ name: id, sorted: quantilesOf(values.speed) })),
      trajectories: isDrawn ? trajectoryFigure(run, recording, tank, length, keeps) : undefined,
    };
  });

  const intervals = recordings.map(({ row }) => row.interval);
  if (common.interval && !interval)
    notes.push(
      `The frame rates differ, and speed, acceleration and turning depend on them. So all are measured every ${rounded(common.interval)} s (--interval).`,
    );
  else if (Math.max(...intervals) > (1 + 2 * SAME_INTERVAL) * Math.min(...intervals))
    notes.push(
      `The measured frames are ${[...new Set(intervals.map((each) => rounded(each, 2)))].join(" and ")} s apart, and speed, acceleration and turning depend on that. Without --interval, one is chosen that fits all.`,
    );
  if (tankless.length > 0 && measures.includes("wallDistance"))
    notes.push(
      `No tank is known for ${tankless.length > 3 ? `${tankless.length} recordings` : tankless.join(", ")}, so the wall is the rectangle that the positions fill. --tank gives the real one.`,
    );
  if (inputs.length > 1 && lengths.isNeeded && !/m$/.test(lengths.unit ?? ""))
    notes.push(
      `Lengths are in ${lengths.unit ?? "the files' own units"}, which compare only if the camera was set up the same way.`,
    );
  return { recordings, measures, unit: length, notes: [...new Set(lengths.notes), ...notes] };
}
