/** What passes between a coordinator and another machine, by Redis or by ssh. All but `WorkerHost` is plain JSON. */
import type { EventEmitter } from "node:events";
import { sum } from "d3-array";
import { counted } from "../../diagnostics/print.js";
import type { ModelPackage, RunOrder, RunOutcome, WorkerStatus } from "../job/job.js";

/** What is left of a job. */
export interface RemainingRuns {
  readonly runs: readonly RunOrder[];
  /** Whether the coordinator keeps the runs' checkpoints and logs. */
  readonly keepsFiles: boolean;
  /** The packed folders of the runs that have a checkpoint, by the run's number. */
  readonly parcels: Readonly<Record<number, string>>;
}

/** A run has ended, with its logs if it has any, or has a new checkpoint. */
export type RunUpdate =
  { readonly outcome: RunOutcome; readonly parcel?: string } | { readonly saved: number; readonly parcel: string };

export const runOf = (news: RunUpdate): number => ("outcome" in news ? news.outcome.run : news.saved);

export interface HostTask {
  readonly model: ModelPackage;
  readonly ticket: RemainingRuns;
  readonly tell: (news: RunUpdate) => void;
  readonly signal: AbortSignal;
}

/** One machine's workers. It emits `change` when it begins or ceases to take work. */
export interface WorkerHost extends EventEmitter<{ change: [] }> {
  readonly status: WorkerStatus;
  /** Never rejects. Runs with no outcome go back to the coordinator. */
  work(task: HostTask): Promise<void>;
  /** Hands back the runs that are going on, and ends the processes. */
  close(): Promise<void>;
}

export const takesWork = ({ state }: WorkerStatus): boolean => state === "idle" || state === "busy";

export const capacityOf = (workers: readonly WorkerStatus[]): number =>
  sum(workers.filter(takesWork), ({ processes }) => processes) || 1;

/** Says when a host begins to work, and why it does not. */
export function reportChanges(workerHost: WorkerHost, say: (line: string) => void): void {
  let last = "";
  const report = (): void => {
    const { host, state, processes, reason } = workerHost.status;
    if (state === "starting") return;
    const ready = `takes work, with ${counted(processes, "process")}.`;
    const line = `${host} ${state === "lost" ? `cannot be used: ${reason}` : state === "away" ? `takes no work: ${reason}.` : ready}`;
    if (line !== last) say((last = line));
  };
  workerHost.on("change", report);
  report();
}
