import { bisectLeft } from "d3-array";
import type { AnimalTrack, TrackRecording } from "./recording.js";

/** A time this close to a frame, in frames, is that frame. */
const SAME_FRAME = 1e-6;
/** Between uneven times, a position is interpolated over at most this many mean frames. */
const UNEVEN_REACH = 5;

export interface TrackVector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** An animal at one time, in the file's units. */
export interface TrackPose extends TrackVector {
  readonly track: AnimalTrack;
  readonly orientation?: number;
  readonly speed?: number;
  /** Per second. Absent where the animal is lost in the frames on both sides. */
  readonly velocity?: TrackVector;
}

/** Moves forward through a recording, and looks only at the tracks that have begun and not ended. */
export class TrackCursor {
  readonly #recording: TrackRecording;
  /** Indexes of animals. The next to begin is last. */
  readonly #waiting: number[];
  #present: number[] = [];

  constructor(recording: TrackRecording) {
    const { animals } = (this.#recording = recording);
    this.#waiting = [...animals.keys()].sort((a, b) => animals[b].start - animals[a].start || b - a);
  }

  /** The animals at a time that is not before the last one asked for. Gaps are not interpolated. */
  posesAt(seconds: number): TrackPose[] {
    const { times, rate, uneven, animals } = this.#recording;
    const frame = bisectLeft(times, seconds + SAME_FRAME / rate) - 1;
    if (frame < 0) return [];
    while (animals[this.#waiting.at(-1) ?? -1]?.start <= frame + 1) this.#present.push(this.#waiting.pop()!);
    this.#present = this.#present.filter((index) => animals[index].start + animals[index].x.length > frame);
    const past = seconds * rate - (uneven ? times[frame] * rate : frame);
    const nearest = times[frame + 1] - seconds < seconds - times[frame] ? frame + 1 : frame;
    const isNear = uneven && Math.abs(times[nearest] - seconds) * rate <= 0.5;

    return this.#present.flatMap((index) => {
      const track = animals[index];
      const [pose, onward] = [poseAt(track, frame), this.#velocity(track, frame)];
      if (pose && past <= SAME_FRAME) return { ...pose, velocity: this.#velocity(track, frame - 1) ?? onward };
      // Between uneven times, a position beside a gap has nothing to be interpolated with, and counts for its nearest step.
      if (!pose || !onward) return (isNear && poseAt(track, nearest)) || [];
      const elapsed = past / rate;
      const turn = (poseAt(track, frame + 1)!.orientation ?? NaN) - (pose.orientation ?? NaN);
      const share = elapsed / (times[frame + 1] - times[frame]);
      return {
        track,
        x: pose.x + onward.x * elapsed,
        y: pose.y + onward.y * elapsed,
        z: pose.z + onward.z * elapsed,
        // A log's heading holds for its own time only.
        orientation: track.speed ? NaN : pose.orientation! + share * Math.atan2(Math.sin(turn), Math.cos(turn)),
        velocity: onward,
      };
    });
  }

  /** From a frame to the next. */
  #velocity({ start, x, y, z }: AnimalTrack, frame: number): TrackVector | undefined {
    const { times, rate, uneven } = this.#recording;
    const [i, frames] = [frame - start, uneven ? (times[frame + 1] - times[frame]) * rate : 1];
    if (i < 0 || Number.isNaN(x[i] + x[i + 1]) || frames === 0 || frames > UNEVEN_REACH) return undefined;
    const perSecond = rate / frames;
    return {
      x: (x[i + 1] - x[i]) * perSecond,
      y: (y[i + 1] - y[i]) * perSecond,
      z: z ? (z[i + 1] - z[i]) * perSecond : 0,
    };
  }
}

function poseAt(track: AnimalTrack, frame: number): TrackPose | undefined {
  const { start, x, y, z, orientation, speed } = track;
  const i = frame - start;
  if (i < 0 || i >= x.length || Number.isNaN(x[i])) return undefined;
  return { track, x: x[i], y: y[i], z: z?.[i] ?? 0, orientation: orientation?.[i], speed: speed?.[i] };
}
