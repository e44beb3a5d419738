import { createHash, type Hash } from "node:crypto";
import { closeSync, copyFileSync, existsSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { textCell } from "../../formats/csv/write.js";
import { moveFile } from "../../formats/stored-files.js";
import { hashOfFile } from "../../launcher/model/files.js";
import { freeName } from "../../system/free-name.js";
import { shortPath } from "../../system/short-path.js";
import type { TableHashes } from "../folder-format.js";
import { readAdditions, rowKey, type Additions, type RunFinder } from "./additions.js";
import { writing } from "../../diagnostics/disk-error.js";

const BUFFERED_CHARACTERS = 1 << 16;

export interface TablePlan {
  readonly path: string;
  readonly columns: readonly string[];
  /** How many of the first columns name a row. */
  readonly keyLength: number;
  readonly runOf: RunFinder;
  /** With no rows, there is no file. */
  readonly isOptional?: boolean;
  /** Of what fusim wrote there last, if that is known. */
  readonly before?: TableHashes;
  readonly warn: (line: string) => void;
}

/**
 * A CSV file that takes the place of the old one at the first `flush` at which it has anything new, and then grows.
 * It keeps the columns that the user has added. Their other edits are kept in a copy.
 */
export class ResultTable {
  readonly #plan: TablePlan;
  readonly #temporary: string;
  readonly #additions: Additions;
  readonly #hashes = { own: createHash("sha256"), whole: createHash("sha256") };
  #file: number;
  #own: string;
  #whole: string;
  #rows = 0;
  #isInPlace = false;
  /** The file as it was last read or written here. */
  #stamp: string;

  constructor(plan: TablePlan) {
    this.#plan = plan;
    this.#stamp = stampOf(plan.path);
    this.#additions = readAdditions(plan.path, plan.columns, plan.keyLength, plan.runOf);
    const header = plan.columns.map(textCell).join();
    [this.#own, this.#whole] = [`${header}\n`, `${header}${this.#additions.header}\n`];
    this.#file = openSync((this.#temporary = `${plan.path}.fusim.tmp`), "w");
  }

  /** Whether someone else has saved the file meanwhile. */
  get isStale(): boolean {
    return stampOf(this.#plan.path) !== this.#stamp;
  }

  get hashes(): TableHashes | undefined {
    const { own, whole } = this.#hashes;
    return this.#isInPlace ? { own: textOf(own), whole: textOf(whole) } : this.#plan.before;
  }

  add(row: string): void {
    const { cells, blank } = this.#additions;
    const key = cells.size > 0 ? rowKey(row, this.#plan.keyLength) : "";
    this.#own += `${row}\n`;
    this.#whole += `${row}${cells.get(key) ?? blank}\n`;
    cells.delete(key);
    this.#rows++;
    if (this.#whole.length > BUFFERED_CHARACTERS) this.#write();
  }

  flush(): void {
    this.#write();
    const { path, before, isOptional } = this.#plan;
    const { rows = Infinity } = this.#additions;
    if (this.#isInPlace || (before?.own === textOf(this.#hashes.own) && rows >= this.#rows && this.#stamp)) return;
    if (this.#stamp) this.#keepEdited();
    if (isOptional && this.#rows === 0) rmSync(path, { force: true });
    else {
      closeSync(this.#file);
      try {
        moveFile(this.#temporary, path);
        this.#isInPlace = true;
      } finally {
        // Windows refuses the move while Excel has the old table open, and this one is still flushed and closed then.
        this.#file = openSync(this.#isInPlace ? path : this.#temporary, "a");
      }
    }
    this.#stamp = stampOf(path);
  }

  close(): void {
    closeSync(this.#file);
    rmSync(this.#temporary, { force: true });
  }

  #write(): void {
    if (!this.#whole) return;
    writing(this.#temporary, () => writeFileSync(this.#file, this.#whole));
    this.#hashes.own.update(this.#own);
    this.#hashes.whole.update(this.#whole);
    this.#own = this.#whole = "";
    if (this.#isInPlace) this.#stamp = stampOf(this.#plan.path);
  }

  #keepEdited(): void {
    const { path, before, warn } = this.#plan;
    const { hasOther, cells, header } = this.#additions;
    const isLeftOut = hasOther || cells.size > 0;
    if (!isLeftOut && (before ? before.whole === hashOfFile(path) : !header)) return;
    const numbered = (number: number): string => path.replace(/csv$/, `edited-${number}.csv`);
    const copy = freeName(numbered(1), numbered, existsSync);
    copyFileSync(path, copy);
    const kept = isLeftOut ? "Not all that was added to it fits the new one" : "The new one keeps any added columns";
    warn(`${shortPath(path)} has been edited, and is written again. ${kept}. The old one is ${shortPath(copy)}.`);
  }
}

const textOf = (hash: Hash): string => hash.copy().digest("hex").slice(0, 24);

/** Empty if there is no file. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
}
