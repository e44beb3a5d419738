import { shortest } from "../../agents/arena.js";
import type { TrackRecording } from "../recording.js";
import type { MeasuredFrame } from "./frames.js";

/** With more animals there is no table of pairs. */
export const MAX_PAIRED = 50;
/** Below this correlation, neither of a pair counts as its leader. */
export const LEAST_CORRELATION = 0.5;
/** Past so many products of headings, only every so many frames are used. */
const MAX_PRODUCTS = 1e8;
/** The products that a pair's distance and angle cost. */
const PAIR_COST = 20;
const FEWEST_FRAMES = 10;

export interface PairMeasures {
  readonly a: string;
  readonly b: string;
  /** The frames used, of those in which both are seen. */
  readonly frames: number;
  readonly distance: number;
  readonly relativeHeading: number;
  /** The share of frames in which `a` is ahead, along the sum of their headings. */
  readonly aInFront: number;
  /** The seconds after which `b`'s heading is most like `a`'s. It is negative if `b` turns first. */
  readonly lag: number;
  /** The mean cosine between their headings at that lag. */
  readonly correlation: number;
  readonly leader: string | null;
  readonly follower: string | null;
}

/** Finds who follows whom, by the delay at which two animals' directions correlate best. */
export class PairMeter {
  readonly #frame: MeasuredFrame;
  readonly #ids: readonly string[];
  readonly #seconds: number;
  /** The lags from 0 on. */
  readonly #lags: number;
  readonly #skip: number;
  /** For each animal, the x, y and z of its last `#lags` headings, the newest first. Each is stored twice, so none wraps. */
  readonly #past: Float64Array[];
  /** By leader, follower and lag. */
  readonly #sums: Float64Array;
  readonly #counts: Uint32Array;
  /** By pair: frames and distance, frames with headings and their angle, frames with one ahead and with `a` ahead. */
  readonly #totals: Float64Array;
  #lastStep = -1;

  constructor({ animals, times, rate }: TrackRecording, frame: MeasuredFrame, maxLag: number) {
    const [count, steps] = [animals.length, times.length / frame.every];
    [this.#frame, this.#ids, this.#seconds] = [frame, animals.map(({ id }) => id), frame.every / rate];
    this.#lags = 1 + Math.min(Math.round(maxLag / this.#seconds), Math.floor(steps / 2));
    this.#skip = Math.ceil((steps * count * count * (this.#lags + PAIR_COST)) / MAX_PRODUCTS);
    this.#past = animals.map(() => new Float64Array(6 * this.#lags).fill(NaN));
    this.#sums = new Float64Array(count * count * this.#lags);
    this.#counts = new Uint32Array(count * count * this.#lags);
    this.#totals = new Float64Array(6 * count * count);
  }

  add(): void {
    const { count, animal, ux, uy, uz, index, every } = this.#frame;
    const step = index / every;
    for (let blank = Math.max(this.#lastStep + 1, step - this.#lags); blank <= step; blank++)
      for (const past of this.#past) this.#store(past, blank, NaN, NaN, NaN);
    this.#lastStep = step;
    for (let row = 0; row < count; row++) this.#store(this.#past[animal[row]], step, ux[row], uy[row], uz[row]);
    if (step % this.#skip !== 0) return;
    for (let row = 0; row < count; row++) {
      for (let other = 0; other < count; other++) if (animal[row] < animal[other]) this.#addPair(row, other);
      if (!Number.isNaN(ux[row])) this.#correlate(row, step);
    }
  }

  results(): PairMeasures[] {
    return this.#ids.flatMap((_, a) => this.#ids.flatMap((__, b) => (a < b ? this.#result(a, b) : [])));
  }

  #slot(step: number): number {
    return 3 * (this.#lags - 1 - (step % this.#lags));
  }

  #store(past: Float64Array, step: number, x: number, y: number, z: number): void {
    const at = this.#slot(step);
    const again = at + 3 * this.#lags;
    past[at] = past[again] = x;
    past[at + 1] = past[again + 1] = y;
    past[at + 2] = past[again + 2] = z;
  }

  #correlate(row: number, step: number): void {
    const { animal, ux, uy, uz } = this.#frame;
    const [sums, counts, lags, x, y, z] = [this.#sums, this.#counts, this.#lags, ux[row], uy[row], uz[row]];
    for (let leader = 0; leader < this.#ids.length; leader++) {
      if (leader === animal[row]) continue;
      const past = this.#past[leader];
      const first = (leader * this.#ids.length + animal[row]) * lags;
      for (let lag = 0, at = this.#slot(step); lag < lags; lag++, at += 3) {
        const cosine = x * past[at] + y * past[at + 1] + z * past[at + 2];
        if (Number.isNaN(cosine)) continue;
        sums[first + lag] += cosine;
        counts[first + lag]++;
      }
    }
  }

  #addPair(a: number, b: number): void {
    const { animal, x, y, z, ux, uy, uz, periods, tree } = this.#frame;
    const totals = this.#totals;
    const at = 6 * (animal[a] * this.#ids.length + animal[b]);
    totals[at]++;
    totals[at + 1] += Math.sqrt(tree.squaredDistance(a, b));
    if (Number.isNaN(ux[a] + ux[b])) return;
    const ahead =
      shortest(x[a] - x[b], periods[0]) * (ux[a] + ux[b]) +
      shortest(y[a] - y[b], periods[1]) * (uy[a] + uy[b]) +
      shortest(z[a] - z[b], periods[2]) * (uz[a] + uz[b]);
    totals[at + 2]++;
    totals[at + 3] += this.#frame.headingDifference(a, b);
    totals[at + 4] += Number(ahead !== 0);
    totals[at + 5] += Number(ahead > 0);
  }

  #result(a: number, b: number): PairMeasures[] {
    const [ids, lags] = [this.#ids, this.#lags];
    const [frames, distance, headed, angle, unlevel, ahead] = this.#totals.subarray(6 * (a * ids.length + b));
    if (frames === 0) return [];
    let [best, correlation] = [NaN, -Infinity];
    for (let size = 0; size < lags; size++) {
      for (const lag of size > 0 ? [size, -size] : [0]) {
        const at = (lag < 0 ? b * ids.length + a : a * ids.length + b) * lags + size;
        const mean = this.#sums[at] / this.#counts[at];
        // Two that swim straight correlate alike at every lag, and the least then stands.
        if (this.#counts[at] >= FEWEST_FRAMES && mean > correlation + 1e-9) [best, correlation] = [lag, mean];
      }
    }
    // A maximum at the longest lag is no peak.
    const lag = Math.abs(best) < lags - 1 ? best * this.#seconds : NaN;
    const order = correlation >= LEAST_CORRELATION && lag ? (lag > 0 ? [a, b] : [b, a]) : [];
    const [leader = null, follower = null] = order.map((animal) => ids[animal]);
    const means = { distance: distance / frames, relativeHeading: angle / headed, aInFront: ahead / unlevel };
    if (Number.isNaN(best)) correlation = NaN;
    return [{ a: ids[a], b: ids[b], frames, ...means, lag, correlation, leader, follower }];
  }
}
