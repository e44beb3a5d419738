import { closeSync, fstatSync, fsyncSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { UserError } from "../../diagnostics/diagnostic.js";

/** Rows are written once this many characters have gathered. */
const BUFFER_SIZE = 1 << 16;

/**
 * A file that only ever ends at the end of a row. Writes are synchronous: a slow disk holds back the logger, and
 * through its time advance the run, so rows never pile up in memory.
 */
export class LogFile {
  readonly #descriptor: number;
  #length = 0;
  #pending = "";

  /** Starts a new file, or goes on after the first `length` bytes of an old one. */
  constructor(
    private readonly path: string,
    length?: number,
  ) {
    this.#descriptor = openSync(path, length === undefined ? "w" : "r+");
    if (length === undefined) return;
    if (fstatSync(this.#descriptor).size < length)
      throw new UserError(`${path} is shorter than it was at the checkpoint.`);
    ftruncateSync(this.#descriptor, length);
    this.#length = length;
  }

  add(row: string): void {
    this.#pending += row;
    if (this.#pending.length >= BUFFER_SIZE) this.flush();
  }

  flush(): void {
    const bytes = Buffer.from(this.#pending);
    try {
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#descriptor, bytes, done, bytes.length - done, this.#length + done);
      }
    } catch (error) {
      ftruncateSync(this.#descriptor, this.#length);
      throw new UserError(`Cannot write ${this.path}: ${(error as Error).message}`);
    }
    this.#length += bytes.length;
    this.#pending = "";
  }

  /** For a timer, which has nobody to throw to. The rows stay, so the next `flush` meets the same error. */
  flushIfAble(): void {
    try {
      this.flush();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }

  /** Makes the rows so far outlast a power cut, and returns their length in bytes. */
  secure(): number {
    this.flush();
    fsyncSync(this.#descriptor);
    return this.#length;
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.#descriptor);
    }
  }
}
