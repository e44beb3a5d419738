import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { describeEnd, startScript, type ProcessEnd, type Subprocess } from "../../system/subprocess.js";
import { clearRunFolder } from "../../launcher/run-folder/run-folder.js";
import { CHECKPOINT_FOLDER } from "../../launcher/run-folder/record.js";
import { removeFolders } from "../../system/folders.js";
import type { Job, JobOptions, Limits, ModelPackage, RunOrder, RunOutcome } from "./job.js";
import { HEARTBEAT, WATCHDOG_DESCRIPTOR, type WorkerReport, type WorkerRequest } from "./messages.js";

/** A process that someone else has killed says little about its run, so that run gets this many more tries. */
const EXTRA_TRIES_AFTER_KILL = 8;
/** The seconds without a heartbeat after which a process counts as stopped, as the experiment's limits choose. */
const SILENCE = { least: 5, most: 15, atStart: 45 };

interface Child {
  readonly subprocess: Subprocess;
  readonly ended: Promise<Ending>;
  readonly megabytes: number;
  modelId?: string;
  /** How many heartbeats have come. */
  beats: number;
  /** Why it was ended from here. */
  verdict?: string;
}

interface Ending {
  readonly error: string;
  /** From outside, and not by the watchdog or the model. */
  readonly killed?: boolean;
}

/** One warm process under the watchdog. It does one job at a time, and is replaced whenever a run goes wrong. */
export class Worker {
  #child?: Child;
  #left: readonly RunOrder[] = [];

  /** The run that it is doing. */
  get current(): RunOrder | undefined {
    return this.#left[0];
  }

  /** Does each run of a job, with retries, and reports its outcome. Throws only if it can do none. */
  async run({ model, runs }: Job, options: JobOptions): Promise<void> {
    const { signal, folder, onOutcome } = options;
    const left = (this.#left = [...runs]);
    const stop = (): void => this.#child?.subprocess.kill();
    signal?.addEventListener("abort", stop);
    try {
      let [failing, failures, kills]: [RunOrder | undefined, number, number] = [undefined, 0, 0];
      while (left.length > 0 && !signal?.aborted) {
        const ending = await this.#attempt(model, left, options);
        if (ending) await this.close();
        if (!ending || signal?.aborted) break;
        if (failing !== left[0]) [failing, failures, kills] = [left[0], 0, 0];
        if (ending.killed && ++kills <= EXTRA_TRIES_AFTER_KILL) continue;
        const isLast = ++failures > model.limits.retries;
        // The checkpoint may be what is wrong. The logs of a run that has failed for good help to see why.
        const own = folder && join(folder, left[0].label);
        if (own && !model.protocol.logs) removeFolders(own);
        else if (own && isLast) removeFolders(join(own, CHECKPOINT_FOLDER));
        else if (own) clearRunFolder(own);
        if (isLast) onOutcome({ run: left.shift()!.run, status: "failed", error: ending.error });
      }
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      this.#left = [];
      signal?.removeEventListener("abort", stop);
      if (signal?.aborted && this.#child?.subprocess.process.killed) await this.close();
    }
  }

  /** Asks the run that is going on for a checkpoint now. `onCheckpoint` hears when it is there. */
  checkpoint(): void {
    this.#send({ checkpoint: true });
  }

  /** Ends the process. A later job starts another. */
  async close(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    child?.subprocess.kill();
    await child?.ended;
  }

  /** Takes the runs that end well off `left`. Returns what became of the first that did not. */
  async #attempt(model: ModelPackage, left: RunOrder[], options: JobOptions): Promise<Ending | undefined> {
    const { megabytes } = model.limits;
    if (this.#child && this.#child.megabytes !== megabytes) await this.close();
    const child = (this.#child ??= start(megabytes));
    const { process } = child.subprocess;
    const { folder, onOutcome, onCheckpoint } = options;
    const watch = watchHeartbeat(child, model.limits);
    return new Promise<Ending | undefined>((resolve, reject) => {
      const hear = (outcome: RunOutcome): void => {
        if (outcome.status !== "ok") return resolve({ error: outcome.error! });
        left.shift();
        onOutcome(outcome);
        if (left.length === 0) resolve(undefined);
      };
      process.on("message", (report: WorkerReport) => {
        try {
          if ("outcome" in report) hear(report.outcome);
          else if ("saved" in report) onCheckpoint?.(left[0]);
          else reject(new UserError(report.refusal));
        } catch (error) {
          reject(error as Error);
        }
      });
      process.on("ending", resolve);
      if (process.connected) this.#send({ model: child.modelId === model.id ? undefined : model, runs: left, folder });
      else void child.ended.then(resolve);
      child.modelId = model.id;
    }).finally(() => {
      clearInterval(watch);
      process.removeAllListeners("message").removeAllListeners("ending");
    });
  }

  #send(request: WorkerRequest): void {
    this.#child?.subprocess.send(request);
  }
}

/**
 * Ends a process that is stopped, and its watchdog with it. This counts its own ticks and reads no clock, so it ends
 * none when the whole sweep was stopped, or the machine has slept.
 */
function watchHeartbeat(child: Child, { stall, time }: Limits): NodeJS.Timeout {
  const limit = Math.max(SILENCE.least, Math.min(SILENCE.most, stall || Infinity, time || Infinity));
  let [beats, silence] = [child.beats, 0];
  return setInterval(() => {
    silence = child.beats === beats ? silence + HEARTBEAT.seconds : 0;
    beats = child.beats;
    if (silence <= (beats > 0 ? limit : SILENCE.atStart)) return;
    child.verdict = `The run's process was stopped or frozen, and gave no sign of life for ${limit} s.`;
    child.subprocess.kill();
  }, 1000 * HEARTBEAT.seconds);
}

function start(megabytes: number): Child {
  const scratch = mkdtempSync(join(tmpdir(), "fusim-worker-"));
  const subprocess = startScript("worker-process", [scratch, String(process.pid)], {
    // What a model prints must not mix with the command's own output.
    stdio: ["ignore", 2, 2, "ipc", "pipe"],
    // The watchdog's limit comes before V8's, which would print a page of its own.
    execArgv: [`--max-old-space-size=${2 * megabytes}`],
  });
  let verdict = "";
  subprocess.process.stdio[WATCHDOG_DESCRIPTOR]?.on("data", (text: Buffer) => {
    started.beats++;
    verdict += text.toString().replaceAll(HEARTBEAT.text, "");
  }).on("error", () => {});
  const explain = (end: ProcessEnd): Ending => {
    if (verdict) return { error: verdict };
    if (started.verdict) return { error: started.verdict, killed: true };
    const error = `The run's process ${describeEnd(end)}${end.code === undefined ? "" : " before the run was over"}.`;
    return { error, killed: /KILL|TERM|HUP|INT/.test(end.signal ?? "") };
  };
  const ended = subprocess.ended.then(explain).then((ending) => {
    removeFolders(scratch);
    // A job listens for this and not on the promise, which would hold on to every job until the process ends.
    subprocess.process.emit("ending", ending);
    return ending;
  });
  const started: Child = { subprocess, ended, megabytes, beats: 0 };
  return started;
}
