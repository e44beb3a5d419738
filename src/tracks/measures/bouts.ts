import type { MeasuredFrame } from "./frames.js";
import type { BoutMeasure } from "./names.js";

/**
 * Finds bouts of swimming. One starts at `boutSpeed`, and ends below half of that, so that noise does not cut it up.
 * A bout or pause that a gap or an end of the track cuts short has no duration.
 */
export class BoutFinder {
  /** Over all animals, the frames with a speed, and those of them in a bout. */
  frames = 0;
  swimming = 0;
  readonly #isSwimming: Uint8Array;
  readonly #since: Float64Array;
  readonly #lastIndex: Float64Array;
  readonly #frame: MeasuredFrame;
  readonly #boutSpeed: number;

  constructor(frame: MeasuredFrame, boutSpeed: number) {
    const { length } = frame.x;
    [this.#frame, this.#boutSpeed, this.#isSwimming] = [frame, boutSpeed, new Uint8Array(length)];
    [this.#since, this.#lastIndex] = [new Float64Array(length), new Float64Array(length).fill(NaN)];
  }

  /** Takes in the present frame, and reports what ends in it. */
  add(report: (measure: BoutMeasure, animal: number, seconds: number) => void): void {
    const { count, index, every, time, values } = this.#frame;
    for (let row = 0; row < count; row++) {
      const speed = values.speed[row];
      if (Number.isNaN(speed)) continue;
      const animal = this.#frame.animal[row];
      const goesOn = this.#lastIndex[animal] === index - every;
      const was = goesOn && this.#isSwimming[animal] === 1;
      const is = speed > 0 && speed >= (was ? this.#boutSpeed / 2 : this.#boutSpeed);
      if (!goesOn) this.#since[animal] = NaN;
      else if (is !== was) {
        if (!Number.isNaN(this.#since[animal]))
          report(was ? "boutDuration" : "pauseDuration", animal, time - this.#since[animal]);
        this.#since[animal] = time;
      }
      this.#lastIndex[animal] = index;
      this.#isSwimming[animal] = Number(is);
      this.frames++;
      this.swimming += Number(is);
    }
  }
}
