/** Reads or fits one recording, in a process of its own. A fit's runs go to the server's workers. */
import { on } from "node:events";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Executor, Job, RunOutcome } from "../../experiment/job/job.js";
import type { FitProgress } from "../../fit/fit.js";
import type { FitRequest } from "../../fit/request.js";
import { answerTasks, tellServer } from "../tasks.js";
import { inspectRecording, writeRunTracks } from "./reading.js";

export type FitNews = { readonly number: number; readonly job: Job } | { readonly progress: FitProgress };

/** The server sends each outcome of a job, and then its end. */
export type JobReply = { readonly number: number } & (
  { readonly outcome: RunOutcome } | { readonly capacity: number; readonly error?: string }
);

const tell = (news: FitNews): unknown => tellServer({ news });

async function fit(request: FitRequest, capacity: number): Promise<void> {
  let jobs = 0;
  const executor: Executor = {
    get capacity() {
      return capacity;
    },
    async run(job, { onOutcome, signal }) {
      const number = ++jobs;
      tell({ number, job });
      for await (const [reply] of on(process, "message", { signal }) as AsyncIterable<[JobReply]>) {
        if (reply.number !== number) continue;
        if ("outcome" in reply) onOutcome(reply.outcome);
        else if (reply.error) throw new UserError(reply.error);
        else return void (capacity = reply.capacity);
      }
    },
    close: async () => {},
  };
  const { fitModel } = await import("../../fit/fit.js");
  await fitModel(request, { executor, onProgress: (progress) => tell({ progress }) });
}

const TASKS = { inspectRecording, writeRunTracks, fit };
export type RecordingTasks = typeof TASKS;
process.setMaxListeners(0);
answerTasks(TASKS);
