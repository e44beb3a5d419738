import { RowError, splitCells } from "./cells.js";
import { CUT_OFF, isEnded, rowsOf, UNCLOSED_QUOTE } from "./rows.js";
import type { TextLine, TextFile } from "./text-file.js";

/** A file that is out of order is sorted in memory, up to these sizes. */
const MAX_UNSORTED_ROWS = 5_000_000;
const MAX_UNSORTED_BYTES = 512 * 2 ** 20;
const ROWS_PER_BOOKMARK = 1024;

interface OrderedEntry {
  /** The frame or time that orders the rows. */
  readonly at: number;
}

/** Where a file's rows are, and what they mean. */
interface OrderedSource<T extends OrderedEntry> {
  readonly file: TextFile;
  readonly separator: string;
  readonly firstLine: number;
  /** Whether its writer ends every row, so that a last row without a line end is surely cut off. */
  readonly endsRows?: boolean;
  /** `index` counts the entries before this one. Returns nothing for a row that holds no data. */
  read(cells: string[], index: number): T | undefined;
}

/** Is given every entry in order. It may throw a `RowError`. */
export interface RowSurvey<T> {
  add(entry: T, line: number): void;
}

interface PlacedRow extends TextLine {
  readonly at: number;
  /** Its place in the order of play. */
  index: number;
}

type Bookmark = Omit<PlacedRow, "text">;

/** The entries of a file in order, from any point. A file that is in order is streamed. */
export class OrderedRows<T extends OrderedEntry, S extends RowSurvey<T> = RowSurvey<T>> {
  readonly survey: S;
  /** A last line that is left out, since it is cut off. */
  #cutLine?: number;
  #bookmarks: Bookmark[] = [];
  #sorted?: PlacedRow[];

  /** Reads the whole file once, so that a broken row is found before anything plays. */
  constructor(
    readonly source: OrderedSource<T>,
    newSurvey: () => S,
  ) {
    this.survey = newSurvey();
    const disorder = this.#scan();
    if (disorder === undefined) return;
    this.#sorted = this.#sort(disorder);
    this.survey = newSurvey();
    this.#scan();
  }

  get warnings(): string[] {
    return this.#cutLine ? [this.source.file.warning(this.#cutLine, CUT_OFF)] : [];
  }

  /** The entries in groups of equal `at`. It starts at least one group before the last that is not after `at`. */
  *groups(at: number): Generator<T[], undefined> {
    const after = this.#bookmarks.findIndex((bookmark) => bookmark.at > at);
    let group: T[] = [];
    for (const [entry] of this.#entries(this.#bookmarks[(after < 0 ? this.#bookmarks.length : after) - 2])) {
      if (group.length > 0 && group[0].at !== entry.at) {
        yield group;
        group = [];
      }
      group.push(entry);
    }
    if (group.length > 0) yield group;
  }

  /** Returns the first line that is out of order, if there is one. */
  #scan(): number | undefined {
    this.#bookmarks = [];
    let [last, nextBookmark] = [-Infinity, 0];
    for (const [entry, row] of this.#entries()) {
      const { at, block, line, index } = row;
      if (at < last) return line;
      try {
        this.survey.add(entry, line);
      } catch (error) {
        this.#refuse(row, error);
        continue;
      }
      if (at > last && index >= nextBookmark) {
        this.#bookmarks.push({ at, block, line, index });
        nextBookmark = index + ROWS_PER_BOOKMARK;
      }
      last = at;
    }
    return undefined;
  }

  #sort(disorder: number): PlacedRow[] {
    const rows: PlacedRow[] = [];
    for (const [, row] of this.#entries()) {
      if (rows.push(row) <= MAX_UNSORTED_ROWS && this.source.file.size <= MAX_UNSORTED_BYTES) continue;
      const limit = `${MAX_UNSORTED_ROWS} rows and ${MAX_UNSORTED_BYTES / 2 ** 20} MiB`;
      throw this.source.file.error(
        disorder,
        `this row is out of order, and the limit for such a file is ${limit}. Sort it by time.`,
      );
    }
    rows.sort((a, b) => a.at - b.at).forEach((row, index) => (row.index = index));
    return rows;
  }

  *#entries(from?: Bookmark): Generator<[T, PlacedRow]> {
    const { file, separator, firstLine } = this.source;
    let index = from?.index ?? 0;
    const first = from?.line ?? firstLine;
    const lines = this.#sorted ? tail(this.#sorted, index) : rowsOf(file, separator, first, from?.block);
    for (const line of lines) {
      if (line.line === this.#cutLine) continue;
      const entry = this.#read(line, index);
      if (entry) yield [entry, { block: line.block, line: line.line, text: line.text, at: entry.at, index: index++ }];
    }
  }

  #read(row: TextLine, index: number): T | undefined {
    try {
      const cells = splitCells(row.text, this.source.separator);
      if (!cells) throw new RowError(UNCLOSED_QUOTE);
      const entry = this.source.read(cells, index);
      if (entry && this.source.endsRows && !isEnded(row)) throw new RowError(CUT_OFF);
      return entry;
    } catch (error) {
      return this.#refuse(row, error);
    }
  }

  /** A bad row is an error, unless the file ends in the middle of it. */
  #refuse(row: TextLine, error: unknown): undefined {
    if (!(error instanceof RowError)) throw error;
    const swallowsRows = !this.source.endsRows && /[\r\n]/.test(row.text);
    if (isEnded(row) || swallowsRows) throw this.source.file.error(row.line, error.message);
    this.#cutLine = row.line;
    return undefined;
  }
}

function* tail<T>(items: readonly T[], from: number): Generator<T> {
  for (let index = from; index < items.length; index++) yield items[index];
}
