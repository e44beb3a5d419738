/** Turns a request into runs that can be done, or says why not. */
import { join } from "node:path";
import { unlessUserError, UserError } from "../diagnostics/diagnostic.js";
import { withGuess } from "../diagnostics/suggest.js";
import { readProtocol } from "../experiment/file/measures-and-events.js";
import { readLimits } from "../experiment/file/read.js";
import { sendsInteractions } from "../experiment/file/checks.js";
import type { ResultColumn } from "../experiment/folder-format.js";
import type { Limits, Protocol } from "../experiment/job/job.js";
import { hasTank } from "../experiment/job/animal-measurer.js";
import { findScenario, SCENARIO_FILE } from "../launcher/paths.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { findClass, membersOf } from "../omt/lookup.js";
import { TEXT, type Element } from "../settings/element.js";
import type { NumberParameter } from "../settings/parameters.js";
import { sameName } from "../settings/section.js";
import { parseQuantity } from "../settings/units.js";
import { warningsOfUnused, whyUnused } from "../settings/unused.js";
import { packageRoot } from "../system/installation.js";
import { FitModel } from "./model.js";
import { keysOf, observe, readAnimals, type Observation, type RealAnimals } from "./observed.js";
import { checkRange, lifelikeRanges, valueAt, type FittedParameter } from "./parameters.js";
import { MAX_FITTED, type FitRequest } from "./request.js";

const LIFELIKE = join(packageRoot, "scenarios", "lifelike-fish", SCENARIO_FILE);
/** The lifelike fish does not depend on the step, and a long one makes the fit quick. */
const LIFELIKE_STEP = "0.1 s";
/** The fitted scenario lasts as long as the recording, within these. */
const FITTED_SECONDS = { least: 60, most: 600 };
const SIGHT = "fish.behaviour.sight";

export interface FitTarget extends ResultColumn {
  readonly value: number;
  readonly tolerance: number;
}

export interface FitPlan {
  readonly model: FitModel;
  readonly prepared: Prepared;
  /** What the fitted scenario has besides the estimates. */
  readonly set: Readonly<Record<string, string>>;
  readonly parameters: readonly FittedParameter[];
  readonly protocol: Protocol;
  readonly limits: Limits;
  readonly real?: RealAnimals & Observation;
  readonly targets: readonly FitTarget[];
}

