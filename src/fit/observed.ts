import { max, mean, quantile, sum } from "d3-array";
import { openSource, type OpenSource } from "../analysis/recordings/sources.js";
import { rounded } from "../analysis/report.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { TrackProtocol } from "../experiment/job/job.js";
import { isRunFolder } from "../launcher/run-folder/record.js";
import { asksForCleaning } from "../tracks/clean.js";
import { forEachMeasure, TRACK_MEASURES, type MeasureSamples } from "../tracks/measures/names.js";
import { measureSamples } from "../tracks/measures/samples.js";
import { isHeldBack, sortedSamples, summaryOf, summaryRules } from "../tracks/measures/summary.js";
import { thresholdsOf } from "../tracks/measures/thresholds.js";
import { extentOf, type TrackRecording } from "../tracks/recording.js";
import { resampled } from "../tracks/resample.js";
import { periodsOf, roundTankAround, type MeasuredTank } from "../tracks/tank.js";
import type { FitRequest } from "./request.js";

/** Long enough to rise above a tracker's jitter, and short enough to show single kicks. */
const USUAL_INTERVAL = 0.2;
const BLOCKS = 12;
const FEWEST_FRAMES = 2 * BLOCKS;
/** A run is as long as the fitted part, up to these, which keep a fit within minutes. */
const MOST_FRAMES = 1000;
const MOST_POSITIONS = 5000;
const LEAST_CAPPED_FRAMES = 100;

/** The recordings as they were read, and what they say of the tank and the group. */
export interface RealAnimals {
  readonly trials: readonly (OpenSource & { readonly tank: MeasuredTank })[];
  readonly count: number;
  readonly notes: readonly string[];
}

/** The recordings, measured. */
export interface Observation {
  readonly protocol: Omit<TrackProtocol, "class">;
  readonly summary: readonly number[];
  /** Both are sorted. */
  readonly fitted: MeasureSamples;
  readonly heldBack: MeasureSamples;
  /** The first one, with a frame for each interval. */
  readonly recording: TrackRecording;
  /** Of a run, with its warm-up. */
  readonly seconds: number;
  readonly isShortened: boolean;
}

export const lacksScale = ({ unit, simulated }: OpenSource): boolean => unit !== "cm" && !simulated;

export function readAnimals(request: FitRequest): RealAnimals {
  const { recordings: paths, reading = {}, raw } = request;
  const options = { ...request, reading: { ...reading, clean: reading.clean || !(raw || asksForCleaning(reading)) } };
  const first = openSource(paths[0], options);
  // Some trackers write a file for each animal.
  const isOne = paths.length > 1 && first.recording.animals.length === 1 && !paths.some(isRunFolder);
  const sources = isOne
    ? [openSource(paths, options)]
    : [first, ...paths.slice(1).map((path) => openSource(path, options))];
  const counts = sources.map(({ recording }) => groupSizeOf(recording));
  const other = counts.findIndex((count) => count !== counts[0]);
  if (other >= 0)
    throw new UserError(
      `${paths[0]} has ${counts[0]} animals and ${paths[other]} has ${counts[other]}. Fit each group size by itself.`,
    );
  const notes = sources.flatMap((source) => source.notes);
  if (sources.some(lacksScale))
    notes.push("warning: the recording has no scale, so each of its units counts as a centimetre. --scale gives one.");
  const isFlattened =
    request.scenario === undefined && sources.some(({ recording }) => recording.animals.some(({ z }) => z));
  if (isFlattened) notes.push("The lifelike fish swim in a plane, so the recording is taken as seen from above.");
  const trials = sources.map(({ recording, ...source }) => ({
    ...source,
    recording: isFlattened
      ? { ...recording, animals: recording.animals.map((each) => ({ ...each, z: undefined })) }
      : recording,
    tank: source.tank ?? tankAround(recording),
  }));
  return { trials, count: counts[0], notes };
}

/** How many are seen at once, when few are lost. A tracker may give one animal many ids. */
function groupSizeOf({ times, animals }: TrackRecording): number {
  const seen = new Int32Array(times.length);
  for (const { start, x } of animals) x.forEach((value, at) => (seen[start + at] += Number(!Number.isNaN(value))));
  return Math.round(quantile(seen.filter(Boolean), 0.95) ?? 0);
}

