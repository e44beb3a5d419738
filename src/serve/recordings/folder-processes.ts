import { setMaxListeners } from "node:events";
import { rm } from "node:fs/promises";
import { ensureFolder } from "../../system/folders.js";
import type { ChildCommands } from "../commands.js";
import { TaskProcess } from "../tasks.js";
import type { RecordingTasks } from "./recording-process.js";

/** The processes that write to one folder. They are stopped together, and what they were asked then rejects. */
export class FolderWork {
  readonly #stop = new AbortController();
  readonly #children: { stop(): Promise<void> }[] = [];
  readonly #commands: ChildCommands;

  constructor(
    readonly folder: string,
    commands: ChildCommands,
  ) {
    this.#commands = commands;
    ensureFolder(folder);
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  async runCommand(args: readonly string[]): Promise<void> {
    this.signal.throwIfAborted();
    const command = this.#commands.start(args);
    this.#children.push(command);
    await command.done;
    this.signal.throwIfAborted();
  }

  /** Each task has a new process, which frees all its memory. */
  readonly runTask: TaskProcess<RecordingTasks>["ask"] = (task, args, hear) => {
    this.signal.throwIfAborted();
    const child = new TaskProcess<RecordingTasks>("recording-process");
    this.#children.push(child);
    return child.ask(task, args, hear).finally(() => child.stop());
  };

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#children.map((child) => child.stop()));
  }

  async discard(): Promise<void> {
    await this.stop();
    // On Windows a download may hold a file open. The next server removes what is left.
    await rm(this.folder, { recursive: true, force: true }).catch(() => {});
  }
}
