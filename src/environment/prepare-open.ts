import { fileURLToPath } from "node:url";
import { UserError } from "../diagnostics/diagnostic.js";
import { prepareAgain, prepareScenario } from "../experiment/prepare-scenario.js";
import { findScenario } from "../launcher/paths.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import type { SettingValues } from "./run-api.js";

/** Settings as texts, with those that keep a run from pausing and saving. */
function unattended(set: Partial<SettingValues>): Record<string, string> {
  const given = Object.entries(set).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return { ...Object.fromEntries(given), paused: "false", "checkpoint.every": "0" };
}

/** A scenario as a program steps it: in one process, and with no files. */
export async function prepareToOpen(
  scenario: string | URL | undefined,
  set: Partial<SettingValues>,
): Promise<Prepared> {
  const file = findScenario(scenario instanceof URL ? fileURLToPath(scenario) : scenario);
  return withoutLoggers(await prepareScenario(file, unattended(set)));
}

export const prepareToReopen = async (prepared: Prepared, set: SettingValues): Promise<Prepared> =>
  withoutLoggers(await prepareAgain(prepared, unattended(set)));

function withoutLoggers(prepared: Prepared): Prepared {
  const { plan, programs } = prepared;
  const absent = plan.members.find(({ external }) => external);
  if (absent)
    throw new UserError(`A program steps a run in one process, so "${absent.name}" cannot be external or late.`);
  // A part that runs ahead would not hear the program.
  const members = plan.members
    .filter(({ section }) => programs.get(section)!.builtIn !== "logger")
    .map((member) => (member.runsAhead ? { ...member, runsAhead: false } : member));
  return { ...prepared, plan: { ...plan, members } };
}
