import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { measureFloor } from "./floor.js";
import { runOverFedpro } from "./lockstep-fedpro.js";
import { inScratchFolder, medians, prepareBundled, runOnce, table, verdict } from "./measure.js";

export interface LockstepCase {
  readonly objects: number;
  /** With the publisher. */
  readonly federates: number;
  readonly steps: number;
  readonly api: "bulk" | "objects";
  readonly inProcess: boolean;
  /** With "fedpro", each federate is a guest on the Federate Protocol's client link. */
  readonly link?: "zeromq" | "fedpro";
}

export interface LockstepResult {
  readonly stepsPerSecond: number;
  /** One subscriber's total of all values. */
  readonly sum: number;
}

/** A case beside the floor, which ran in turns with it. */
export interface LockstepRow extends LockstepCase, LockstepResult {
  readonly floor: number;
  readonly ratio: number;
  /** The Federate Protocol has none: it makes a call for each object. */
  readonly target?: number;
}

/** Each with the ratio to the floor that the bulk API must reach. The object API must reach a third of it. */
const TABLE = [
  {
    objects: 25,
    federates: 3,
    steps: 10_000,
    target: 0.6,
    inProcess: { steps: 200_000, target: 10 },
    fedproSteps: 1000,
  },
  { objects: 1000, federates: 3, steps: 5000, target: 0.35 },
  { objects: 10_000, federates: 3, steps: 1000, target: 0.25 },
  { objects: 0, federates: 2, steps: 10_000, target: 0.6 },
  { objects: 0, federates: 8, steps: 5000, target: 0.6 },
];

/** One publisher and its subscribers in lock-step. Every subscriber's total is checked. */
export async function benchLockstep(workload: LockstepCase): Promise<LockstepResult> {
  return (await measureCases([workload])).results[0];
}

async function measureCases(
  cases: readonly LockstepCase[],
  baseline = async (): Promise<number> => NaN,
): Promise<{ floor: number; results: LockstepResult[] }> {
  const latest: LockstepResult[] = [];
  const rounds = cases.map((each, index) => async () => (latest[index] = await round(each)).stepsPerSecond);
  const [floor, ...rates] = await medians([baseline, ...rounds]);
  return { floor, results: rates.map((stepsPerSecond, index) => ({ stepsPerSecond, sum: latest[index].sum })) };
}

async function round({ objects, federates, steps, api, inProcess, link }: LockstepCase): Promise<LockstepResult> {
  const settings = { steps, "workload.objects": objects, "workload.api": api, "subscriber.federates": federates - 1 };
  const read = (out: string): LockstepResult[] =>
    Array.from({ length: federates - 1 }, (_, index) => {
      return JSON.parse(readFileSync(join(out, `subscriber-${index + 1}.json`), "utf8")) as LockstepResult;
    });
  const results = await (link === "fedpro"
    ? inScratchFolder((out) => runOverFedpro(settings, out).then(() => read(out)))
    : runOnce(await prepareBundled("lockstep", settings), inProcess, read));
  const expected = 4 * objects * steps * ((steps + 1) / 2 + (objects - 1) / 2 + 1.5);
  const tolerance = expected > Number.MAX_SAFE_INTEGER ? expected * 1e-9 : 0;
  const wrong = results.find(({ sum }) => !(Math.abs(sum - expected) <= tolerance));
  if (wrong) throw new UserError(`A subscriber's sum is ${wrong.sum}, and should be ${expected}.`);
  return results[0];
}

export async function benchLockstepTable(say: (line: string) => void): Promise<LockstepRow[]> {
  const rows: LockstepRow[] = [];
  for (const { inProcess, fedproSteps, ...line } of TABLE) {
    const placements = [
      { ...line, inProcess: false },
      ...(inProcess ? [{ ...line, ...inProcess, inProcess: true }] : []),
    ];
    const cases: (LockstepCase & { target?: number })[] = placements.flatMap((each) => [
      { ...each, api: "bulk" as const },
      { ...each, api: "objects" as const, target: each.target / 3 },
    ]);
    if (fedproSteps)
      cases.push({ ...line, steps: fedproSteps, api: "bulk", inProcess: false, link: "fedpro", target: undefined });
    say(`Measuring ${line.objects} objects with ${line.federates} federates`);
    const { floor, results } = await measureCases(cases, () => measureFloor(line));
    rows.push(
      ...results.map((each, index) => ({ ...cases[index], ...each, floor, ratio: each.stepsPerSecond / floor })),
    );
  }
  return rows;
}

export function formatLockstep(rows: readonly LockstepRow[]): string {
  return table([
    ["case", "API", "steps/s", "floor", "ratio", "target", ""],
    ...rows.map(({ objects, federates, inProcess, link, api, stepsPerSecond, floor, ratio, target }) => [
      `${objects} objects, ${federates} federates${inProcess ? ", in-process" : ""}${link === "fedpro" ? ", fedpro://" : ""}`,
      api,
      stepsPerSecond.toFixed(0),
      floor.toFixed(0),
      ratio.toFixed(2),
      target?.toFixed(2) ?? "",
      target === undefined ? "" : verdict(ratio >= target),
    ]),
  ]);
}
