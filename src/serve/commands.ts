import { sep } from "node:path";
import { createInterface } from "node:readline";
import { UserError } from "../diagnostics/diagnostic.js";
import { builtFile } from "../system/installation.js";
import { shellWord } from "../system/shell-word.js";
import { shortPath } from "../system/short-path.js";
import { describeEnd, startProgram } from "../system/subprocess.js";

/** How long a command gets to end in good order. */
const STOP_MILLISECONDS = 10_000;
const KEPT_ERROR_LINES = 30;
const KEPT_OUTPUT_CHARACTERS = 2 ** 24;

/** The command as one would type it in the server's working folder. */
export const commandLine = (args: readonly string[]): string =>
  ["fusim", ...args.map((word) => shellWord(word))].join(" ");

/** A short form of a path that no command takes for a name or a flag. */
export function pathArgument(path: string): string {
  const short = shortPath(path);
  return short.includes(sep) && !short.startsWith("-") ? short : `.${sep}${short}`;
}

export interface ChildCommand {
  /** Its standard output. If it fails, this rejects with a `UserError` that has its last lines of standard error. */
  readonly done: Promise<string>;
  /** Asks it to end, as Ctrl-C does, and resolves when it has. */
  stop(): Promise<void>;
}

/** Runs fusim's commands in the server's working folder. None outlives the server. */
export class ChildCommands {
  readonly #running = new Set<ChildCommand>();
  #isClosed = false;

  /** `onLine` gets each line of standard error. */
  start(args: readonly string[], onLine?: (line: string) => void): ChildCommand {
    if (this.#isClosed) throw new UserError("The server is stopping.");
    const child = startProgram(process.execPath, [builtFile("cli"), ...args], {
      stdio: ["ignore", "pipe", "pipe"],
      env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: "1" },
      windowsHide: true,
      ownGroup: true,
      reap: true,
    });
    let output = "";
    const errors: string[] = [];
    child.process.stdout!.setEncoding("utf8").on("data", (text: string) => {
      if (output.length < KEPT_OUTPUT_CHARACTERS) output += text;
    });
    createInterface(child.process.stderr!).on("line", (line) => {
      if (errors.push(line) > KEPT_ERROR_LINES) errors.shift();
      onLine?.(line);
    });
    let stopping: Promise<unknown> | undefined;
    const started: ChildCommand = {
      done: child.ended.then((end) => {
        this.#running.delete(started);
        if (end.code === 0) return output;
        throw new UserError((end.code && errors.join("\n").trim()) || `fusim ${args[0]} ${describeEnd(end)}.`);
      }),
      stop: async () => {
        // A second signal would end it at once.
        if (!stopping) child.kill("SIGINT");
        await (stopping ??= child.stop(STOP_MILLISECONDS));
      },
    };
    started.done.catch(() => {});
    this.#running.add(started);
    return started;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#running].map((each) => each.stop()));
  }
}
