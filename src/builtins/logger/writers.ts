import type { Settings } from "../../settings/settings.js";
import { getOrInsert } from "../../system/get-or-insert.js";

export const MEASURES_LOG = "measures.csv";
/** Every event of a recorded exercise, with its bytes. */
export const TRAFFIC_LOG = "all~traffic.csv";

/** Which logger writes each log. The key is the settings object, which all federates share while a scenario is checked. */
const writers = new WeakMap<Settings, Map<string, { fileName: string; logger: string }>>();

/** Notes who writes a log, and returns the logger that claimed it first. */
export function claimLog(settings: Settings, fileName: string, logger: string): string {
  const files = getOrInsert(writers, settings, () => new Map());
  return getOrInsert(files, fileName.toLowerCase(), () => ({ fileName, logger })).logger;
}

/** The files that the loggers of a checked scenario may write. No other CSV file in its folder is fusim's. */
export function logNames(settings: Settings): string[] {
  return [...(writers.get(settings)?.values() ?? [])].map(({ fileName }) => fileName);
}
