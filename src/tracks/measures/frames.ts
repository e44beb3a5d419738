import { shortest } from "../../agents/arena.js";
import type { AnimalTrack, TrackRecording } from "../recording.js";
import { ANIMAL_MEASURES, forEachMeasure, type AnimalMeasure } from "./names.js";
import { PointTree } from "./point-tree.js";
import { periodsOf, tankOf, wallDistanceIn, type MeasuredTank } from "../tank.js";

export interface FrameOptions {
  /** The seconds from one measured frame to the next, rounded to whole frames. The default is every frame. */
  readonly interval?: number;
  readonly tank?: MeasuredTank;
  /** Which times count. A frame that does not still gives the next its speed. */
  readonly keeps?: (time: number) => boolean;
}

const DEGREES = 180 / Math.PI;

/** The angle between two vectors, in degrees. Unlike the arc cosine, it is accurate near 0. */
function angleBetween(ax: number, ay: number, az: number, bx: number, by: number, bz: number): number {
  const x = ay * bz - az * by;
  const y = az * bx - ax * bz;
  const z = ax * by - ay * bx;
  return DEGREES * Math.atan2(Math.sqrt(x * x + y * y + z * z), ax * bx + ay * by + az * bz);
}

/**
 * Steps through a recording. Each column holds the `count` animals that are seen in the present frame, and NaN where a
 * value is not defined. Everything comes from positions, so that recorded and simulated animals are measured alike.
 */
export class MeasuredFrame {
  readonly tank: MeasuredTank;
  readonly periods: readonly [number, number, number];
  /** The recording's frames from one of these to the next. */
  readonly every: number;
  /** Its place in the recording's `times`. */
  index: number;
  time = NaN;
  count = 0;
  /** Each one's place in the recording's `animals`. */
  readonly animal: Int32Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float64Array;
  /** The direction of its last step, as a unit vector. One that has not moved has none. */
  readonly ux: Float64Array;
  readonly uy: Float64Array;
  readonly uz: Float64Array;
  /** The row of its nearest neighbour, or -1. */
  readonly nearest: Int32Array;
  /** Degrees per second to the left, seen from above. */
  readonly turn: Float64Array;
  readonly speedChange: Float64Array;
  readonly values: Readonly<Record<AnimalMeasure, Float64Array>>;
  readonly tree: PointTree;

  readonly #recording: TrackRecording;
  readonly #keeps?: (time: number) => boolean;
  readonly #wallDistance: (x: number, y: number) => number;
  /** The animals whose tracks have not begun, the earliest last. */
  readonly #waiting: number[];
  readonly #active: number[] = [];

  constructor(recording: TrackRecording, { interval = 0, tank = tankOf(recording), keeps }: FrameOptions = {}) {
    const { animals } = recording;
    const column = (): Float64Array => new Float64Array(animals.length);
    [this.#recording, this.#keeps, this.#wallDistance] = [recording, keeps, wallDistanceIn(tank)];
    this.#waiting = [...animals.keys()].sort((a, b) => animals[b].start - animals[a].start || b - a);
    this.tank = tank;
    this.periods = periodsOf(tank);
    this.every = Math.max(1, Math.round(interval * recording.rate));
    this.index = -this.every;
    [this.animal, this.nearest] = [new Int32Array(animals.length), new Int32Array(animals.length)];
    [this.x, this.y, this.z, this.ux, this.uy, this.uz, this.turn, this.speedChange] = Array.from(
      { length: 8 },
      column,
    );
    this.values = forEachMeasure(ANIMAL_MEASURES, column);
    this.tree = new PointTree([this.x, this.y, this.z], this.periods);
  }

  /** Moves on by `intervals`, and further to a frame that counts. False at the end. */
  next(intervals = 1): boolean {
    const { times, animals } = this.#recording;
    this.index += intervals * this.every;
    while (this.index < times.length && this.#keeps?.(times[this.index]) === false) this.index += this.every;
    if (this.index >= times.length) return false;
    this.time = times[this.index];

    const active = this.#active;
    while (this.#waiting.length > 0 && animals[this.#waiting.at(-1)!].start <= this.index)
      active.push(this.#waiting.pop()!);
    let kept = 0;
    this.count = 0;
    for (const animal of active) {
      const track = animals[animal];
      const at = this.index - track.start;
      if (at >= track.x.length) continue;
      active[kept++] = animal;
      if (Number.isNaN(track.x[at] + track.y[at] + (track.z ? track.z[at] : 0))) continue;
      this.animal[this.count] = animal;
      this.#measureMotion(this.count++, track, at);
    }
    if (kept < active.length) active.length = kept;
    this.#measureNeighbours();
    return true;
  }

  /** The angle between the headings in two rows, in degrees. */
  headingDifference(i: number, j: number): number {
    const { ux, uy, uz } = this;
    return angleBetween(ux[i], uy[i], uz[i], ux[j], uy[j], uz[j]);
  }

  #step(values: Float64Array | undefined, at: number, axis: number): number {
    if (at < this.every) return NaN;
    return values ? shortest(values[at] - values[at - this.every], this.periods[axis]) : 0;
  }

  #measureMotion(row: number, { x, y, z }: AnimalTrack, at: number): void {
    const { every, index, values } = this;
    const { times } = this.#recording;
    this.x[row] = x[at];
    this.y[row] = y[at];
    this.z[row] = z ? z[at] : 0;
    const lastTime = at >= every ? times[index] - times[index - every] : NaN;
    const earlierTime = at >= 2 * every ? times[index - every] - times[index - 2 * every] : NaN;
    // Two frames with one time give no speed.
    const [last, earlier] = [lastTime || NaN, earlierTime || NaN];
    const vx = this.#step(x, at, 0) / last;
    const vy = this.#step(y, at, 1) / last;
    const vz = this.#step(z, at, 2) / last;
    const wx = this.#step(x, at - every, 0) / earlier;
    const wy = this.#step(y, at - every, 1) / earlier;
    const wz = this.#step(z, at - every, 2) / earlier;
    const speed = Math.sqrt(vx * vx + vy * vy + vz * vz);
    const before = Math.sqrt(wx * wx + wy * wy + wz * wz);
    const between = (last + earlier) / 2;
    const rate = speed > 0 && before > 0 ? angleBetween(wx, wy, wz, vx, vy, vz) / between : NaN;
    const cross = wx * vy - wy * vx;
    this.ux[row] = vx / speed;
    this.uy[row] = vy / speed;
    this.uz[row] = vz / speed;
    this.turn[row] =
      z && rate >= 0 ? (DEGREES * Math.atan2(cross, wx * vx + wy * vy)) / between : Math.sign(cross) * rate;
    this.speedChange[row] = (speed - before) / between;
    values.speed[row] = speed;
    values.acceleration[row] =
      Math.sqrt((vx - wx) * (vx - wx) + (vy - wy) * (vy - wy) + (vz - wz) * (vz - wz)) / between;
    values.turningRate[row] = rate;
    values.wallDistance[row] = this.#wallDistance(x[at], y[at]);
  }

  #measureNeighbours(): void {
    const { tree, values } = this;
    tree.build(this.count);
    for (let row = 0; row < this.count; row++) {
      const other = (this.nearest[row] = tree.nearest(row));
      values.nearestNeighbourDistance[row] = other < 0 ? NaN : Math.sqrt(tree.squaredDistance(row, other));
      values.relativeHeading[row] = other < 0 ? NaN : this.headingDifference(row, other);
    }
  }
}
