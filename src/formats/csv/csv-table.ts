import { checkWidth, isBlank } from "./cells.js";
import { filledWidth, findHeader } from "./header.js";
import { numberReader, type NumberReader } from "./numbers.js";
import { cellRowsOf, UNCLOSED_QUOTE } from "./rows.js";
import { withoutGuard } from "./spreadsheet.js";
import { TextFile } from "./text-file.js";

/** The comma that fusim writes goes first. */
const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLED_ROWS = 2000;
const TRUTHS = new Map([
  ["true", 1],
  ["false", 0],
]);

/** A cell's text, less the quote mark that keeps a spreadsheet from running it. */
export const cellText = (cell: string): string => withoutGuard(cell.trim());

/** A table that fusim wrote, and that a spreadsheet may have saved again since. It is streamed. */
export class CsvTable {
  readonly file: TextFile;
  readonly header: readonly string[];
  readonly warnings: string[] = [];
  readonly #separator: string;
  readonly #headerLine: number;
  readonly #number: NumberReader;

  /** The header is the first line that has the `known` names. */
  constructor(path: string, known: readonly string[]) {
    this.file = new TextFile(path);
    const header = findHeader(this.file, SEPARATORS, ({ cells }) =>
      known.every((name) => cells.some((cell) => cellText(cell).toLowerCase() === name)),
    );
    if (!header) throw this.file.error(1, `there is no header with the columns ${known.join(" and ")}`);
    this.header = header.cells.slice(0, filledWidth(header.cells)).map(cellText);
    [this.#separator, this.#headerLine] = [header.separator, header.line];
    const sample: string[][] = [];
    for (const { cells = [] } of cellRowsOf(this.file, header.separator, header.line + 1))
      if (!cells.every(isBlank) && sample.push(cells) >= SAMPLED_ROWS) break;
    this.#number = numberReader(sample.flat(), this.#separator === "," ? "," : undefined);
  }

  /** The index of a column, or -1. Letter case counts only where it tells two columns apart. */
  find(name: string): number {
    const exact = this.header.indexOf(name.trim());
    return exact >= 0 ? exact : this.header.findIndex((each) => each.toLowerCase() === name.trim().toLowerCase());
  }

  column(name: string): number {
    const index = this.find(name);
    if (index < 0) throw this.file.error(this.#headerLine, `there is no column ${JSON.stringify(name)}`);
    return index;
  }

  /** True and false count as 1 and 0, and a missing value as NaN. */
  number(cells: readonly string[], column: number): number {
    const cell = cells[column];
    return (cell.length <= 5 ? TRUTHS.get(cell.toLowerCase()) : undefined) ?? this.#number(cell, this.header[column]);
  }

  /** A `RowError` from `visit` gets the file and line. */
  forEach(visit: (cells: string[], line: number) => void): void {
    const width = this.header.length;
    for (const { cells, line, ended } of cellRowsOf(this.file, this.#separator, this.#headerLine + 1)) {
      if (cells?.every(isBlank)) continue;
      if (!ended && (cells?.length ?? 0) < width) {
        this.warnings.push(this.file.warning(line, "the file is cut off in this row, which is left out"));
        return;
      }
      if (!cells) throw this.file.error(line, UNCLOSED_QUOTE);
      this.file.atLine(line, () => {
        checkWidth(cells, width);
        visit(cells, line);
      });
    }
  }
}
