import { bisectLeft, greatest } from "d3-array";
import { UserError } from "../../diagnostics/diagnostic.js";
import { counted } from "../../diagnostics/print.js";
import { gcd } from "../../federate/run/timeline.js";
import { rateOfFrames, rateOfTimes } from "./frame-rate.js";
import { NumberList } from "./number-lists.js";
import type { TrackRecording } from "../recording.js";
import type { ScannedTable } from "./scan.js";
import { placeIn, tableError } from "../table.js";

/** The frames per second of a file that has no times. */
const ASSUMED_RATE = 25;
/** A recording is refused if its frames without rows are past both of these. */
const MAX_EMPTY_FRAMES = 1_000_000;
const MAX_EMPTY_PER_FILLED = 1000;
/** So many frames show how long a recording is, beside which one more can be far off. */
const ENOUGH_ROWS = 10;

export interface RecordingTimeline extends Omit<TrackRecording, "animals" | "unit" | "tank"> {
  /** The index in `times` of a row's frame or time. */
  indexOf(at: number): number;
}

/** The value that all the tables that have one share. */
export function commonValue(
  tables: readonly ScannedTable[],
  verb: string,
  valueOf: (table: ScannedTable) => string | undefined,
): string | undefined {
  const [first, ...others] = tables.filter(valueOf);
  const odd = others.find((each) => valueOf(each) !== valueOf(first));
  if (!odd) return first && valueOf(first);
  const [one, other] = [first, odd].map((each) => `${each.table.name} ${verb} ${valueOf(each)}`);
  throw new UserError(`These files cannot play together: ${one}, and ${other}.`);
}

/** The frames or times that have a row, in order. */
export function distinctAt(tables: readonly ScannedTable[]): NumberList {
  const list = new NumberList();
  let [sorted, next] = [0, 0];
  let known: Float64Array = new Float64Array(0);
  const settle = (): void => {
    const values = list.values;
    if (values.some((at, i) => at < values[i - 1])) values.sort();
    sorted = 0;
    for (const at of values) if (sorted === 0 || at !== values[sorted - 1]) values[sorted++] = at;
    list.truncate(sorted);
    known = list.values;
  };
  for (const { positions } of tables) {
    for (let run = 0, last = -Infinity; run < positions.at.length; run++) {
      const at = positions.at.get(run);
      // One animal after another repeats the same frames, which need not pile up.
      if ((run === 0 || at < last) && list.length > 1.25 * sorted) settle();
      last = at;
      if (known[next] !== at) next = bisectLeft(known, at);
      if (known[next] === at) next++;
      else list.push(at);
    }
  }
  if (list.length > sorted) settle();
  return list;
}

/** Puts tables on one time line. `given` is the user's frames per second. */
export function timelineOf(tables: readonly ScannedTable[], rows: Float64Array, given?: number): RecordingTimeline {
  const order = commonValue(tables, "is ordered by", ({ layout }) => (layout.order === "time" ? "time" : "frame"));
  const notes: string[] = [];
  const grid = order === "time" ? gridOfTimes(tables, rows, notes) : gridOfFrames(tables, rows, notes, given);
  const { frameOf, stride, uneven, ownRate } = grid;
  const frameRate = given || ownRate || ASSUMED_RATE;
  const steps = frameOf(rows.at(-1)!) / stride;
  checkEmptiness(tables, rows, steps);
  notes.push(...farOffNotes(tables, rows));

  const [shown, own] = [frameRate, ownRate].map((rate) =>
    Number(rate! < 0.1 ? rate!.toPrecision(3) : rate?.toFixed(3)),
  );
  if (!given && !ownRate)
    notes.push(
      `The recording does not give its frame rate, so ${ASSUMED_RATE} frames per second are assumed. Set it with --recorded-fps.`,
    );
  else if (ownRate && own !== shown)
    notes.push(`warning: it plays at the given ${shown} frames per second, but the file itself gives ${own}.`);
  else if (uneven)
    notes.push(
      `The times are uneven, with ${shown} frames per second on average. Positions between them are interpolated.`,
    );
  else notes.push(`The recording has ${shown} frames per second.`);

  const times = new Float64Array(uneven ? rows.length : steps + 1);
  for (let i = 0; i < times.length; i++) times[i] = (uneven ? frameOf(rows[i]) : i * stride) / frameRate;
  return {
    times,
    rate: frameRate / stride,
    uneven,
    rateAssumed: !given && !ownRate,
    firstFrame: order === "time" ? 0 : rows[0],
    stride,
    notes,
    indexOf: uneven ? (at) => bisectLeft(rows, at) : (at) => frameOf(at) / stride,
  };
}

interface FrameGrid {
  /** Counts from 0. Between uneven times it is a fraction. */
  frameOf(at: number): number;
  readonly stride: number;
  readonly uneven: boolean;
  readonly ownRate?: number;
}

