import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { sameName, setEntry } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import type { Plan } from "./plan.js";

/** The absolute form of a path in a scenario. One that was written on Windows has backslashes. */
export function pathFrom(folder: string, text: string): string {
  return resolve(folder, text.trim().replaceAll("\\", "/"));
}

/**
 * The data file that a setting's text names. A path in the scenario is relative to the scenario. One from the
 * command line is relative to the working folder, unless only the scenario's folder has such a file.
 */
export function dataPath({ scenario }: Plan, key: string, text: string): string {
  const [here, beside] = [pathFrom(".", text), pathFrom(dirname(scenario.file), text)];
  const isTyped = Object.keys(scenario.overrides).some((each) => sameName(each, key));
  return isTyped && (existsSync(here) || !existsSync(beside)) ? here : beside;
}

export function namesDataFile({ parameter, value }: DeclaredSetting): boolean {
  return "file" in parameter && parameter.file === true && String(value).trim() !== "";
}

/** Makes the command line's paths absolute, so that a run can be repeated and resumed from any folder. */
export function withFixedPaths(plan: Plan): Plan {
  const overrides = { ...plan.scenario.overrides };
  const settings = structuredClone(plan.settings);
  const parameters = plan.parameters.map((setting) => {
    const key = Object.keys(overrides).find((each) => sameName(each, setting.key));
    if (key === undefined || !namesDataFile(setting)) return setting;
    const value = (overrides[key] = dataPath(plan, key, String(setting.value)));
    setEntry(settings, key, value);
    return { ...setting, value };
  });
  return { ...plan, settings, parameters, scenario: { ...plan.scenario, overrides } };
}
