/** Work that would block the server is done by a child process. Both ends are here. */
import { on } from "node:events";
import { UserError } from "../diagnostics/diagnostic.js";
import { inTurns } from "../system/in-turns.js";
import { describeEnd, startScript, type Subprocess } from "../system/subprocess.js";

const IDLE_MILLISECONDS = 60_000;

type TaskTable = Record<string, (...args: never[]) => unknown>;
type TaskMessage = { readonly result: unknown } | { readonly error: string } | { readonly news: unknown };

/** Hears what a task tells the server while it is at work. */
export type NewsListener = (news: never, child: Subprocess) => void;

// The callback ignores the error that comes if the server has exited.
export const tellServer = (message: TaskMessage): unknown => process.send!(message, () => {});

/** Makes this process the other end of a `TaskProcess`. */
export function answerTasks(tasks: TaskTable): void {
  // A terminal's Ctrl-C reaches this process too, and must not count as a failed task.
  process.on("SIGINT", () => {}).on("disconnect", () => process.exit());
  process.on("message", async ({ task, args }: { task?: string; args: never[] }) => {
    try {
      if (task) tellServer({ result: await tasks[task](...args) });
    } catch (error) {
      if (!(error instanceof UserError)) console.error(error);
      tellServer({ error: (error as Error).message });
    }
  });
}

/** Does tasks in turn, in a process that starts with the first and ends when it is idle, to free its memory. */
export class TaskProcess<Tasks extends TaskTable> {
  readonly #inTurn = inTurns();
  #child?: Subprocess;
  #idle?: NodeJS.Timeout;
  #isStopped = false;

  constructor(readonly script: string) {}

  ask<Name extends keyof Tasks>(
    task: Name,
    args: Parameters<Tasks[Name]>,
    hear?: NewsListener,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    return this.#inTurn(() => this.#perform({ task, args }, hear)) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
  }

  /** Resolves when the process has gone. Tasks that are left fail. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#idle);
    await this.#child?.stop();
  }

  async #perform(request: object, hear?: NewsListener): Promise<unknown> {
    if (this.#isStopped) throw new UserError("The server is closing.");
    clearTimeout(this.#idle);
    if (!this.#child?.process.connected || this.#child.process.killed)
      this.#child = startScript(this.script, [], {
        stdio: ["ignore", 2, 2, "ipc"],
        execArgv: [],
        // JSON would turn the NaN of a gap into null.
        serialization: "advanced",
        reap: true,
      });
    const child = this.#child;
    child.send(request);
    for await (const [message] of on(child.process, "message", { close: ["close"] }) as AsyncIterable<[TaskMessage]>) {
      if ("news" in message) hear!(message.news as never, child);
      else {
        this.#idle = setTimeout(() => child.kill(), IDLE_MILLISECONDS).unref();
        if ("error" in message) throw new UserError(message.error);
        return message.result;
      }
    }
    throw new UserError(`The process for this ${describeEnd(await child.ended)}. Perhaps memory has run out.`);
  }
}
