// Runs the published models over many seeds, for the plots and for the tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { prepareBundled, runOnce, withSeed } from "../../dist/internals.js";

export const STATES = {
  Swarm: { "zones.orientation": 1, "zones.attraction": 15 },
  Torus: { "zones.orientation": 2, "zones.attraction": 16 },
  "Dynamic parallel": { "zones.orientation": 6, "zones.attraction": 20 },
  "Highly parallel": { "zones.orientation": 11, "zones.attraction": 25 },
};

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The rows of one class's log, for each seed from 1 up. */
export async function logsOver(seeds, scenario, className, settings) {
  const prepared = await prepareBundled(scenario, { ...settings, "logger.classes": className });
  const read = (out) => parse(readFileSync(join(out, `${className}.csv`)), { columns: true, cast: true });
  const logs = [];
  for (let seed = 1; seed <= seeds; seed++) logs.push(await runOnce(withSeed(prepared, seed), true, read));
  return logs;
}

/** Couzin 2002: the means over 5 seeds, and over the last 500 of 3,000 steps. */
export async function order(zones) {
  const rows = (await logsOver(5, "couzin-2002", "SwarmStatistics", zones)).flat().filter(({ time }) => time > 250);
  return { polarization: mean(rows.map((row) => row.polarization)), milling: mean(rows.map((row) => row.milling)) };
}

/** Couzin 2005: the mean score of 100 seeds, over the last 50 of 1,000 steps. */
export async function score(count, informed) {
  const logs = await logsOver(100, "couzin-2005", "Progress", { "fish.count": count, "fish.informed": informed });
  return mean(logs.map((rows) => rows.at(-1).score));
}
