import { bisectLeft } from "d3-array";
import { UserError } from "../diagnostics/diagnostic.js";
import { counted } from "../diagnostics/print.js";
import { distanceBetween, findGaps, findJumps, findSwaps, speedBetween, speedLimit } from "./motion.js";
import type { FrameSpan, SpeedLimit } from "./motion.js";
import { inFileFrames } from "./quality.js";
import { TRACK_COLUMNS, type AnimalTrack, type TrackRecording } from "./recording.js";
import type { RecordingOptions } from "./settings.js";

const DEFAULT_GAP_SECONDS = 0.5;
const SAME_TIME = 1e-9;
/** For each step, what it does and to what. */
const WORDS = {
  mendSwaps: ["mended", "swap"],
  removeJumps: ["removed", "jump"],
  joinTracks: ["joined", "broken track"],
  fillGaps: ["filled", "gap"],
  smooth: ["smoothed", "track"],
} as const;

/** One change to one animal, in the file's frames. `other` is the animal that it is swapped or joined with. */
export interface CleaningStep extends FrameSpan {
  readonly step: keyof typeof WORDS;
  readonly id: string;
  readonly other?: string;
}

type Report = (step: CleaningStep["step"], id: string, span: FrameSpan, other?: string) => void;
type Piece = FrameSpan & { readonly track: AnimalTrack };

const spanOf = ({ start, x }: AnimalTrack): FrameSpan => ({ from: start, to: start + x.length - 1 });

export const asksForCleaning = (options: RecordingOptions): boolean =>
  Boolean(options.clean) || (Object.keys(WORDS) as CleaningStep["step"][]).some((step) => options[step]);

/** Takes the steps that the options ask for. It changes the recording's columns in place. */
export function cleanRecording(
  source: TrackRecording,
  options: RecordingOptions,
): { recording: TrackRecording; steps: CleaningStep[] } {
  const wants = (step: CleaningStep["step"]): boolean => Boolean(options.clean || options[step]);
  if (options.maxGap && !wants("fillGaps") && !wants("joinTracks"))
    throw new UserError("--max-gap needs --clean, --fill-gaps or --join-tracks.", 2);
  const steps: CleaningStep[] = [];
  if (!asksForCleaning(options)) return { recording: source, steps };
  const report: Report = (step, id, span, other) => steps.push({ step, id, ...inFileFrames(source, span), other });
  const limit = speedLimit(source, options.maxSpeed);
  // The time from the position before a gap to the one after it.
  const reach = (options.maxGap || Math.max(DEFAULT_GAP_SECONDS, 1 / source.rate)) + 1 / source.rate + SAME_TIME;

  let recording = source;
  if (wants("mendSwaps")) recording = { ...recording, animals: mendSwaps(recording, limit, report) };
  const breaks = new Set<string>();
  for (const track of wants("removeJumps") ? recording.animals : []) {
    for (const { from, to, returns } of findJumps(recording, track, limit)) {
      for (const name of TRACK_COLUMNS) track[name]?.fill(NaN, from - track.start, to - track.start + 1);
      if (!returns) breaks.add(`${to} ${track.id}`);
      report("removeJumps", track.id, { from, to });
    }
  }
  recording = { ...recording, animals: recording.animals.flatMap((track) => trimmed(track)) };
  // A line across a jump that lasts would only make two jumps of it.
  const isBreak = (id: string, { to }: FrameSpan): boolean => breaks.has(`${to} ${id}`);
  const fill = (track: AnimalTrack, gaps: FrameSpan[]): void => {
    for (const gap of wants("fillGaps") ? gaps : [])
      if (!isBreak(track.id, gap) && fillGap(source, track, gap, limit, reach)) report("fillGaps", track.id, gap);
  };
  for (const track of recording.animals) fill(track, findGaps(track));
  if (wants("joinTracks")) recording = { ...recording, animals: joinTracks(recording, limit, reach, report, fill) };
  for (const track of options.smooth ? recording.animals : []) {
    smooth(track, options.smooth!, recording.rate);
    report("smooth", track.id, spanOf(track));
  }
  return { recording, steps };
}

export function cleaningNote(steps: readonly CleaningStep[]): string {
  const done = Object.entries(WORDS).flatMap(([name, [verb, noun]]) => {
    const { length } = steps.filter(({ step }) => step === name);
    return length > 0 ? [`${verb} ${counted(length, noun)}`] : [];
  });
  return `Cleaning: ${done.join(", ") || "nothing to do"}.`;
}

/** The frames from one time to another, which then count from 0. */
export function cutRecording(recording: TrackRecording, { from = 0, to }: RecordingOptions): TrackRecording {
  if (!from && !to) return recording;
  const { times, firstFrame, stride, rate, uneven } = recording;
  const [first, end] = [bisectLeft(times, from - SAME_TIME), bisectLeft(times, (to || Infinity) + SAME_TIME)];
  const animals = recording.animals
    .flatMap((track) => trimmed(track, first, end))
    .map((track) => ({ ...track, start: track.start - first }));
  const secondsAt = (index: number): number => Number(times.at(index)!.toFixed(3));
  if (animals.length === 0)
    throw new UserError(`--from and --to leave no position of a recording of ${secondsAt(-1)} s.`, 2);
  const kept = times.subarray(first, end).map((time, index) => (uneven ? time - times[first] : index / rate));
  const notes = [...recording.notes, `It is cut to ${secondsAt(first)} to ${secondsAt(end - 1)} s.`];
  return { ...recording, times: kept, firstFrame: firstFrame + first * stride, animals, notes };
}

