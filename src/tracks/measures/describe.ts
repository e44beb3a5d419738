import type { TrackRecording } from "../recording.js";
import { BoutFinder } from "./bouts.js";
import { MeasuredFrame } from "./frames.js";
import { GroupMeter } from "./group.js";
import { PlaceMaps } from "./maps.js";
import { ANIMAL_MEASURES, BOUT_MEASURES, forEachMeasure, GROUP_MEASURES, namesIn, TRACK_MEASURES } from "./names.js";
import type { AnimalMeasure, BoutMeasure, TrackMeasure } from "./names.js";
import { MAX_PAIRED, PairMeter, type PairMeasures } from "./pairs.js";
import { tankOf, type MeasuredTank } from "../tank.js";
import { thresholdsOf, type MeasureOptions, type MeasureThresholds } from "./thresholds.js";
import { ValueSample } from "./value-sample.js";

/** Quantiles are exact up to so many values, and come from a sample of that size beyond. */
export const KEPT_VALUES = 200_000;
/** With more animals, none is described by itself. */
export const MAX_DESCRIBED = 5000;
const SERIES_POINTS = 500;
const OF_EACH = { ...ANIMAL_MEASURES, ...BOUT_MEASURES };

export interface AnimalDescription {
  readonly id: string;
  readonly values: Readonly<Record<AnimalMeasure | BoutMeasure, ValueSample>>;
}

export interface RecordingDescription extends MeasureThresholds {
  readonly tank: MeasuredTank;
  /** The seconds between the frames that were measured, and how many those were. */
  readonly interval: number;
  readonly frames: number;
  /** Over all animals and frames. */
  readonly values: Readonly<Record<TrackMeasure, ValueSample>>;
  /** How many frames have a value. */
  readonly framesWith: Readonly<Record<TrackMeasure, number>>;
  /** Means over up to 500 equal stretches of time. `time` is each one's middle. */
  readonly series: Readonly<Record<TrackMeasure | "time", Float64Array>>;
  readonly animals: readonly AnimalDescription[];
  readonly pairs: readonly PairMeasures[];
  readonly maps: PlaceMaps;
  /** The share of the animals' time that they spend in bouts. */
  readonly swimming: number;
  /** The share of frames with two animals or more in which they are not one group. */
  readonly split: number;
  /** How often the number of subgroups rises while the same number of animals is seen. */
  readonly splits: number;
}

/** One measure over all animals, and over time. */
class Totals {
  readonly all = new ValueSample(KEPT_VALUES);
  readonly sums = new Float64Array(SERIES_POINTS);
  readonly counts = new Float64Array(SERIES_POINTS);
  frames = 0;
  #lastFrame = -1;

  add(value: number, frame: number, point: number): void {
    if (Number.isNaN(value)) return;
    this.all.add(value);
    this.sums[point] += value;
    this.counts[point]++;
    if (frame !== this.#lastFrame) this.frames++;
    this.#lastFrame = frame;
  }
}

/** Everything that `fusim analyse` says of a recording, in one pass. Its memory does not grow with the frames. */
export function describeRecording(
  recording: TrackRecording,
  { maxLag = 2, tank = tankOf(recording), ...rest }: MeasureOptions & { readonly maxLag?: number } = {},
): RecordingDescription {
  const { animals, times, rate } = recording;
  const options = { ...rest, tank };
  const thresholds = thresholdsOf(recording, options);
  const frame = new MeasuredFrame(recording, options);
  const [meter, bouts] = [new GroupMeter(frame, thresholds.groupDistance), new BoutFinder(frame, thresholds.boutSpeed)];
  const maps = new PlaceMaps(frame, thresholds.groupDistance);
  const pairs = animals.length <= MAX_PAIRED ? new PairMeter(recording, frame, maxLag) : undefined;
  const described = animals.length <= MAX_DESCRIBED ? animals : [];
  const own = forEachMeasure(OF_EACH, () =>
    described.map(() => new ValueSample(Math.ceil(KEPT_VALUES / animals.length))),
  );
  const [totals, clock] = [forEachMeasure(TRACK_MEASURES, () => new Totals()), new Totals()];
  const ofAnimals = namesIn(ANIMAL_MEASURES).map((name) => ({
    values: frame.values[name],
    all: totals[name],
    each: own[name],
  }));
  const ofGroup = namesIn(GROUP_MEASURES);
  const { keeps = () => true } = options;
  const first = Math.max(0, times.findIndex(keeps));
  const span = frame.every * Math.ceil((times.findLastIndex(keeps) + 1 - first) / frame.every / SERIES_POINTS);

  let [split, splits, lastCount, lastSubgroups] = [0, 0, 0, NaN];
  while (frame.next()) {
    const { index, count, animal } = frame;
    const point = Math.floor((index - first) / span);
    clock.add(frame.time, index, point);
    for (const { values, all, each } of ofAnimals) {
      for (let row = 0; row < count; row++) all.add(values[row], index, point);
      for (let row = 0; each.length > 0 && row < count; row++) each[animal[row]].add(values[row]);
    }
    const group = meter.measure();
    for (const name of ofGroup) totals[name].add(group[name], index, point);
    if (group.subgroups > 1) split++;
    if (count === lastCount && group.subgroups > lastSubgroups) splits++;
    [lastCount, lastSubgroups] = [count, group.subgroups];
    bouts.add((name, whose, seconds) => {
      totals[name].add(seconds, index, point);
      own[name][whose]?.add(seconds);
    });
    maps.add(frame);
    pairs?.add();
  }

  const points = clock.counts.findLastIndex((count) => count > 0) + 1;
  const meansOf = ({ sums, counts }: Totals): Float64Array => sums.slice(0, points).map((sum, at) => sum / counts[at]);
  return {
    ...thresholds,
    tank,
    interval: frame.every / rate,
    frames: clock.frames,
    values: forEachMeasure(TRACK_MEASURES, (name) => totals[name].all),
    framesWith: forEachMeasure(TRACK_MEASURES, (name) => totals[name].frames),
    series: { time: meansOf(clock), ...forEachMeasure(TRACK_MEASURES, (name) => meansOf(totals[name])) },
    animals: described.map(({ id }, at) => ({ id, values: forEachMeasure(OF_EACH, (name) => own[name][at]) })),
    pairs: pairs?.results() ?? [],
    maps,
    swimming: bouts.swimming / bouts.frames,
    split: split / totals.subgroups.frames,
    splits: totals.subgroups.frames > 0 ? splits : NaN,
  };
}
