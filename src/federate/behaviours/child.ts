import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readLines } from "../../system/lines.js";
import { describeEnd, startProgram, type Subprocess } from "../../system/subprocess.js";

const MAX_LINE_LENGTH = 256 * 2 ** 20;
const KEPT_OUTPUT = 16_000;
const GRACE_MILLISECONDS = 1000;

export interface ProgramCommand {
  /** What messages call it, if it is no behaviour. */
  readonly noun?: string;
  readonly program: string;
  readonly args?: readonly string[];
  /** A line for its input, before any other. */
  readonly firstLine?: string;
  /** What to do if the program cannot be started. */
  readonly advice: string;
}

/** A behaviour's process, which answers each line with a line. */
export class LineProcess {
  readonly #process: Subprocess;
  readonly #ended: Promise<void>;
  readonly #lines: string[] = [];
  #output = "";
  /** Completes a sentence about the behaviour. */
  #ending?: string;
  readonly #title: string;
  #hasEnded = false;
  #wake = (): void => {};

  constructor(name: string, path: string, command: ProgramCommand) {
    const { noun = "behaviour", program, args = [], firstLine, advice } = command;
    this.#title = `${noun} ${name}`;
    // A part of a run on another machine has the code, but not its folder.
    const cwd = existsSync(dirname(path)) ? dirname(path) : undefined;
    this.#process = startProgram(program, args, { cwd, ownGroup: true, reap: true, windowsHide: true });
    const { stdout, stderr } = this.#process.process;
    const tooLong = (): void => void this.#stop(`wrote a line of over ${MAX_LINE_LENGTH / 2 ** 20} MiB.`);
    readLines(stdout!, { limit: MAX_LINE_LENGTH, tooLong }, (line) => this.#receiveLine(line));
    stderr!.setEncoding("utf8").on("data", (text) => (this.#output = (this.#output + text).slice(-KEPT_OUTPUT)));
    this.#ended = this.#process.ended.then((end) => {
      this.#ending ??= end.error ? `could not be started (${end.error.message}). ${advice}` : `${describeEnd(end)}.`;
      this.#hasEnded = true;
      this.#wake();
    });
    if (firstLine) this.send(firstLine);
  }

  send(line: string): void {
    this.#process.process.stdin!.write(`${line}\n`);
  }

  /** Its next line, as JSON. If there is none in time, it is ended, and the error holds what it last printed. */
  async receive(seconds: number, advice = ""): Promise<unknown> {
    const timer = setTimeout(() => void this.#stop(`gave no answer within ${seconds} s.${advice}`), 1000 * seconds);
    if (this.#lines.length === 0 && !this.#hasEnded) await new Promise<void>((resolve) => (this.#wake = resolve));
    clearTimeout(timer);
    const line = this.#lines.shift();
    if (line === undefined) return this.fail("");
    try {
      return JSON.parse(line);
    } catch {
      return this.fail(`wrote a line that is not JSON: ${line.slice(0, 200)}\nPrint to standard error instead.`);
    }
  }

  /** Ends it, and throws. `what` completes a sentence about the behaviour. */
  async fail(what: string): Promise<never> {
    if (what) this.#ending = what;
    await this.#stop(what);
    throw new UserError(`The ${this.#title} ${this.#ending}\n${this.#output}`.trimEnd());
  }

  /** Passes on what it has printed. */
  showOutput(): void {
    if (this.#output) console.error(this.#output.trimEnd());
    this.#output = "";
  }

  /** The end of its input tells it to end. */
  async close(): Promise<void> {
    this.#process.process.stdin!.end();
    await this.#killUnlessEnded();
  }

  #stop(ending: string): Promise<void> {
    this.#ending ??= ending;
    this.#process.kill("SIGTERM");
    return this.#killUnlessEnded();
  }

  async #killUnlessEnded(): Promise<void> {
    await Promise.all([this.#process.stop(GRACE_MILLISECONDS), this.#ended]);
  }

  #receiveLine(line: string): void {
    if (!line.trim()) return;
    this.#lines.push(line);
    this.#wake();
  }
}