function gridOfFrames(tables: readonly ScannedTable[], rows: Float64Array, notes: string[], given?: number): FrameGrid {
  const rates = new Map(tables.map((table) => [table, table.statedRate ?? measuredRate(table, notes)]));
  const [first, ...others] = tables
    .filter((table) => rates.get(table))
    .sort((a, b) => b.positions.timed.frames.length - a.positions.timed.frames.length);
  const odd = others.find((table) => Math.abs(rates.get(table)! / rates.get(first)! - 1) > 0.02);
  if (odd && !given) commonValue([first, odd], "has", (table) => `${rates.get(table)!.toFixed(2)} frames per second`);
  const origin = rows[0];
  const stride = rows.length > 2 ? rows.reduce((divisor, at) => (divisor === 1 ? 1 : gcd(at - origin, divisor)), 0) : 1;
  return { frameOf: (at) => at - origin, stride, uneven: false, ownRate: rates.get(first) };
}

function measuredRate({ table, positions: { timed } }: ScannedTable, notes: string[]): number | undefined {
  // A frame that comes again keeps its first time.
  const times = new Map<number, number>();
  for (let i = timed.frames.length - 1; i >= 0; i--) times.set(timed.frames.get(i), timed.seconds.get(i));
  const frames = Float64Array.from(times.keys()).sort();
  const seconds = frames.map((frame) => times.get(frame)!);
  const { rate, strays } = rateOfFrames(frames, seconds);
  if (strays.length > 0) {
    const which = `${counted(strays.length, "time")}, the first in frame ${strays[0]}`;
    notes.push(`${table.name}: warning: the frame rate leaves out ${which}, as far off the others.`);
  }
  return rate;
}

function gridOfTimes(tables: readonly ScannedTable[], rows: Float64Array, notes: string[]): FrameGrid {
  const longest = greatest(tables, ({ positions }) => positions.at.length)!;
  const timing = rateOfTimes(tables.length > 1 ? distinctAt([longest]).values : rows);
  const { rate = ASSUMED_RATE, tolerance = 0, even = true } = timing ?? {};
  const origin = rows[0];
  const snapped = (frame: number): number =>
    Math.abs(frame - Math.round(frame)) <= tolerance * rate ? Math.round(frame) : frame;
  const frameOf = (at: number): number => snapped((at - origin) * rate);
  const stray = timing?.hasStrays
    ? rows.find((at) => !Number.isInteger(snapped((at - timing.origin) * rate)))
    : undefined;
  if (stray !== undefined) {
    const cause = `this time is out of step with the ${Number(rate.toFixed(3))} frames per second of the others`;
    notes.push(`${placeIn(longest.table, longest.rowsAt(stray)[0]?.line)}: warning: ${cause}`);
  }
  const uneven = !even || rows.some((at) => !Number.isInteger(frameOf(at)));
  return { frameOf, stride: 1, uneven, ownRate: timing?.rate };
}

/** A first or last row that is further from the others than they all last. */
function farOffNotes(tables: readonly ScannedTable[], rows: Float64Array): string[] {
  if (rows.length <= ENOUGH_ROWS) return [];
  const [first, second, lastButOne, last] = [0, 1, -2, -1].map((index) => rows.at(index)!);
  const ends = [
    ...(second - first > lastButOne - second ? [first] : []),
    ...(last - lastButOne > lastButOne - second ? [last] : []),
  ];
  return ends.flatMap((at) =>
    tables.flatMap(({ table, layout, rowsAt }) => {
      const cause = `this ${layout.order} is far off the others, so most of the recording is a gap. Correct it, or cut it off with --from or --to.`;
      const [found] = rowsAt(at);
      return found ? `${placeIn(table, found.line)}: warning: ${cause}` : [];
    }),
  );
}

/** One wrong digit in a frame or a time would otherwise make an almost empty, endless replay. */
function checkEmptiness(tables: readonly ScannedTable[], rows: Float64Array, steps: number): void {
  if (steps <= Math.max(MAX_EMPTY_FRAMES, Math.min(MAX_EMPTY_PER_FILLED * rows.length, rows.length + 50_000_000)))
    return;
  const cause = `only ${rows.length} of the recording's ${Math.round(steps) + 1} frames have a row`;
  if (tables.length > 1) throw new UserError(`These files cannot play together: ${cause}. Do their times overlap?`);
  const jump = (i: number): number => rows[i] - rows[i - 1];
  const after = rows.reduce((widest, _, i) => (jump(i) > jump(widest) ? i : widest), 1);
  const [{ table, layout, rowsAt }] = tables;
  const message = `the ${layout.order} jumps by ${jump(after)} here, so ${cause}. Correct it, or split the file.`;
  throw tableError(table, rowsAt(rows[after])[0].line, message);
}
