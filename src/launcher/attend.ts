import { UserError } from "../diagnostics/diagnostic.js";
import { describeFailure } from "../federate/run/failure.js";
import type { Master } from "../federates/master.js";
import type { Prepared } from "./prepare.js";
import { recordedRun, type RunOptions, type RunResult } from "./run.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** npm and terminals can pass on one Ctrl-C twice. */
const SAME_SIGNAL_MILLISECONDS = 300;
const PROGRESS_MILLISECONDS = 500;

/** Runs a scenario for someone at a terminal: shows the progress, and takes Ctrl-C as a request to stop. */
export async function attendedRun(prepared: Prepared, options: RunOptions): Promise<RunResult> {
  let master: Master | undefined;
  let askedAt: number | undefined;
  const showsProgress = process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
  const clearProgress = (): void => void (showsProgress && process.stderr.write("\r\x1b[K"));
  const say = (line: string): void => {
    clearProgress();
    options.say?.(line);
  };

  const interrupt = (): void => {
    if (askedAt === undefined) say("Stopping at the next step. Ctrl-C again stops at once.");
    askedAt ??= performance.now();
    if (performance.now() - askedAt < SAME_SIGNAL_MILLISECONDS) master?.stop();
    else master?.fail(new UserError("The run was interrupted."));
  };
  // In one process, an error from a model's timer or stray promise has no federate to end but the whole run.
  const crash = (error: Error): void => master?.fail(new UserError(`The run failed: ${describeFailure(error)}`));
  const progress = setInterval(() => {
    if (showsProgress && master?.step) process.stderr.write(`\rStep ${master.step} of ${prepared.plan.steps}\x1b[K`);
  }, PROGRESS_MILLISECONDS).unref();

  for (const signal of SIGNALS) process.on(signal, interrupt);
  process.on("uncaughtException", crash);
  try {
    return await recordedRun(prepared, {
      ...options,
      say,
      onMaster: (made) => {
        master = made;
        options.onMaster?.(made);
        if (askedAt !== undefined) made.stop();
      },
    });
  } finally {
    clearInterval(progress);
    clearProgress();
    for (const signal of SIGNALS) process.off(signal, interrupt);
    process.off("uncaughtException", crash);
  }
}
