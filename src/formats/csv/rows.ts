import { splitCells } from "./cells.js";
import { MAX_ROW_BYTES, type TextBlock, type TextLine, type TextFile } from "./text-file.js";

export const UNCLOSED_QUOTE = "a quote opens in this row and never closes";
export const CUT_OFF = "the file is cut off in this row, so it plays up to the row before";

export const isEnded = ({ text }: TextLine): boolean => text.endsWith("\n") || text.endsWith("\r");

/** A file's lines from one on, joined where a quoted cell has line breaks in it. The last may have a quote open. */
export function* rowsOf(file: TextFile, separator: string, first: number, block?: TextBlock): Generator<TextLine> {
  let open: TextLine | undefined;
  for (const line of file.lines(block)) {
    if (line.line < first) continue;
    const row: TextLine = open ? { ...open, text: open.text + line.text } : line;
    const mayClose = !open || line.text.replaceAll('""', "").includes('"');
    open = mayClose && (!row.text.includes('"') || splitCells(row.text, separator)) ? undefined : row;
    if (!open) yield row;
    else if (open.text.length > MAX_ROW_BYTES) throw file.error(open.line, UNCLOSED_QUOTE);
  }
  if (open) yield open;
}

export interface CellRow<Cell = string> {
  /** Undefined if a quote never closes. */
  readonly cells?: Cell[];
  readonly line: number;
  /** False for a last row that has no line end. */
  readonly ended: boolean;
}

export function* cellRowsOf(file: TextFile, separator: string, first: number): Generator<CellRow> {
  for (const row of rowsOf(file, separator, first)) {
    const cells = splitCells(row.text, separator);
    // An open quote that has swallowed whole lines is a mistake, and not a cut.
    yield { cells, line: row.line, ended: cells ? isEnded(row) : /[\r\n]/.test(row.text) };
  }
}
