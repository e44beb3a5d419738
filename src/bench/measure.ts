import { join } from "node:path";
import { packageRoot } from "../system/installation.js";
import { launch, type FederationOutcome } from "../launcher/federation.js";
import { readConfig } from "../launcher/prepare/config.js";
import { scenariosOf } from "../launcher/paths.js";
import { prepare, type Prepared } from "../launcher/prepare/prepare.js";
import { readScenario } from "../launcher/prepare/scenario-source.js";
import { inTemporaryFolder } from "../system/folders.js";
import { median } from "../system/median.js";

export type BenchSettings = Readonly<Record<string, string | number>>;
type Measurement = () => number | Promise<number>;

export const FUSIM_SCRIPT = join(packageRoot, "bin", "run.js");
const ROUNDS = 3;

/** The median of three rounds for each measurement. They take turns, so that a change in the load meets them all. */
export async function medians(
  measurements: readonly Measurement[],
  onRound?: (which: string) => void,
): Promise<number[]> {
  const results = measurements.map((): number[] => []);
  for (let round = 1; round <= ROUNDS; round++) {
    onRound?.(`round ${round} of ${ROUNDS}`);
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results.map(median);
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export function inScratchFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  return inTemporaryFolder("fusim-bench-", work);
}

/** A bundled scenario with some settings changed, as `fusim run` would prepare it. */
export function prepareBundled(name: string, settings: BenchSettings): Promise<Prepared> {
  const overrides = Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, String(value)]));
  return prepare(readConfig(readScenario(scenariosOf(packageRoot).get(name)!), overrides));
}

export function withSeed(prepared: Prepared, seed: number): Prepared {
  return { ...prepared, plan: { ...prepared.plan, seed } };
}

/** Runs it in a scratch folder, which `read` may look into before it is removed. */
export function runOnce<T>(
  prepared: Prepared,
  inProcess: boolean,
  read: (out: string, run: FederationOutcome) => T | Promise<T>,
): Promise<T> {
  return inScratchFolder(async (out) => read(out, await launch(prepared, { out, inProcess, output: 2 })));
}

/** The seconds that its steps take in this process. */
export const timeRun = (prepared: Prepared): Promise<number> => runOnce(prepared, true, (_, run) => run.seconds);

export const verdict = (isMet: boolean): string => (isMet ? "met" : "MISSED");

export function againstTarget(value: number, bound: "at least" | "at most", target: number): string {
  return `(target: ${bound} ${target}, ${verdict(bound === "at least" ? value >= target : value <= target)})`;
}

/** Rows of cells as aligned text: the first column to the left, the others to the right. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row: readonly string[]): string =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join("  ");
  return rows.map(line).join("\n");
}
