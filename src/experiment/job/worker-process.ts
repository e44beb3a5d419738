/** The entry point of a worker process. It stays warm, and does one run after another. */
import { rmSync } from "node:fs";
import { join, sep } from "node:path";
import { Worker as Thread } from "node:worker_threads";
import { allowHeapTuning } from "../../system/heap-growth.js";
import { builtFile } from "../../system/installation.js";
import { describeFailure } from "../../federate/run/failure.js";
import type { Master } from "../../builtins/master/master.js";
import type { RunOrder, RunOutcome } from "./job.js";
import { Gauge, type WorkerReport, type WorkerRequest } from "./messages.js";
import { ModelRunner } from "./model-runner.js";

const MAX_ERROR_LENGTH = 4000;
const [scratch, parent] = process.argv.slice(2);
const gauges = new Float64Array(new SharedArrayBuffer(8 * Gauge.count));
let runner: ModelRunner;
let master: Master | undefined;
let crash: ((error: unknown) => void) | undefined;
let runs = 0;
allowHeapTuning();
// A sweep has a worker for each core already.
process.env.FUSIM_THREADS ||= "1";

const report = (message: WorkerReport): Promise<void> =>
  new Promise((resolve) => process.send!(message, () => resolve()));

async function work({ model, runs: orders, folder }: Exclude<WorkerRequest, { checkpoint: true }>): Promise<void> {
  if (model) {
    rmSync(join(scratch, "model"), { recursive: true, force: true });
    runner = new ModelRunner(model, scratch);
    const { time, stall, megabytes } = model.limits;
    gauges.set([time, stall, megabytes], Gauge.time);
  }
  for (const order of orders) {
    const outcome = await attempt(order, folder && join(folder, order.label));
    await report({ outcome });
    if (outcome.status !== "ok") return;
  }
}

async function attempt(order: RunOrder, folder: string | undefined): Promise<RunOutcome> {
  const { limits, protocol } = runner.model;
  const saves =
    folder && limits.checkpoint > 0 ? setInterval(() => master?.checkpoint(), 1000 * limits.checkpoint) : undefined;
  gauges[Gauge.run] = ++runs;
  try {
    const crashed = new Promise<never>((_, reject) => (crash = reject));
    const running = runner.run(order, folder, {
      stepped: () => void gauges[Gauge.steps]++,
      onMaster: (each) => void ((master = each).onSaved = () => void report({ saved: true })),
    });
    const outcome = await Promise.race([running, crashed]);
    if (folder) rmSync(protocol.logs ? join(folder, "checkpoint") : folder, { recursive: true, force: true });
    return outcome;
  } catch (error) {
    const text = describeFailure(error).replaceAll(join(scratch, "model") + sep, "");
    return { run: order.run, status: "failed", error: text.slice(0, MAX_ERROR_LENGTH) };
  } finally {
    clearInterval(saves);
    gauges[Gauge.run] = 0;
    master = crash = undefined;
  }
}

function leave(): void {
  rmSync(scratch, { recursive: true, force: true });
  process.exit(0);
}

new Thread(builtFile("watchdog-thread"), { workerData: { gauges, parent: Number(parent), scratch } }).unref();
// The measurer may trail by some steps, and where steps are slow the master sees each.
let seenStep: number | undefined;
setInterval(() => {
  if (master?.step !== seenStep) gauges[Gauge.steps]++;
  seenStep = master?.step;
}, 250).unref();
// Ctrl-C reaches every process of the terminal. The parent hears it too, and decides.
process.on("SIGINT", () => {});
process.on("disconnect", leave);
// An error from a model's timer or stray promise belongs to the run that is going on.
process.on("uncaughtException", (error) => crash?.(error));
process.on("message", (request: WorkerRequest) => {
  if ("checkpoint" in request) master?.checkpoint();
  else work(request).catch((error: Error) => report({ refusal: error.message }));
});