export async function planFit(request: FitRequest, say: (line: string) => void): Promise<FitPlan> {
  const { recordings, scenario, vary = [], elements = [] } = request;
  const model = new FitModel(scenario === undefined ? LIFELIKE : findScenario(scenario));
  const given = Object.keys(request.set ?? {});
  const isGiven = (key: string): boolean =>
    [...given, ...vary.map((each) => each.key)].some((each) => sameName(each, key));
  const set: Record<string, string> = {
    ...(scenario === undefined && !isGiven("step") && { step: LIFELIKE_STEP }),
    ...request.set,
  };
  const first = await model.prepare(set);
  const declared = first.plan.parameters;
  const chosen = vary.map((range) => checkRange(range, declared));
  for (const [at, { key }] of chosen.entries()) {
    if (chosen.findIndex((each) => each.key === key) < at) throw new UserError(`"${key}" is varied twice.`, 2);
    if (given.some((each) => sameName(each, key))) throw new UserError(`"${key}" is both set and varied.`, 2);
  }
  if (!sendsInteractions(elements)) {
    for (const { key, element } of vary) {
      const unused = whyUnused(key, declared);
      if (!unused) continue;
      element?.fail(unused.cause, "key", unused.hint);
      throw new UserError(`--vary ${unused.cause}. ${unused.hint ?? ""}`.trim(), 2);
    }
    for (const line of warningsOfUnused(given, declared)) say(line);
  }

  const animals = recordings.length > 0 ? readAnimals(request) : undefined;
  for (const note of animals?.notes ?? []) say(note);
  const step = first.config.run.step;
  const real = animals && { ...animals, ...observe(animals, request, step) };
  const usual =
    real && (scenario === undefined || vary.length === 0)
      ? lifelikeRanges(real.fitted, real.trials[0].tank, declared)
      : [];
  const parameters = [...usual.filter(({ key }) => !isGiven(key)), ...chosen];
  if (parameters.length === 0) throw new UserError("Say which parameters to fit, as in --vary fish.speed=2..20.", 2);
  if (parameters.length > MAX_FITTED) throw new UserError(`At most ${MAX_FITTED} parameters can be fitted.`, 2);

  if (real) {
    const isShapeGiven = isGiven("tank.shape") || isGiven("tank.corners");
    for (const [key, text] of Object.entries(keysOf(real))) {
      const now = declared.find((each) => each.key === key);
      const isFree = !key.startsWith("tank.") || (hasTank(first.plan) && !(isShapeGiven && /shape|corners/.test(key)));
      if (now && isFree && !isGiven(key) && String(now.value) !== text) set[key] = text;
    }
    const { left, right, bottom, top } = real.trials[0].tank;
    const across = Math.ceil(Math.hypot(right - left, top - bottom));
    const sight = usual.length > 0 && !isGiven(SIGHT) ? declared.find(({ key }) => key === SIGHT) : undefined;
    if (sight && across > Number(sight.value))
      set[SIGHT] = String(Math.min(across, (sight.parameter as NumberParameter).range?.[1] ?? across));
    const seconds = Math.max(FITTED_SECONDS.least, Math.min(FITTED_SECONDS.most, real.recording.times.at(-1)!));
    const own = scenario === undefined ? 0 : first.config.run.steps * step;
    if (!isGiven("steps")) set.steps = String(Math.round(Math.max(own, seconds) / step));
  }
  const endAt = (place: number): Record<string, string> =>
    Object.fromEntries(parameters.map((each) => [each.key, String(valueAt(each, place))]));
  await model.prepare({ ...set, ...endAt(0) });
  const prepared = await model.prepare({ ...set, ...endAt(1) });

  const recorded = readProtocol(elements, prepared, []);
  const targets = elements.filter((each) => each.is("target")).map((each) => readTarget(each, recorded.measures));
  const measures = targets.map((target) => recorded.protocol.measures.find(({ name }) => name === target.name)!);
  const protocol = { ...recorded.protocol, measures, logs: false, set };
  const limits = readLimits(elements.find((each) => each.is("watchdog")));
  if (!real) return { model, prepared, set, parameters, protocol, limits, targets };
  const tracked = trackedBy(protocol, prepared, real, request.class);
  // Nobody reads the lifelike scenario's statistics here.
  const quick = scenario === undefined ? { ...tracked, set: { ...tracked.set, "statistics.federates": "0" } } : tracked;
  return { model, prepared, set, parameters, protocol: quick, limits, real, targets };
}

function readTarget(element: Element, measures: readonly ResultColumn[]): FitTarget {
  const texts = element.leaf({ measure: TEXT, value: TEXT, tolerance: { default: "0" } }, "measure", "value");
  const names = measures.map(({ name }) => name);
  const column =
    measures[names.indexOf(texts.measure)] ??
    element.fail(withGuess(`there is no <measure> named "${texts.measure}"`, texts.measure, names), "measure");
  const [value, tolerance] = (["value", "tolerance"] as const).map((name) =>
    element.attempt(name, () => parseQuantity(texts[name], column.unit)),
  );
  return { ...column, value, tolerance };
}

/** The protocol for runs that are measured as the recording was. */
export function trackedBy(
  protocol: Protocol,
  { plan, model, config }: Prepared,
  real: Observation,
  wanted?: string,
): Protocol {
  const { step } = config.run;
  const { interval } = real.protocol;
  if (Math.abs(interval / step - Math.round(interval / step)) > 1e-6)
    throw new UserError(
      `${config.source.file} has a step of ${step} s, and cannot be measured every ${interval} s. Choose another --interval.`,
    );
  const measured = plan.parameters.find(({ key }) => key === "statistics.class")?.value as string | undefined;
  const classes = model.objectClasses;
  const hasPosition = ({ name }: { name: string }): boolean =>
    membersOf(classes, name).some((member) => member.name === "position");
  const leaves = classes.filter((each) => hasPosition(each) && !classes.some(({ parent }) => parent === each.name));
  const name = wanted ?? measured ?? (leaves.length === 1 ? leaves[0].name : "Fish");
  const found = unlessUserError(() => findClass(classes, name));
  if (!found || !hasPosition(found))
    throw new UserError(`The model has no class "${name}" with a position. Name the animals' class with --class.`);
  const steps = String(Math.round(real.seconds / step));
  return { ...protocol, set: { ...protocol.set, steps }, tracks: { ...real.protocol, class: found.name } };
}
