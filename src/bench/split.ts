import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../agents/random.js";
import type { Master } from "../builtins/master/master.js";
import { FederateSupervisor } from "../launcher/processes/supervisor.js";
import { launch } from "../launcher/federation.js";
import { hostRti } from "../launcher/processes/rti-endpoint.js";
import { againstTarget, inScratchFolder, medians, prepareBundled, table, type BenchSettings } from "./measure.js";
import { startTcpProxy } from "./tcp-proxy.js";
import { schoolOf, SCHOOL_STEPS } from "./school.js";

const SIZES = [100, 300, 1000, 3000, 10_000, 100_000];
const LEAST_SPEED_UP = 1.4;
/** The separate schools: their size and steps, and the link's delay each way. */
const APART = { fish: 100, steps: 400, milliseconds: 5 };

export interface SplitResult {
  readonly fish: number;
  /** Steps per second with one part and with two, and the second beside the first. */
  readonly whole: number;
  readonly split: number;
  readonly speedUp: number;
  /** All that the two parts send and receive. */
  readonly bytesPerStep: number;
}

export interface SplitTable {
  readonly cases: readonly SplitResult[];
  /** The least of the populations from which on two parts are quicker than one. */
  readonly paysFrom: number | null;
  /** The power of the population by which the bytes grow between the two largest cases. */
  readonly trafficExponent: number;
  readonly apart: { readonly lockstep: number; readonly async: number; readonly gain: number };
}

/** Runs the fish in processes behind a relay, and measures from the first step's end to the last's. */
async function measure(
  settings: BenchSettings,
  milliseconds: number,
  out: string,
): Promise<{ rate: number; bytesPerStep: number }> {
  const prepared = await prepareBundled("fish", settings);
  const { name: federation, members } = prepared.plan;
  const endpoint = await hostRti({ snapshots: out, stallAfter: 60_000, listen: {}, say: console.error });
  const relay = await startTcpProxy(endpoint.access!.address, milliseconds);
  let master: Master;
  const supervisor = new FederateSupervisor({
    lost: (name, what) => master.members.lose(name, what),
    say: console.error,
    output: 2,
  });
  const marks: { step: number; at: number; bytes: number }[] = [];
  const onMaster = (made: Master): void => {
    master = made;
    master.onStep = (step) => void (step > 0 && marks.push({ step, at: performance.now(), bytes: relay.bytes }));
    for (const { name, section } of members)
      supervisor.startProcess({
        address: relay.address,
        connection: {},
        federation,
        name,
        program: prepared.programs.get(section)!,
      });
  };
  try {
    await launch(prepared, { out, rti: endpoint.access, masterOnly: true, onMaster });
    const [first, last] = [marks[0], marks.at(-1)!];
    const steps = last.step - first.step;
    return { rate: (1000 * steps) / (last.at - first.at), bytesPerStep: (last.bytes - first.bytes) / steps };
  } finally {
    await supervisor.close();
    relay.close();
    await endpoint.close();
  }
}

/** The steps per second of two ways of running, and the second one's bytes per step. */
async function compare(a: BenchSettings, b: BenchSettings, delay = 0): Promise<[a: number, b: number, bytes: number]> {
  let latest = { rate: 0, bytesPerStep: 0 };
  const rateOf = async (settings: BenchSettings): Promise<number> =>
    (latest = await inScratchFolder((out) => measure(settings, delay, out))).rate;
  const [first, second] = await medians([() => rateOf(a), () => rateOf(b)]);
  return [first, second, latest.bytesPerStep];
}

export async function benchSplit(fish: number): Promise<SplitResult> {
  // A small school takes more steps, so that warming up the code counts for little.
  const school = { ...schoolOf(fish), steps: 1 + Math.max(SCHOOL_STEPS, Math.round(300_000 / fish)) };
  const [whole, split, bytesPerStep] = await compare(school, { ...school, "swarm.federates": 2 });
  return { fish, whole, split, speedUp: split / whole, bytesPerStep };
}

async function benchApart(folder: string): Promise<SplitTable["apart"]> {
  const random = new Random(1);
  const rows = Array.from({ length: 2 * APART.fish }, (_, id) =>
    [id, 1000 + 2000 * (id % 2) + random.uniform(-30, 30), 1000 + random.uniform(-30, 30)].join(),
  );
  writeFileSync(join(folder, "schools.csv"), ["id,x,y", ...rows].join("\n"));
  const tank = { "tank.width": 4000, "tank.height": 2000, "population.file": join(folder, "schools.csv") };
  const schools = { ...schoolOf(0), ...tank, steps: APART.steps, "swarm.federates": 2 };
  const [lockstep, async] = await compare(schools, { ...schools, "split.mode": "async" }, APART.milliseconds);
  return { lockstep, async, gain: async / lockstep };
}

export async function benchSplitTable(say: (line: string) => void): Promise<SplitTable> {
  const cases = [];
  for (const fish of SIZES) {
    say(`Measuring ${fish} fish in one part and in two`);
    cases.push(await benchSplit(fish));
  }
  say("Measuring two separate schools over a slow link");
  const [small, large] = cases.slice(-2);
  return {
    cases,
    paysFrom: cases[cases.findLastIndex(({ speedUp }) => speedUp <= 1) + 1]?.fish ?? null,
    trafficExponent: Math.log(large.bytesPerStep / small.bytesPerStep) / Math.log(large.fish / small.fish),
    apart: await inScratchFolder(benchApart),
  };
}

export function formatCases(cases: readonly SplitResult[]): string {
  return table([
    ["fish", "1 part, steps/s", "2 parts, steps/s", "speed-up", "bytes/step"],
    ...cases.map(({ fish, whole, split, speedUp, bytesPerStep }) => [
      `${fish}`,
      whole.toFixed(1),
      split.toFixed(1),
      speedUp.toFixed(2),
      bytesPerStep.toFixed(0),
    ]),
  ]);
}

export function formatSplit({ cases, paysFrom, trafficExponent, apart }: SplitTable): string {
  const { speedUp } = cases.at(-1)!;
  return [
    formatCases(cases),
    `The largest school is ${speedUp.toFixed(2)} times as quick in two parts ${againstTarget(speedUp, "at least", LEAST_SPEED_UP)}.`,
    paysFrom ? `Splitting pays from ${paysFrom} fish.` : "Splitting does not pay here.",
    `Bytes grow with the population to the power ${trafficExponent.toFixed(2)} (a border's length grows with 0.5).`,
    `Two separate schools of ${APART.fish}, ${APART.milliseconds} ms from the RTI: ${apart.lockstep.toFixed(0)} steps/s ` +
      `in lock-step, ${apart.async.toFixed(0)} asynchronous, ${apart.gain.toFixed(1)} times as many.`,
  ].join("\n");
}