/** A track from its first position to its last within some frames, if it has any there. */
function trimmed(track: AnimalTrack, first = 0, end = Infinity): AnimalTrack[] {
  let [low, high] = [Math.max(0, first - track.start), Math.min(track.x.length, end - track.start)];
  while (low < high && Number.isNaN(track.x[low])) low++;
  while (low < high && Number.isNaN(track.x[high - 1])) high--;
  const columns = Object.fromEntries(TRACK_COLUMNS.map((name) => [name, track[name]?.subarray(low, high)]));
  return low < high ? [{ ...track, ...columns, start: track.start + low }] : [];
}

/** One track from pieces of several, which are in order. */
function spliced(id: string, pieces: readonly Piece[]): AnimalTrack {
  const start = pieces[0].from;
  const columns = TRACK_COLUMNS.filter((name) => pieces.some(({ track }) => track[name])).map((name) => {
    const column = new Float64Array(pieces.at(-1)!.to + 1 - start).fill(NaN);
    for (const { track, from, to } of pieces)
      column.set(track[name]?.subarray(from - track.start, to + 1 - track.start) ?? [], from - start);
    return [name, column];
  });
  return { id, start, ...Object.fromEntries(columns) } as AnimalTrack;
}

function mendSwaps(recording: TrackRecording, limit: SpeedLimit, report: Report): AnimalTrack[] {
  const { animals } = recording;
  const pieces = animals.map((track): Piece[] => [{ track, ...spanOf(track) }]);
  /** The animal that each of the file's tracks is really of, by now. */
  const owners = animals.map((_, index) => index);
  for (const { frame, a, b } of findSwaps(recording, limit)) {
    [owners[a], owners[b]] = [owners[b], owners[a]];
    for (const index of [a, b]) {
      const own = pieces[owners[index]];
      own.push({ ...own.pop()!, to: frame - 1 }, { track: animals[index], ...spanOf(animals[index]), from: frame });
    }
    report("mendSwaps", animals[owners[b]].id, { from: frame, to: frame }, animals[owners[a]].id);
  }
  return animals.map((track, index) => (pieces[index].length > 1 ? spliced(track.id, pieces[index]) : track));
}

/** Joins two tracks where each is the other's only match in time and place. */
function joinTracks(
  { animals, times }: TrackRecording,
  limit: SpeedLimit,
  reach: number,
  report: Report,
  fill: (track: AnimalTrack, gaps: FrameSpan[]) => void,
): AnimalTrack[] {
  const byStart = animals.toSorted((a, b) => a.start - b.start);
  const starts = byStart.map(({ start }) => times[start]);
  const claims = new Map<AnimalTrack, number>();
  const matches = animals.map((track) => {
    const end = times[spanOf(track).to];
    const later = byStart.slice(bisectLeft(starts, end + SAME_TIME), bisectLeft(starts, end + reach));
    const near = later.filter(
      (other) => distanceBetween(track, track.x.length - 1, other, 0) <= limit.speed * (times[other.start] - end),
    );
    for (const other of near) claims.set(other, (claims.get(other) ?? 0) + 1);
    return [track, near] as const;
  });
  const certain = matches.filter(([, near]) => near.length === 1 && claims.get(near[0]) === 1);
  const next = new Map(certain.map(([track, [other]]) => [track, other]));
  const joined = new Set(next.values());
  return animals
    .filter((track) => !joined.has(track))
    .map((first) => {
      const [pieces, gaps]: [Piece[], FrameSpan[]] = [[{ track: first, ...spanOf(first) }], []];
      for (let track = next.get(first); track; track = next.get(track)) {
        if (track.start > pieces.at(-1)!.to + 1) gaps.push({ from: pieces.at(-1)!.to + 1, to: track.start - 1 });
        pieces.push({ track, ...spanOf(track) });
        report("joinTracks", first.id, spanOf(track), track.id);
      }
      const whole = pieces.length > 1 ? spliced(first.id, pieces) : first;
      fill(whole, gaps);
      return whole;
    });
}

function fillGap(
  recording: TrackRecording,
  track: AnimalTrack,
  gap: FrameSpan,
  limit: SpeedLimit,
  reach: number,
): boolean {
  const times = recording.times.subarray(track.start);
  const [before, after] = [gap.from - 1 - track.start, gap.to + 1 - track.start];
  if (times[after] - times[before] > reach || speedBetween(recording, track, before, after) > limit.speed) return false;
  for (const name of TRACK_COLUMNS) {
    const column = track[name];
    if (!column) continue;
    const change = column[after] - column[before];
    const whole = name === "orientation" ? Math.atan2(Math.sin(change), Math.cos(change)) : change;
    for (let i = before + 1; i < after; i++)
      column[i] = column[before] + (whole * (times[i] - times[before])) / (times[after] - times[before]);
  }
  return true;
}

/** A moving average. It narrows on both sides near a gap or an end, so that it never shifts an animal along its way. */
function smooth({ x, y, z, speed }: AnimalTrack, seconds: number, rate: number): void {
  const half = Math.floor((seconds * rate) / 2 + SAME_TIME);
  if (half < 1)
    throw new UserError(`--smooth needs at least two frames, which are ${Number((2 / rate).toPrecision(3))} s.`, 2);
  speed?.fill(NaN);
  for (const column of z ? [x, y, z] : [x, y]) {
    for (let from = 0, to = 0; from < column.length; from = ++to) {
      while (to < column.length && !Number.isNaN(column[to])) to++;
      const [sums, base] = [new Float64Array(to - from + 1), column[from]];
      for (let i = from; i < to; i++) sums[i - from + 1] = sums[i - from] + column[i] - base;
      for (let i = from + 1; i < to - 1; i++) {
        const side = Math.min(half, i - from, to - 1 - i);
        column[i] = base + (sums[i - from + side + 1] - sums[i - from - side]) / (2 * side + 1);
      }
    }
  }
}
