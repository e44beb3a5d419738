import { UserError } from "../diagnostics/diagnostic.js";
import type { TimedCommand } from "../builtins/master/commands.js";
import type { ScenarioConfig } from "../launcher/prepare/config.js";
import { prepare } from "../launcher/prepare/prepare.js";
import { commandsOf } from "./events.js";
import type { Experiment } from "./file/read.js";
import { configWith } from "./job/variant.js";

/** One row of an experiment as an ordinary run, with the scenario's logger. */
export async function singleRun(
  { space, scenario, model, name, relocate }: Experiment,
  run: number,
): Promise<{ config: ScenarioConfig; commands: TimedCommand[] }> {
  const soFar = space.known < space.runs ? " so far" : "";
  if (run > space.known) throw new UserError(`--only ${run}: ${name} has ${space.known} runs${soFar}.`, 2);
  const { set, replace, seed } = space.orderOf(run);
  const changes = { set: { ...model.protocol.set, ...set, seed: String(seed) }, replace };
  const config = (): ScenarioConfig => configWith(scenario, changes, relocate);
  const { plan } = await prepare(config(), undefined, new Map(Object.entries(model.code)));
  return { config: config(), commands: commandsOf(model.protocol.events, plan) };
}
