import { isAscii } from "node:buffer";
import { statSync } from "node:fs";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readAt } from "../../system/read-at.js";
import { shortPath } from "../../system/short-path.js";
import { unlessThrown } from "../../system/unless-thrown.js";
import { decodeSource, UnreadableFile } from "../source.js";
import { encodingOf } from "../text.js";
import { RowError } from "./cells.js";

const BLOCK_BYTES = 1 << 16;
const HEAD_BYTES = 1024;
export const MAX_ROW_BYTES = 16 * 2 ** 20;
const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** A stretch of whole lines: its first byte, and the number of its first line. */
export interface TextBlock {
  readonly offset: number;
  readonly line: number;
}

export interface TextLine {
  readonly block: TextBlock;
  readonly line: number;
  /** With its line end, if it has one. */
  readonly text: string;
}

/** A text file of any size, read a block at a time. It holds nothing open, so a reader may stop anywhere. */
export class TextFile {
  /** What messages call it. */
  readonly name: string;
  /** A file that is still being written is read up to where it was at first. */
  readonly size: number;
  /** The bytes of a line end: two in UTF-16. */
  readonly #width: number;

  constructor(readonly path: string) {
    this.name = shortPath(path);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new UnreadableFile(this.name, "there is no such file");
    if (!stats.isFile()) throw new UnreadableFile(this.name, "this is not a regular file");
    this.size = stats.size;
    this.#width = /^utf-16/i.test(unlessThrown(() => encodingOf(this.#read(0, HEAD_BYTES))) ?? "") ? 2 : 1;
  }

  *lines(from: TextBlock = { offset: 0, line: 1 }): Generator<TextLine> {
    for (let block = from; block.offset < this.size;) {
      const bytes = this.#wholeLines(block);
      // For speed alone: the detector takes longer over a block than its rows take to read.
      const text = isAscii(bytes) && !bytes.includes(0) ? bytes.toString() : decodeSource(this.name, bytes).text;
      let { line } = block;
      for (const each of text.match(LINE) ?? []) yield { block, line: line++, text: each };
      block = { offset: block.offset + bytes.length, line };
    }
  }

  get endsInMidLine(): boolean {
    const width = this.#width;
    return this.size >= width && !this.#read(this.size - width, width).some((byte) => byte === 10 || byte === 13);
  }

  error(line: number, cause: string): UserError {
    return new UserError(`${this.name}:${line}: error: ${cause}`);
  }

  /** Does some work on one line, and names that line in any `RowError`. */
  atLine<T>(line: number, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof RowError ? this.error(line, error.message) : error;
    }
  }

  warning(line: number, cause: string): string {
    return `${this.name}:${line}: warning: ${cause}`;
  }

  #wholeLines({ offset, line }: TextBlock): Buffer {
    for (let length = BLOCK_BYTES; length <= MAX_ROW_BYTES; length *= 4) {
      const bytes = this.#read(offset, length);
      const end = bytes.length < length ? bytes.length : this.#lastLineEnd(bytes);
      if (end > 0) return bytes.subarray(0, end);
    }
    throw this.error(line, `the line is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB`);
  }

  #lastLineEnd(bytes: Buffer): number {
    const width = this.#width;
    for (let end = bytes.length; end > 0; end -= width) {
      // In either byte order, the other byte of a line end is 0.
      const code = Math.min(bytes.readUIntLE(end - width, width), bytes.readUIntBE(end - width, width));
      // A carriage return at the very end may have its line feed in the next block.
      if (code === 10 || (code === 13 && end < bytes.length)) return end;
    }
    return 0;
  }

  #read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(length, this.size - offset));
    if (readAt(this.path, offset, bytes)) return bytes;
    throw new UnreadableFile(this.name, "the file has become shorter while it was read");
  }
}
