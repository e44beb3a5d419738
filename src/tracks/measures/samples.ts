import type { TrackRecording } from "../recording.js";
import { BoutFinder } from "./bouts.js";
import { MeasuredFrame } from "./frames.js";
import { GroupMeter } from "./group.js";
import { ANIMAL_MEASURES, forEachMeasure, GROUP_MEASURES, namesIn, TRACK_MEASURES } from "./names.js";
import type { MeasureSamples } from "./names.js";
import { thresholdsOf, type MeasureOptions } from "./thresholds.js";

/** Every defined value of every measure, in the order of time. For long recordings, `describeRecording` needs less memory. */
export function measureSamples(recording: TrackRecording, options: MeasureOptions = {}): MeasureSamples {
  const { boutSpeed, groupDistance } = thresholdsOf(recording, options);
  const frame = new MeasuredFrame(recording, options);
  const [meter, bouts] = [new GroupMeter(frame, groupDistance), new BoutFinder(frame, boutSpeed)];
  const found = forEachMeasure(TRACK_MEASURES, (): number[] => []);
  const [ofAnimals, ofGroup] = [namesIn(ANIMAL_MEASURES), namesIn(GROUP_MEASURES)];
  while (frame.next()) {
    for (const name of ofAnimals) {
      const [values, into] = [frame.values[name], found[name]];
      for (let row = 0; row < frame.count; row++) if (!Number.isNaN(values[row])) into.push(values[row]);
    }
    const group = meter.measure();
    for (const name of ofGroup) if (!Number.isNaN(group[name])) found[name].push(group[name]);
    bouts.add((name, _, seconds) => found[name].push(seconds));
  }
  return forEachMeasure(TRACK_MEASURES, (name) => new Float64Array(found[name]));
}
