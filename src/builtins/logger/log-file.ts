import { closeSync, fsyncSync, ftruncateSync, openSync, readSync, statSync, writeSync } from "node:fs";
import { unlessUserError, UserError } from "../../diagnostics/diagnostic.js";
import { LONGEST_NUMBER, writeNumber } from "../../formats/csv/decimal.js";
import { textCell } from "../../formats/csv/write.js";
import { explainDiskError, writing } from "../../diagnostics/disk-error.js";

/** Rows are written once this many bytes have gathered. */
const BUFFER_SIZE = 1 << 16;
const [COMMA, NEWLINE] = [",", "\n"].map((each) => each.charCodeAt(0));

/** Starts a log with its header, or goes on after the first `length` bytes of an old one. `time` is its first column. */
export function openLog(path: string, columns: readonly string[], length?: number): LogFile {
  const header = ["time", ...columns].map(textCell).join();
  if (length !== undefined) checkHeader(path, header);
  const file = new LogFile(path, length);
  if (length === undefined) file.text(header).endRow();
  file.flush();
  return file;
}

/** Refuses to add rows to a log that has other columns. */
function checkHeader(path: string, header: string): void {
  const expected = Buffer.from(`${header}\n`);
  if (!statSync(path, { throwIfNoEntry: false })?.size) return;
  const [found, file] = [Buffer.alloc(expected.length), openSync(path, "r")];
  readSync(file, found);
  closeSync(file);
  if (!found.equals(expected))
    throw new UserError(`${path} does not start with the FOM's columns, so it cannot go on. They are now: ${header}`);
}

/**
 * A file that only ever ends at the end of a row. Writes are synchronous: a slow disk holds back the logger, and
 * through its time advance the run, so rows never pile up in memory.
 */
export class LogFile {
  readonly #descriptor: number;
  #length = 0;
  #pending = Buffer.allocUnsafe(2 * BUFFER_SIZE);
  /** Where the last whole row ends, and the one that is being made. */
  #rowsEnd = 0;
  #at = 0;
  readonly #path: string;

  /** Starts a new file, or goes on after the first `length` bytes of an old one. */
  constructor(path: string, length?: number) {
    this.#path = path;
    if (length !== undefined && (statSync(path, { throwIfNoEntry: false })?.size ?? -1) < length)
      throw new UserError(`${path} is missing, or shorter than it was at the checkpoint.`);
    this.#descriptor = writing(path, () => openSync(path, length === undefined ? "w" : "r+"));
    if (length === undefined) return;
    ftruncateSync(this.#descriptor, length);
    this.#length = length;
  }

  /** Adds text to the row as it is. */
  text(text: string): this {
    const bytes = this.#reserve(3 * text.length);
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code < 0x80) bytes[this.#at++] = code;
      else {
        this.#at += bytes.write(text.slice(i), this.#at);
        break;
      }
    }
    return this;
  }

  /** Adds a cell for each of some numbers. */
  numbers(values: ArrayLike<number>, from: number, count: number): void {
    const bytes = this.#reserve(count * (1 + LONGEST_NUMBER));
    let at = this.#at;
    for (let i = from; i < from + count; i++) {
      bytes[at] = COMMA;
      at = writeNumber(bytes, at + 1, values[i]);
    }
    this.#at = at;
  }

  endRow(): void {
    this.#reserve(1)[this.#at++] = NEWLINE;
    this.#rowsEnd = this.#at;
    if (this.#at >= BUFFER_SIZE) this.flush();
  }

  /** Writes the whole rows. One that a failure has cut short is dropped. */
  flush(): void {
    const bytes = this.#pending.subarray(0, this.#rowsEnd);
    try {
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#descriptor, bytes, done, bytes.length - done, this.#length + done);
      }
    } catch (error) {
      ftruncateSync(this.#descriptor, this.#length);
      throw explainDiskError(error, this.#path);
    }
    this.#length += bytes.length;
    this.#rowsEnd = this.#at = 0;
  }

  /** For timers, where nothing could catch an error. The rows are kept, so the next `flush` throws it. */
  flushIfAble(): void {
    unlessUserError(() => this.flush());
  }

  /** Flushes the rows to the disk, and returns their length in bytes. */
  sync(): number {
    this.flush();
    writing(this.#path, () => fsyncSync(this.#descriptor));
    return this.#length;
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.#descriptor);
    }
  }

  #reserve(bytes: number): Buffer {
    if (this.#at + bytes > this.#pending.length) this.#pending = Buffer.concat([this.#pending], 2 * (this.#at + bytes));
    return this.#pending;
  }
}
