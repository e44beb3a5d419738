import { EventEmitter } from "node:events";
import { existsSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { removeFolders, TemporaryFolder } from "../../system/folders.js";
import type { RunOrder, RunOutcome, WorkerStatus } from "../job/job.js";
import { Pool } from "../job/pool.js";
import { packInBackground, unpackFolder } from "./packed-folder.js";
import type { RunUpdate, HostTask, WorkerHost } from "./worker-host.js";

/** How long a run that is handed back gets for its checkpoint. */
const HAND_BACK_MILLISECONDS = 20_000;
const ASK_MILLISECONDS = 250;
/** After a local error, such as a full disk, a machine takes no work for this long. */
const REST_MILLISECONDS = 60_000;

/** This machine's workers, for a coordinator that cannot read their disk. */
export class LocalWorkerHost extends EventEmitter<{ change: [] }> implements WorkerHost {
  readonly #pool: Pool;
  /** For each running task, the controller that makes it hand its runs back. */
  readonly #tasks = new Map<Promise<void>, AbortController>();
  readonly #reasons = new Map<"conditions" | "error" | "leaving", string>();
  /** Holds a folder for each task. */
  #files?: TemporaryFolder;

  constructor(processes: number) {
    super();
    this.#pool = new Pool(processes);
  }

  get status(): WorkerStatus {
    const [[status], [reason]] = [this.#pool.workers(), this.#reasons.values()];
    return reason ? { ...status, state: "away", reason } : status;
  }

  /** With a reason, it hands back its runs and takes no others. Without, that cause is over. */
  setAway(cause: "conditions" | "error" | "leaving", reason?: string): void {
    if (reason === this.#reasons.get(cause)) return;
    if (reason) this.#reasons.set(cause, reason);
    else this.#reasons.delete(cause);
    this.emit("change");
    if (reason) for (const handBack of this.#tasks.values()) handBack.abort();
  }

  async work(task: HostTask): Promise<void> {
    const pool = this.#pool;
    if (this.#reasons.size > 0 || pool.busy === pool.capacity) return;
    const handBack = new AbortController();
    const working = workOn(pool, task, handBack.signal, () => this.#newFolder()).catch((error: Error) => {
      this.setAway("error", error.message.replace(/\.$/, ""));
      setTimeout(() => this.setAway("error"), REST_MILLISECONDS).unref();
    });
    this.#tasks.set(working, handBack);
    await working;
    // A machine that takes no work also frees the workers' memory.
    if (this.#reasons.size > 0 && pool.busy === 0) await pool.close();
    this.#tasks.delete(working);
  }

  async close(): Promise<void> {
    this.setAway("leaving", "it is leaving");
    await Promise.all(this.#tasks.keys());
    await this.#pool.close();
    this.#files?.remove();
  }

  #newFolder(): string {
    // The system may have removed it while this host was idle.
    if (!this.#files || !existsSync(this.#files.path)) {
      this.#files?.remove();
      this.#files = new TemporaryFolder("fusim-runs-");
    }
    return mkdtempSync(join(this.#files.path, "task-"));
  }
}

async function workOn(
  pool: Pool,
  { model, ticket, tell, signal }: HostTask,
  handBack: AbortSignal,
  newFolder: () => string,
): Promise<void> {
  const { runs, keepsFiles, parcels } = ticket;
  const folder = keepsFiles ? newFolder() : undefined;
  const folderOf = (run: number): string => join(folder!, runs.find((order) => order.run === run)!.label);
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  const timers: NodeJS.Timeout[] = [];
  handBack.addEventListener("abort", () => {
    if (!folder || model.limits.checkpoint === 0 || stopper.signal.aborted) return stop();
    // A run that is still starting does not hear the first request.
    timers.push(
      setInterval(() => pool.checkpoint(), ASK_MILLISECONDS),
      setTimeout(stop, HAND_BACK_MILLISECONDS),
    );
    pool.checkpoint();
  });
  signal.addEventListener("abort", stop);

  let sent = Promise.resolve();
  let unsent = 0;
  const sendInOrder = (news: RunUpdate | Promise<RunUpdate>): void => {
    unsent++;
    sent = Promise.all([news, sent]).then(([ready]) => (unsent--, tell(ready)));
    sent.catch(stop);
  };
  const onOutcome = (outcome: RunOutcome): void => {
    sendInOrder(folder && model.protocol.logs ? withLogs(outcome, folderOf(outcome.run)) : { outcome });
    if (handBack.aborted) stop();
  };
  const onCheckpoint = ({ run }: RunOrder): void => {
    try {
      // Checkpoints may come faster than they can be packed.
      if (unsent === 0 || handBack.aborted)
        sendInOrder(packInBackground(folderOf(run)).then((parcel) => ({ saved: run, parcel })));
    } catch {
      // It is too large, or the run has ended meanwhile. The checkpoint before it stays.
    }
    if (handBack.aborted) stop();
  };
  try {
    for (const { run, label } of runs) {
      if (label !== basename(label) || /^\.*$/.test(label)) throw new UserError(`"${label}" cannot name a run`);
      if (folder && parcels[run]) unpackFolder(parcels[run], folderOf(run));
    }
    if (!signal.aborted) await pool.run({ model, runs }, { folder, signal: stopper.signal, onOutcome, onCheckpoint });
  } finally {
    stop();
    timers.forEach(clearTimeout);
    signal.removeEventListener("abort", stop);
    if (folder) removeFolders(folder);
    await sent;
  }
}

function withLogs(outcome: RunOutcome, folder: string): RunUpdate | Promise<RunUpdate> {
  try {
    return packInBackground(folder).then((parcel) => ({ outcome, parcel }));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { outcome: { run: outcome.run, status: "failed", error: outcome.error ?? error.message } };
  }
}
