import { readConfig } from "../launcher/prepare/config.js";
import { prepare, type Prepared } from "../launcher/prepare/prepare.js";
import { refreshCode } from "../launcher/prepare/refresh-code.js";
import { readScenario } from "../launcher/prepare/scenario-source.js";

/** A scenario as its file and `set` have it, with its generated code up to date. */
export async function prepareScenario(file: string, set?: Record<string, string>): Promise<Prepared> {
  const config = readConfig(readScenario(file), set);
  await refreshCode(config);
  return prepare(config);
}

/** The same code with more settings. */
export async function prepareAgain({ config, programs }: Prepared, set: Record<string, string>): Promise<Prepared> {
  const code = new Map([...programs.values()].flatMap(({ modules }) => modules));
  return prepare(readConfig(config.source, { ...config.overrides, ...set }), undefined, code);
}
