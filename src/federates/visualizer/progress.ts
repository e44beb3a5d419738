import type { Setting } from "../../federate/run/control.js";
import { parseValue, type NumberParameter } from "../../settings/parameters.js";
import { sameName } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";

const RATE_MILLISECONDS = 1000;

/** Measures the steps per second. */
export class StepRate {
  #rate = 0;
  #mark?: { readonly step: number; readonly at: number };

  measure(step: number, running: boolean): number {
    const at = performance.now();
    const mark = this.#mark;
    if (!running) [this.#mark, this.#rate] = [undefined, 0];
    else if (!mark) this.#mark = { step, at };
    else if (at >= mark.at + RATE_MILLISECONDS && step > mark.step)
      [this.#mark, this.#rate] = [{ step, at }, (1000 * (step - mark.step)) / (at - mark.at)];
    return this.#rate;
  }
}

/** Works out where a recording is from its latest seek, since a player does not publish that. */
export class Playhead {
  /** The recording's time less the run's. */
  #shift: number;
  readonly #loops: boolean;

  /** `step` is in seconds. Of a seek before `now`, only the target is known, so it counts as made just then. */
  constructor(
    readonly seek: DeclaredSetting,
    parameters: readonly DeclaredSetting[],
    private readonly step: number,
    now: number,
  ) {
    const valueOf = (key: string): unknown => parameters.find((each) => sameName(each.key, key))?.value;
    this.#shift = Number(seek.value) - (seek.value === valueOf(seek.key) ? 0 : now);
    this.#loops = valueOf(seek.key.replace(/seek$/i, "atEnd")) === "loop";
  }

  /** The player hears a seek at `time`, and shows its target a step later. */
  hear({ key, value, time }: Setting & { time: number }): void {
    if (key === this.seek.key) this.#shift = Number(parseValue(value, this.seek.parameter)) - time - this.step;
  }

  at(time: number): number {
    const end = (this.seek.parameter as NumberParameter).range?.[1] ?? Infinity;
    const seconds = Math.max(0, time + this.#shift);
    return Math.min(end, this.#loops ? seconds % (end + this.step) : seconds);
  }
}
