import { sum } from "d3-array";
import { getOrInsert } from "../../system/get-or-insert.js";
import { median } from "../../system/median.js";

/** Video rates such as 29.97 are these times 1000/1001. */
const NTSC_RATES = [24, 30, 60, 120].map((rate) => (rate * 1000) / 1001);
const MAX_DENOMINATOR = 1000;
const FINEST_RESOLUTION = 1e-6;
const MAX_STRAYS = 6;

export interface FrameRate {
  /** Frames per second. */
  readonly rate: number;
  /** How far a time in the file may be from its frame's true time, in seconds. */
  readonly tolerance: number;
  /** Whether the times are those of a steady camera, but for rounding. */
  readonly even: boolean;
}

/** Spans between successive times that have the same first digits. */
type Spans = { count: number; total: number };

/** The rate of times in order, less those that `skips` takes. Without the frames' `numbers`, it counts them from the times. */
function rateOf(times: Float64Array, skips: (index: number) => boolean, numbers?: Float64Array): FrameRate | undefined {
  const spans = new Map<number, Spans>();
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-3;
  // With a coarse clock, such as one of whole seconds, several frames share a time.
  let [resolution, isCoarse] = [1, false];
  let [start, firstChange, last] = [-1, -1, -1];
  for (let at = 0; at < times.length; at++) {
    if (skips(at)) continue;
    while (resolution > FINEST_RESOLUTION && !isWhole(times[at] / resolution)) resolution /= 10;
    if (start < 0) start = at;
    const span = last < 0 ? NaN : times[at] - times[last];
    if (span === 0) isCoarse = true;
    else last = at;
    if (!(span > 0)) continue;
    if (firstChange < 0) firstChange = at;
    const alike = getOrInsert(spans, Number(span.toPrecision(3)), () => ({ count: 0, total: 0 }));
    alike.count++;
    alike.total += span;
  }

  const first = isCoarse ? firstChange : start;
  const duration = times[last] - times[first];
  if (!(duration > 0)) return undefined;
  const { period, spread } = usualSpan([...spans.values()]);
  const counted = sum(spans.values(), ({ count, total }) => count * Math.max(1, Math.round(total / count / period)));
  const frames = numbers ? numbers[last] - numbers[first] : counted;
  const frame = duration / frames;
  const rounding = isCoarse ? frame : Math.min(spread, 1.001 * resolution, 0.45 * frame);
  const even = spread <= 1.001 * Math.max(rounding, frame / 1000);
  // Uneven times are used as they are, not rounded to frames.
  const tolerance = even || numbers ? Math.max(rounding, frame / 1000) : frame * 1e-7;
  return { rate: simplestRate(frames, duration, tolerance), tolerance, even };
}

/** The mean and the range of the spans that skip no frame. */
function usualSpan(all: readonly Spans[]): { period: number; spread: number } {
  const spans = all.map((each) => ({ ...each, span: each.total / each.count })).sort((a, b) => a.span - b.span);
  let rest = sum(spans, ({ count }) => count) / 2;
  const middle = spans.find(({ count }) => (rest -= count) <= 0)!.span;
  const usual = spans.filter(({ span }) => span < 1.75 * middle);
  const period = sum(usual, ({ total }) => total) / sum(usual, ({ count }) => count);
  return { period, spread: usual.at(-1)!.span - usual[0].span };
}

/** The simplest rate at which so many frames take `duration`, give or take `tolerance`. */
function simplestRate(frames: number, duration: number, tolerance: number): number {
  const exact = frames / duration;
  const nearest = (denominator: number): number =>
    exact >= 1 ? Math.round(exact * denominator) / denominator : denominator / Math.round(denominator / exact);
  const rates = [
    nearest(1),
    ...NTSC_RATES,
    ...Array.from({ length: MAX_DENOMINATOR }, (_, index) => nearest(index + 1)),
  ];
  return (
    rates.find((rate) => Math.abs(frames / rate - duration) <= tolerance) ??
    Math.ceil(exact * MAX_DENOMINATOR) / MAX_DENOMINATOR
  );
}

/** The rate of numbered frames, in order. Times that are far from the line through the others do not count. */
export function rateOfFrames(frames: Float64Array, seconds: Float64Array): { rate?: number; strays: number[] } {
  const half = frames.length >> 1;
  const slope = median(frames.subarray(half).map((frame, i) => (seconds[half + i] - seconds[i]) / (frame - frames[i])));
  const offsets = seconds.map((time, i) => time - slope * frames[i]);
  const offset = median(offsets);
  const errors = offsets.map((each) => Math.abs(each - offset));
  const limit = slope > 0 ? Math.max(6 * median(errors), 0.4 * slope) : Infinity;
  // A clock that drifts is off for many frames in a row, and still gives the mean rate.
  const isStray = (i: number): boolean =>
    errors[i] > limit && [-1, 1].every((side) => [1, 2, 3].some((by) => !(errors[i + side * by] > limit)));
  return { rate: rateOf(seconds, isStray, frames)?.rate, strays: [...frames.filter((_, i) => isStray(i))] };
}

/** The rate of distinct times, in order. A few that break an even rhythm do not count, and `origin` is none of them. */
export function rateOfTimes(times: Float64Array): (FrameRate & { origin: number; hasStrays: boolean }) | undefined {
  const whole = rateOf(times, () => false);
  if (!whole) return undefined;
  const usual = median(times.subarray(1, 100_000).map((time, i) => time - times[i]));
  const odd = new Set<number>();
  for (let i = 1; i < times.length && odd.size <= MAX_STRAYS; i++) {
    const frames = (times[i] - times[i - 1]) / usual;
    if (frames < 0.6) odd.add(i - 1).add(i);
  }
  const areFew = odd.size > 0 && odd.size <= Math.min(MAX_STRAYS, times.length / 4);
  const rest = !whole.even && areFew && rateOf(times, (i) => odd.has(i));
  if (!rest || !rest.even) return { ...whole, origin: times[0], hasStrays: false };
  return { ...rest, origin: times.find((_, i) => !odd.has(i))!, hasStrays: true };
}
