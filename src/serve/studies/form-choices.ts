import { prepareAgain } from "../../experiment/prepare-scenario.js";
import { MEMBER_KEYS } from "../../federate/run/plan.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import { ownClasses } from "../../builtins/own-classes.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { SCENARIO_KEYS } from "../../model/check.js";
import { leafName, withoutRoot } from "../../omt/lookup.js";
import { ExpressionError } from "../../settings/expression/index.js";
import { formatValue, type NumberParameter, type TextParameter } from "../../settings/parameters.js";
import { sameName, splitKey } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { isOpenToVisitors } from "../../settings/page-editable.js";
import { unlessThrown } from "../../system/unless-thrown.js";
import type { MeasureOffer, ParameterOffer, ScenarioOffer } from "../page/studies/protocol.js";
import { titleOf } from "./page-message.js";
import { RUN_COLUMNS } from "../../experiment/folder-format.js";
import { Formulas } from "../../builtins/measures/formulas.js";

/** These say how a run is carried out or shown, and are no part of a model. */
const RUN_CONTROL_KEYS = /^(view|checkpoint|connection|split|dashboard|visualizer)\.|(^|\.)driver\./i;
const MAX_MEASURES = 500;

/** The settings that a form may change: numbers, switches and choices. */
export function settableIn({ plan, config }: Prepared): DeclaredSetting[] {
  return plan.parameters.filter((setting) => {
    const { key, parameter, value } = setting;
    const [path, name] = splitKey(key);
    const federate = config.federates.find((each) => sameName(each.name, path));
    if (federate && (MEMBER_KEYS.some((each) => sameName(each, name)) || federate.type === "logger")) return false;
    if (setting.overriddenBy || SCENARIO_KEYS.test(key) || RUN_CONTROL_KEYS.test(key)) return false;
    return isOpenToVisitors(setting, plan.parameters) && (typeof value !== "string" || "choices" in parameter);
  });
}

export async function offerOf(prepared: Prepared): Promise<ScenarioOffer> {
  const { config } = prepared;
  const accepts = ({ key, parameter }: DeclaredSetting, value: string | number): Promise<boolean> =>
    prepareAgain(prepared, { [key]: formatValue(value, parameter) }).then(Boolean, (error: unknown) => {
      if (error instanceof UserError) return false;
      throw error;
    });
  const parameters: ParameterOffer[] = [];
  for (const setting of settableIn(prepared)) {
    const { key, parameter, value } = setting;
    const { unit, range, integer, description } = parameter as NumberParameter;
    const all = typeof value === "boolean" ? ["true", "false"] : (parameter as TextParameter).choices?.filter(Boolean);
    const choices: string[] = [];
    for (const each of all ?? []) if (each === String(value) || (await accepts(setting, each))) choices.push(each);
    // A 0 often switches something off that the scenario cannot have, as a depth does.
    const isStuck = all
      ? choices.every((each) => each === String(value))
      : value === 0 && parameter.fixed && !(await accepts(setting, Math.min(1, range?.[1] ?? 1)));
    const offer = { key, label: titleOf(key), value: String(value), unit, range, integer, description };
    if (!isStuck) parameters.push({ ...offer, choices: all && choices });
  }
  return { steps: config.run.steps, step: config.run.step, parameters, measures: measuresIn(prepared) };
}

/** Each class's count, and the mean of each of its numbers. A class that only gathers others comes after them. */
function measuresIn({ model, plan }: Prepared): MeasureOffer[] {
  const { objects, interactions } = ownClasses(model);
  const all = [...objects, ...interactions];
  const parents = new Set(all.map(({ parent }) => parent));
  const taken = new Set<string>([...RUN_COLUMNS, "duration"]);
  const declared = (plan.measures ?? []).map(({ name: label }) => {
    const isTaken = taken.has(label.toLowerCase()) || plan.parameters.some(({ key }) => sameName(key, label));
    taken.add(label.toLowerCase());
    return { of: "Run", label, name: isTaken ? `${label}.end` : label, value: label };
  });
  const candidates = all
    .toSorted((a, b) => Number(parents.has(a.name)) - Number(parents.has(b.name)))
    .flatMap((definition) => {
      const leaf = leafName(definition.name);
      const isUnique = all.filter(({ name }) => sameName(leafName(name), leaf)).length === 1;
      const of = isUnique ? leaf : withoutRoot(definition.name);
      const classes = objects.some((each) => each === definition) ? model.objectClasses : model.interactionClasses;
      const means = classInfo(model, classes, definition.name)
        .members.filter(({ name, codec }) => typeof codec.initial() === "number" && !/^(heading|pitch|z)$/.test(name))
        .map(({ name: label }) => {
          // Fish.speed would be one column with the parameter fish.speed.
          const name = taken.has(label.toLowerCase()) ? `mean.${of}.${label}` : label;
          taken.add(label.toLowerCase());
          return { of, label, name, value: `mean(${of}.${label})` };
        });
      return [{ of, label: "count", name: `count.${of}`, value: `count(${of})` }, ...means];
    });
  const formulas = new Formulas(model, plan);
  const clock = { of: "Run", label: "duration", name: "duration", value: "time" };
  // A FOM may have names that an expression cannot spell.
  return [...declared, ...candidates.slice(0, MAX_MEASURES), clock].flatMap(
    (offer) =>
      unlessThrown(() => ({ ...offer, unit: formulas.measure({ ...offer, unit: "" }).unit }), ExpressionError) ?? [],
  );
}
