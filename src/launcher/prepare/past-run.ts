import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DiagnosticError, UserError } from "../../diagnostics/diagnostic.js";
import { parseScenario } from "../../settings/scenario.js";
import { joinKey, sectionsIn } from "../../settings/section.js";
import { shortPath } from "../../system/short-path.js";
import { nameFrom } from "../model/files.js";
import { restoreModel, type RestoredModel } from "../model/restore.js";
import { readManifest } from "../model/store.js";
import { readConfig, type Overrides, type ScenarioConfig } from "./config.js";
import { pastScenario } from "./past-scenario.js";
import type { ModelUse, RunRecord } from "../run-folder/record.js";

export interface PastRun {
  readonly folder: string;
  readonly record: RunRecord;
  /** The values that replace the run's own. */
  readonly overrides: Overrides;
  /** Where the scenario's file is now, and the data, if the user says so. */
  readonly movedTo?: string;
  readonly data?: readonly string[];
}

/** A scenario, and the stored model that it lies in if there is one. `runScenario` closes that. */
export interface ModelConfig {
  readonly config: ScenarioConfig;
  readonly restored?: RestoredModel;
}

/** The scenario as the run read it, with one of its stored models. */
export function storedConfig(run: PastRun, use: ModelUse): ModelConfig {
  const { scenario } = run.record;
  const stored = join(run.folder, use.folder);
  const home = pastScenario(run.folder, scenario, run.movedTo).source.file;
  const restored = restoreModel(stored, { scenario: home, data: run.data });
  try {
    const former = dirname(readManifest(stored).scenario.replaceAll("\\", "/"));
    // The record's paths follow the project when it moves, and the manifest's do not.
    const relocate = (value: string): string | undefined =>
      /^([\\/]|\w:[\\/])/.test(value)
        ? [value, `${former}/${nameFrom(dirname(scenario.file), value)}`]
            .map((path) => [path, restored.relocate(path)])
            .find(([from, to]) => from !== to || restored.files.code.has(to) || restored.files.data.has(to))?.[1]
        : undefined;
    const source = { file: shortPath(restored.scenarioFile), text: scenario.text };
    const values = sectionsIn(parseScenario(source, scenario.overrides).root).flatMap(([path, { entries }]) =>
      entries.map(({ name, text }) => [joinKey(path, name), text]),
    );
    const moved = values.flatMap(([key, value]) => {
      const path = relocate(value);
      const given = Object.keys(scenario.overrides).find((each) => each.toLowerCase() === key.toLowerCase());
      return path === undefined || path === value ? [] : [[given ?? key, path]];
    });
    const config = readConfig(source, { ...scenario.overrides, ...Object.fromEntries(moved), ...run.overrides });
    return { config, restored };
  } catch (error) {
    restored.close();
    throw error;
  }
}

/** The scenario as the run read it, with the project's files. Its own may be gone, as long as those it names are not. */
export function currentConfig({ folder, record, overrides, movedTo }: PastRun, advice: string): ScenarioConfig {
  const { source, overrides: past } = pastScenario(folder, record.scenario, movedTo);
  try {
    return readConfig(source, { ...past, ...overrides });
  } catch (error) {
    if (!(error instanceof DiagnosticError) || existsSync(source.file)) throw error;
    throw new UserError(`${error.message}\nThe run's scenario is no longer at ${source.file}. ${advice}`);
  }
}
