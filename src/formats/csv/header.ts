import { firstFew } from "../../diagnostics/print.js";
import { isBlank, isFilled, shown, splitCells } from "./cells.js";
import { isNoValue } from "./numbers.js";
import { MAX_ROW_BYTES, type TextFile } from "./text-file.js";

const UNIT = /(?:[([]\s*([^()[\]]*?)\s*[)\]]|[\s_]in[\s_](\w+)|[\s_.-](px|pixels?|[cm]m|ms|s|secs?|seconds))$/;
/** Spaces also stand in titles and names, and commas in numbers, so a separator earlier in the list goes first. */
export const SEPARATORS = ["\t", ";", ",", "|", " "];
/** A header must be among the first lines. */
export const MAX_TITLE_LINES = 100;
const LISTED_COLUMNS = 30;
const MAX_NAME_LENGTH = 200;

export interface CsvHeader {
  /** The line on which it ends. */
  readonly line: number;
  readonly separator: string;
  readonly cells: readonly string[];
}

/** The first of a file's first filled lines that `isHeader` takes, split at the first separator that it takes. */
export function findHeader(
  file: TextFile,
  separators: readonly string[],
  isHeader: (row: CsvHeader) => boolean,
): CsvHeader | undefined {
  // A quoted name may hold a line break, and a title may hold a lone quotation mark, so both readings are tried.
  const open = separators.map(() => "");
  let filled = 0;
  for (const { text, line } of file.lines()) {
    const isRow = isFilled(text) && !/^sep=.\s*$/i.test(text);
    if (isRow && filled++ > MAX_TITLE_LINES) break;
    for (const [index, separator] of separators.entries()) {
      const joined = open[index] && (text.includes('"') ? splitCells(open[index] + text, separator) : undefined);
      const alone = splitCells(text, separator);
      const isOpen = open[index] ? !joined : !alone;
      open[index] = isOpen && open[index].length < MAX_ROW_BYTES ? open[index] + text : "";
      for (const cells of [joined, isRow && alone])
        if (cells && isHeader({ line, separator, cells })) return { line, separator, cells };
    }
  }
  return undefined;
}

export interface HeaderColumn {
  readonly index: number;
  /** As the file has it. */
  readonly title: string;
  /** In lower case, without the unit. */
  readonly name: string;
  /** The name's letters and digits. */
  readonly key: string;
  readonly unit?: string;
}

/** The columns of a header row, less the unnamed ones at its end. */
export function columnsOf(cells: readonly string[]): HeaderColumn[] {
  return cells.slice(0, filledWidth(cells)).map((cell, index) => {
    const title = cell.slice(0, MAX_NAME_LENGTH).replace(/^\s*#/, "").trim();
    const lower = title.toLowerCase().replace(/\s+/g, " ");
    const match = UNIT.exec(lower);
    const name = lower.slice(0, match?.index).trim();
    return { index, title, name, key: name.replace(/[^\p{L}\p{N}]/gu, ""), unit: match?.slice(1).find(Boolean) };
  });
}

export function filledWidth(cells: readonly string[]): number {
  let width = cells.length;
  while (width > 0 && isBlank(cells[width - 1])) width--;
  return width;
}

/** A note such as `# filmed in May`, and not a row whose id is `#3`. */
export const isComment = (cells: readonly string[]): boolean =>
  cells[0].startsWith("#") && (filledWidth(cells) === 1 || /^#[\s#]/.test(cells[0]));

/** The column that has the earliest of `keys`. */
export function firstOf(columns: readonly HeaderColumn[], keys: readonly string[]): HeaderColumn | undefined {
  return keys.map((key) => columns.find((column) => column.key === key)).find(Boolean);
}

/** The columns that a user names, by title or by number from 1, with commas between. Undefined if one is missing. */
export function namedColumns(columns: readonly HeaderColumn[], names: string): HeaderColumn[] | undefined {
  const find = (text: string): HeaderColumn | undefined => {
    const name = text.trim().toLowerCase();
    const titled =
      columns.find(({ title }) => title.toLowerCase() === name) ?? columns.find((each) => each.name === name);
    return titled ?? columns[Number(name) - 1];
  };
  const whole = find(names);
  const found = whole ? [whole] : names.split(",").map(find);
  return found.every((column) => column !== undefined) ? found : undefined;
}

export const listed = (names: readonly string[]): string => firstFew(names.map(shown), LISTED_COLUMNS);

/** An identity as text. Tools that keep whole numbers as floats write 3 as `3.0`. */
export function readId(cell: string): string {
  if (/^\w*\d$/.test(cell)) return cell;
  return isNoValue(cell) ? "" : cell.trim().replace(/^(\d+)[.,]0+$/, "$1");
}

export const isYes = (cell: string): boolean => /^\s*(true|t|yes|y|wahr|1([.,]0+)?)\s*$/i.test(cell);
export const isNo = (cell: string): boolean => /^\s*(false|f|no|n|falsch|0([.,]0+)?)\s*$/i.test(cell);
