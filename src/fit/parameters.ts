import { quantile } from "../analysis/stats/describe.js";
import { UserError, withRewordedError } from "../diagnostics/diagnostic.js";
import { withGuess } from "../diagnostics/suggest.js";
import { parseValue, type NumberParameter } from "../settings/parameters.js";
import { sameName } from "../settings/section.js";
import type { DeclaredSetting } from "../settings/settings.js";
import type { MeasureSamples } from "../tracks/measures/names.js";
import type { MeasuredTank } from "../tracks/tank.js";
import type { FitRange } from "./request.js";

/** An interval that spans more of its range than this says little that the range did not. */
const SETTLED_WIDTH = 0.6;
const EDGE = 0.02;

/** A parameter with its prior, in its own unit. */
export interface FittedParameter {
  readonly key: string;
  readonly from: number;
  readonly to: number;
  readonly log: boolean;
  readonly unit?: string;
  readonly integer?: boolean;
}

export interface ParameterEstimate {
  readonly estimate: number;
  /** The 95% interval. */
  readonly low: number;
  readonly high: number;
  readonly unit?: string;
  readonly range: readonly [number, number];
  readonly settled: boolean;
  /** The end of its range that it sits at. */
  readonly atEdge: "low" | "high" | false;
}

export function checkRange(
  { key, from, to, log = false, element }: FitRange,
  declared: readonly DeclaredSetting[],
): FittedParameter {
  const refuse = (cause: string, attribute: string): never => {
    element?.fail(cause, attribute);
    throw new UserError(`--vary ${key}: ${cause}`, 2);
  };
  const keys = declared.map((each) => each.key);
  const found =
    declared.find((each) => sameName(each.key, key)) ??
    refuse(withGuess(`the scenario has no key "${key}"`, key, keys), "key");
  if (typeof found.value !== "number") refuse("only a number can be fitted", "key");
  if (/^(seed|steps?)$/.test(found.key)) refuse("this is no parameter of the model", "key");
  const [least, most] = Object.entries({ from, to }).map(([attribute, text]) => {
    const read = (): number => parseValue(text, found.parameter) as number;
    return withRewordedError(read, (message) => refuse(message, attribute));
  });
  const { unit, integer } = found.parameter as NumberParameter;
  if (!(least < most)) refuse(`the range must rise, and goes from ${least} to ${most}${unit ? ` ${unit}` : ""}`, "to");
  if (log && least <= 0) refuse("a logarithmic range must lie above 0", "from");
  return { key: found.key, from: least, to: most, log, unit, integer };
}

/** The value at a place from 0 to 1 in the range. */
export function valueAt({ from, to, log, integer }: FittedParameter, place: number): number {
  const [low, high] = integer ? [from - 0.5, to + 0.5] : [from, to];
  const value = log ? low * Math.exp(place * Math.log(high / low)) : low + place * (high - low);
  const digits = Math.min(17, 5 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / (high - low)))));
  return Math.max(from, Math.min(to, integer ? Math.round(value) : Number(value.toPrecision(digits + 1))));
}

/** Draws that are `isRough` lie around a few runs, which may be close together by chance, so they settle nothing. */
export function estimateOf(
  parameter: FittedParameter,
  centre: number,
  draws: readonly number[],
  isRough = false,
): ParameterEstimate {
  const sorted = Float64Array.from(draws).sort();
  const [low, middle, high] = [0.025, 0.5, 0.975].map((share) => quantile(sorted, share));
  const settled = !isRough && high - low < SETTLED_WIDTH;
  // The draws pile up at an end: it is nearer to the interval than the interval's own tail is long.
  const touches = (end: number, median: number): boolean => settled && end < EDGE && end < (median - end) / 4;
  return {
    estimate: valueAt(parameter, centre),
    low: valueAt(parameter, Math.min(low, centre)),
    high: valueAt(parameter, Math.max(high, centre)),
    unit: parameter.unit,
    range: [parameter.from, parameter.to],
    settled,
    atEdge: touches(low, middle) ? "low" : touches(1 - high, 1 - middle) && "high",
  };
}

/** The lifelike fish's parameters, over ranges in the recording's own scales. None if the scenario has another behaviour. */
export function lifelikeRanges(
  real: MeasureSamples,
  tank: MeasuredTank,
  declared: readonly DeclaredSetting[],
): FittedParameter[] {
  const speed = quantile(real.speed, 0.85);
  const side = Math.min(tank.right - tank.left, tank.top - tank.bottom);
  const gap = quantile(real.nearestNeighbourDistance, 0.5);
  type Ranges = Record<string, [from: number, to: number, scale?: "log"]>;
  const ranges: Ranges = {
    speed: [speed / 5, 1.5 * speed, "log"],
    speedSpread: [0, 1.4],
    speedMemory: [0.1, 20, "log"],
    kickDuration: [0.1, 2, "log"],
    turnNoise: [0.03, 1.5, "log"],
    turnSpread: [0, 1.4],
    ...(gap &&
      ({
        attraction: [0.03, 3, "log"],
        alignment: [0.02, 2, "log"],
        range: [gap / 2, Math.max(2 * side, 4 * gap), "log"],
        spacing: [gap / 30, 1.5 * gap, "log"],
      } satisfies Ranges)),
    ...(real.wallDistance.length > 0 &&
      ({ wallRange: [side / 200, side / 3, "log"], wallPull: [-0.6, 1.2] } satisfies Ranges)),
    pauseShare: [0.003, 0.8, "log"],
    pauseDuration: [0.3, 15, "log"],
  };
  const found = Object.entries(ranges).flatMap(([name, [from, to, scale]]) => {
    const key = `fish.behaviour.${name}`;
    const parameter = declared.find((each) => each.key === key)?.parameter as NumberParameter | undefined;
    if (!parameter) return [];
    const [least, most] = parameter.range ?? [from, to];
    if (from >= most || to <= least)
      throw new UserError(
        `The recording needs a ${key} outside ${least} to ${most} ${parameter.unit}. Check its --scale and --recorded-fps.`,
      );
    const [low, high] = [from, to].map((value) => Math.max(least, Math.min(most, Number(value.toPrecision(2)))));
    return { key, from: low, to: high, log: scale === "log", unit: parameter.unit };
  });
  return found.length === Object.keys(ranges).length ? found : [];
}
