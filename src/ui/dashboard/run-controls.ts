import { UserError } from "../../diagnostics/diagnostic.js";
import { parseValue, type NumberParameter, type TextParameter } from "../../settings/parameters.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { checkSetting } from "../../builtins/master/commands.js";
import type { DashboardFederate } from "./federate.js";
import { clamp } from "./text.js";

/** How long a request is taken as granted while the master has not answered. */
const PENDING_MILLISECONDS = 2000;
const SLOWEST_FRAME_RATE = 0.1;
/** Faster than this is as fast as possible. */
const FASTEST_FRAME_RATE = 2000;

/** The user's requests to the master. Keys that come faster than its answers build on what was asked last. */
export class RunControls {
  readonly #asked = new Map<string, { readonly value: unknown; readonly at: number }>();
  readonly #viewer: DashboardFederate;

  constructor(viewer: DashboardFederate) {
    this.#viewer = viewer;
  }

  get settings(): DeclaredSetting[] {
    return this.#viewer.liveSettings.map((each) => ({ ...each, value: this.#expected(each.key, each.value) }));
  }

  get paused(): boolean {
    return this.#expected("#paused", this.#viewer.run.status === "Paused");
  }

  set paused(paused: boolean) {
    this.#ask("#paused", paused);
    if (paused) this.#viewer.request("FusimPause");
    else this.#viewer.resume();
  }

  get frameRate(): number {
    return this.#expected("#frameRate", this.#viewer.run.frameRate);
  }

  set frameRate(frameRate: number) {
    this.#ask("#frameRate", frameRate);
    this.#viewer.request("FusimSetFrameRate", { frameRate });
  }

  step(): void {
    this.#ask("#paused", true);
    this.#viewer.request("FusimSingleStep");
  }

  faster(): void {
    this.frameRate = 2 * this.frameRate > FASTEST_FRAME_RATE ? 0 : 2 * this.frameRate;
  }

  slower(): void {
    const { pace, stepSeconds } = this.#viewer;
    // From full speed it goes to a power of two of real time, so that more presses come to real time itself.
    const reached = Math.min(FASTEST_FRAME_RATE, pace.perSecond || FASTEST_FRAME_RATE);
    const from = this.frameRate || 2 ** Math.ceil(Math.log2(reached * stepSeconds)) / stepSeconds;
    if (from / 2 >= SLOWEST_FRAME_RATE) this.frameRate = from / 2;
  }

  /** Returns the change in its standard spelling, or throws a `UserError`. */
  set(key: string, text: string): { set: string; value: string } {
    const viewer = this.#viewer;
    const checked = checkSetting(viewer.plan, key, text);
    const { parameter } = viewer.plan.parameters.find((each) => each.key === checked.set)!;
    this.#ask(checked.set, parseValue(checked.value, parameter));
    viewer.request("FusimSet", { key: checked.set, value: checked.value });
    return checked;
  }

  /** Moves a setting one notch: a number by a round amount, and a switch or a choice to its neighbour. */
  nudge({ key, parameter, value }: DeclaredSetting, direction: number): void {
    const { choices } = parameter as TextParameter;
    if (typeof value === "number") this.set(key, String(nudged(value, parameter as NumberParameter, direction)));
    else if (typeof value === "boolean") this.set(key, String(!value));
    else if (choices) this.set(key, choices.at((choices.indexOf(value) + direction) % choices.length)!);
  }

  seek(seconds: number): void {
    const { playhead, playheads } = this.#viewer;
    if (!playhead) throw new UserError("This run plays no recording.");
    const seeks = playheads.map(({ key, duration }) =>
      this.set(key, String(clamp(Number(seconds.toFixed(6)), 0, duration))),
    );
    this.#ask("#position", clamp(seconds, 0, playhead.duration));
    if (this.paused) this.#viewer.stepToSeeks(seeks);
  }

  seekBy(seconds: number): void {
    const { playhead, now } = this.#viewer;
    const from = playhead?.at(now) ?? 0;
    this.seek(this.#expected("#position", from) + seconds);
  }

  #ask(what: string, value: unknown): void {
    this.#asked.set(what, { value, at: performance.now() });
  }

  #expected<T>(what: string, told: T): T {
    const asked = this.#asked.get(what);
    return asked && performance.now() < asked.at + PENDING_MILLISECONDS ? (asked.value as T) : told;
  }
}

/** A notch is a power of ten, from a hundredth to a tenth of the range or, without one, of the default. */
function nudged(value: number, { range, integer, default: usual }: NumberParameter, direction: number): number {
  const [least, most] = [range?.[0] ?? -Infinity, range?.[1] ?? Infinity];
  const scale = Math.min(most - least, 5 * Math.abs(usual || value) || Infinity);
  const round = Number.isFinite(scale) && scale > 0 ? 10 ** Math.floor(Math.log10(scale / 10)) : 1;
  const notch = integer ? Math.max(1, round) : round;
  return clamp(Number(((Math.round(value / notch) + direction) * notch).toPrecision(12)), least, most);
}
