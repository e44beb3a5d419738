import { setMaxListeners } from "node:events";
import type { Executor } from "./job.js";

/** An executor's capacity can grow while no job ends. */
const CAPACITY_MILLISECONDS = 1000;

/** Starts jobs until `startJob` has none or `signal` aborts, and waits for them all. A job must not reject. */
export async function keepBusy(
  executor: Executor,
  signal: AbortSignal,
  startJob: () => Promise<void> | undefined,
): Promise<void> {
  setMaxListeners(0, signal);
  const jobs = new Set<Promise<void>>();
  let wake = (): void => {};
  const timer = setInterval(() => wake(), CAPACITY_MILLISECONDS);
  while (!signal.aborted) {
    // With a second job waiting for each worker, none is idle, and a higher priority keeps its place.
    if (jobs.size >= 2 * executor.capacity) {
      await new Promise<void>((resolve) => (wake = resolve));
      continue;
    }
    const job = startJob();
    if (!job) break;
    jobs.add(job);
    void job.then(() => (jobs.delete(job), wake()));
  }
  clearInterval(timer);
  await Promise.all(jobs);
}
