import { parseValue, type NumberParameter } from "../../../settings/parameters.js";
import { sameName, splitKey } from "../../../settings/section.js";
import type { DeclaredSetting } from "../../../settings/settings.js";
import type { Onlooker } from "../../onlooker/onlooker.js";

/** Follows the position in a recording: that of the last seek, and the time that has passed since. */
export class Playhead {
  /** Every player's key. They are moved together, and the longest recording is the one that is shown. */
  readonly keys: readonly string[];
  readonly duration: number;
  readonly #setting: DeclaredSetting;
  readonly #loops: boolean;
  #jump: { readonly to: number; readonly at: number };

  static of(onlooker: Onlooker): Playhead | undefined {
    const seeks = onlooker.plan.parameters.filter((each) => /\.seek$/i.test(each.key) && durationOf(each) > 0);
    return seeks.length > 0 ? new Playhead(onlooker, seeks) : undefined;
  }

  private constructor(
    private readonly onlooker: Onlooker,
    seeks: readonly DeclaredSetting[],
  ) {
    const [longest] = seeks.toSorted((a, b) => durationOf(b) - durationOf(a));
    const atEnd = `${splitKey(longest.key)[0]}.atEnd`;
    this.keys = seeks.map(({ key }) => key);
    this.duration = durationOf(longest);
    this.#setting = longest;
    this.#loops = onlooker.plan.parameters.some(({ key, value }) => sameName(key, atEnd) && value === "loop");
    this.#jump = { to: longest.value as number, at: 0 };
  }

  /** Unknown to a dashboard that came after the last seek. */
  get position(): number | undefined {
    const { to, at } = this.#jump;
    if (at === 0 && this.lastSought !== to) return undefined;
    const { time, plan } = this.onlooker;
    const position = to + Math.max(0, time - at);
    const lap = this.duration + plan.step / plan.ticksPerSecond;
    return Math.min(this.duration, this.#loops ? position % lap : position);
  }

  get lastSought(): number {
    return this.onlooker.liveSettings.find(({ key }) => key === this.#setting.key)!.value as number;
  }

  /** The player reads a seek at `time`, and its next state is the first from the new position. */
  hear(key: string, text: string, time: number): void {
    const { plan } = this.onlooker;
    const { parameter } = this.#setting;
    if (key !== this.#setting.key) return;
    this.#jump = { to: parseValue(text, parameter) as number, at: time + plan.step / plan.ticksPerSecond };
  }
}

export function durationOf({ parameter }: DeclaredSetting): number {
  return parameter.fixed ? 0 : ((parameter as NumberParameter).range?.[1] ?? 0);
}
