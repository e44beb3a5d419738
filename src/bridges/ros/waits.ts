import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../diagnostics/diagnostic.js";
import { withinTime } from "../../system/time-limit.js";
import type { LinkReports, RosLink } from "./link.js";

/** A node that has just started has missed this step's state, so it is sent again this often. */
const FIRST_REPEAT_MILLISECONDS = 1000;
/** Once the nodes have answered, one that is merely slow should not be asked twice. */
const LATER_REPEAT_MILLISECONDS = 10_000;
/** After a repeat a node may answer twice, and the second answer must not count for the next step. */
const QUIET_MILLISECONDS = 1000;
const NOTICE_MILLISECONDS = 3000;
/** A paced run that has fallen further behind than this does not hurry to catch up. */
const SLACK_MILLISECONDS = 100;

/** Holds the federation back, by the wall clock or until ROS has answered. */
export class Waits {
  #due = 0;
  #repeatEvery = FIRST_REPEAT_MILLISECONDS;
  #wake = (): void => {};
  #failure?: UserError;
  readonly #settings: { readonly speed: number; readonly patience: number };
  readonly #reports: LinkReports;

  constructor(settings: { readonly speed: number; readonly patience: number }, reports: LinkReports) {
    this.#settings = settings;
    this.#reports = reports;
  }

  /** Makes `until` check its condition again. */
  wake(): void {
    this.#wake();
  }

  /** Ends the present or the next wait with an error. */
  fail(cause: string): void {
    this.#failure ??= new UserError(cause);
    this.wake();
  }

  /** Lets a step of `dt` take its share of real time. Even with no limit, it yields to the event loop. */
  async pace(dt: number): Promise<void> {
    const { speed } = this.#settings;
    const now = performance.now();
    this.#due = Math.max(this.#due, now - SLACK_MILLISECONDS) + (speed > 0 ? (1000 * dt) / speed : 0);
    await (this.#due - now >= 1 ? sleep(Math.min(this.#due - now, 2 ** 31 - 1)) : nextTurn());
  }

  /** Waits for as long as `lacking` names something. The link's trouble explains it, if it has any. */
  async until(lacking: () => string | undefined, link: RosLink, repeat?: () => void): Promise<void> {
    const start = performance.now();
    let [repeats, noticed] = [0, false];
    for (let what; (what = lacking()) !== undefined && !this.#failure; await this.#sleepUntilWoken()) {
      const waited = performance.now() - start;
      const { patience } = this.#settings;
      if (patience > 0 && waited >= 1000 * patience)
        throw new UserError(
          `Gave up after waiting ${patience} s for ${what}. ${link.trouble ?? "Is its node running?"}`,
        );
      if (!noticed && waited >= NOTICE_MILLISECONDS && !link.trouble) {
        this.#reports.say(`Waiting for ${what}.`);
        noticed = true;
      }
      if (repeat && waited >= (repeats + 1) * this.#repeatEvery) {
        repeats = Math.floor(waited / this.#repeatEvery);
        repeat();
      }
    }
    if (this.#failure) throw this.#failure;
    if (repeat) this.#repeatEvery = LATER_REPEAT_MILLISECONDS;
    if (repeats > 0) await sleep(QUIET_MILLISECONDS);
  }

  async #sleepUntilWoken(): Promise<void> {
    await withinTime(100, new Promise<void>((resolve) => (this.#wake = resolve)));
    // If this process was the slow one, the answer is in the socket already.
    await nextTurn();
  }
}