/** The rectangle that the positions fill, or the circle, if they come near its edge all round and never into a corner. */
function tankAround(recording: TrackRecording): MeasuredTank {
  const box = extentOf(recording);
  const side = Math.min(box.right - box.left, box.top - box.bottom);
  if (!(side > 0)) return box;
  const circle = roundTankAround(recording);
  return circle.right - circle.left < 1.06 * side ? circle : box;
}

/** Measures the recordings at an interval that is a whole number of the model's steps. */
export function observe({ trials, count }: RealAnimals, request: FitRequest, step: number): Observation {
  const frameTime = max(trials, ({ recording }) => 1 / recording.rate)!;
  const wanted = request.interval ?? Math.max(USUAL_INTERVAL, frameTime);
  const interval = Number((step * Math.max(1, Math.round(wanted / step))).toPrecision(12));
  const parts = trials.map(({ recording, tank }, at) => {
    const even = resampled(recording, interval, periodsOf(tank));
    if (even.times.length < FEWEST_FRAMES)
      throw new UserError(
        `${request.recordings[at]} lasts ${rounded(recording.times.at(-1)! - recording.times[0])} s, and a fit needs at least ${rounded(FEWEST_FRAMES * interval)} s.`,
      );
    return { recording: even, tank, block: (even.times.length * interval) / BLOCKS };
  });
  const optionsOf = ({ tank, block }: (typeof parts)[0], held: boolean): Parameters<typeof measureSamples>[1] => ({
    tank,
    keeps: (time) => isHeldBack(time, block) === held,
  });
  const [{ recording, tank, block }] = parts;
  const { boutSpeed, groupDistance } = thresholdsOf(recording, optionsOf(parts[0], false));
  // NaN would not survive JSON.
  const thresholds = { boutSpeed: boutSpeed || 0, groupDistance: groupDistance || 0 };
  const [fitted, heldBack] = [false, true].map((held) =>
    pooled(parts.map((part) => measureSamples(part.recording, { ...thresholds, ...optionsOf(part, held) }))),
  );
  const rules = summaryRules(fitted, count);
  if (!rules.some(({ measure }) => measure === "speed") || !thresholds.boutSpeed)
    throw new UserError(`${request.recordings[0]} shows too little movement to fit a model to.`);

  const frames = sum(parts, (part) => part.recording.times.length);
  const most = Math.max(LEAST_CAPPED_FRAMES, Math.min(MOST_FRAMES, MOST_POSITIONS / count));
  // A run starts as the model's runs do, so they can follow it from its start, with the same blocks left out.
  const isAlike =
    trials.length === 1 && trials[0].simulated && !request.reading?.from && !request.length && frames <= most / 0.75;
  const measured = isAlike
    ? frames - 1
    : Math.round(request.length ? Math.max(FEWEST_FRAMES, request.length / interval) : Math.min(0.75 * frames, most));
  const crossing = Math.hypot(tank.right - tank.left, tank.top - tank.bottom) / mean(fitted.speed)!;
  const warmUp = isAlike ? 0 : interval * Math.ceil(Math.min((2 * crossing) / interval, measured / 2));
  return {
    protocol: { interval, warmUp, thresholds, rules, block: isAlike ? block : undefined },
    summary: summaryOf(fitted, rules),
    fitted,
    heldBack,
    recording,
    seconds: warmUp + measured * interval,
    isShortened: measured < 0.6 * frames,
  };
}

export function pooled(all: readonly MeasureSamples[]): MeasureSamples {
  return sortedSamples(
    forEachMeasure(TRACK_MEASURES, (name) => Float64Array.from(all.flatMap((each) => [...each[name]]))),
  );
}

/** The scenario's keys for the recording's tank and group. */
export function keysOf({ trials: [{ tank }], count }: RealAnimals): Record<string, string> {
  const { left, right, bottom, top, round, corners, edges = "walled" } = tank;
  const length = (value: number): number => Number(value.toPrecision(5));
  return {
    "tank.shape": edges !== "walled" ? edges : corners ? "polygon" : round ? "circle" : "rectangle",
    "tank.width": `${length(right - left)} cm`,
    "tank.height": `${length(top - bottom)} cm`,
    "tank.corners": corners?.map(({ x, y }) => `${length(x - left)} ${length(y - bottom)}`).join(", ") ?? "",
    "fish.count": String(count),
  };
}
