import { escapeXml } from "../formats/xml/write.js";
import type { Figure } from "./plot/figure.js";

/** A table for people to read. The first `labels` columns are text, and the others numbers. */
export interface ReportTable {
  readonly title: string;
  /** What its file is named after, if not the title. */
  readonly fileTitle?: string;
  readonly note?: string;
  readonly head: readonly string[];
  readonly labels: number;
  readonly rows: readonly (readonly string[])[];
  /** Shown only on request in the page, and not at a terminal. */
  readonly folded?: boolean;
  /** The user has asked for it, so a terminal shows it too. */
  readonly isAsked?: boolean;
  /** Its rows quote messages, which are never reworded. */
  readonly isVerbatim?: boolean;
}

export interface ReportSection {
  readonly title: string;
  readonly lines: readonly string[];
  readonly figures: readonly Figure[];
  readonly tables: readonly ReportTable[];
}

/** What the page, the text and the LaTeX files all show. Every string is plain text, which each format escapes. */
export interface AnalysisReport {
  readonly title: string;
  readonly facts: readonly (readonly [value: string, label: string])[];
  readonly notes: readonly string[];
  readonly sections: readonly ReportSection[];
  readonly methods: readonly string[];
}

export interface NameAndUnit {
  readonly name: string;
  readonly unit?: string;
}

export const MISSING = "–";

/** A longer table is left to its CSV file. */
const MAX_ROWS = 200;

/** A table, or none if it has no rows. `file` has all the rows of one that may be too long to show. */
export function tableOf(
  title: string,
  head: ReportTable["head"],
  rows: ReportTable["rows"],
  { file, ...more }: Partial<ReportTable> & { readonly file?: string } = {},
): ReportTable[] {
  const table = { title, head, rows, labels: 1, ...more };
  if (!file || rows.length <= MAX_ROWS) return rows.length > 0 ? [table] : [];
  const note = `${table.note ?? ""} These are the first ${MAX_ROWS} of ${whole(rows.length)} rows. All are in ${file}.`;
  return [{ ...table, rows: rows.slice(0, MAX_ROWS), note: note.trim() }];
}

/** Those that apply, of sentences that are each written after their condition and `&&`. */
export const sentences = (...all: (string | false | undefined)[]): string[] =>
  all.filter((each) => typeof each === "string");

export const labelOf = ({ name, unit }: NameAndUnit): string => (unit ? `${name} (${unit})` : name);

const OVER_TIME: Readonly<Record<string, string>> = { timeMean: "mean", timeMin: "lowest", timeMax: "highest" };

/** A name from code as words: `fish.turningRate` is "fish turning rate", and `count.Fish` is "fish count". */
export function readableName(name: string): string {
  const [, first, when] = /^(.+)\.(timeMean|timeMin|timeMax)$/.exec(name) ?? [];
  if (when) return `${readableName(first)}, ${OVER_TIME[when]} over time`;
  if (!/^\p{L}[\p{L}\d._]*$/u.test(name)) return name;
  return name
    .replace(/^count\.(.+)/, "$1.count")
    .replace(/(?<=\p{Ll}\p{Lu}?\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => `.${capital.toLowerCase()}`)
    .replace(/(?<=^|\.)\p{Lu}(?=\p{Ll}{2})/gu, (capital) =>
      /[._]|\p{Ll}\p{Lu}/u.test(name) ? capital.toLowerCase() : capital,
    )
    .replace(/[._]+/g, " ");
}

export const readableLabel = ({ name, unit }: NameAndUnit): string => labelOf({ name: readableName(name), unit });

/** Line breaks and other control characters would end a string in a script, or act as terminal commands. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/gu, " ");

/** Text for a page or a picture. */
export const markupText = (text: string): string => escapeXml(oneLine(text));

export function rounded(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return MISSING;
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return value.toExponential(digits - 2);
  return size >= 10 ** digits ? String(Math.round(value)) : String(Number(value.toPrecision(digits)));
}

export const whole = (count: number): string => count.toLocaleString("en-US");

export const fixed = (value: number, decimals = 2): string =>
  Number.isFinite(value) ? (Number(value.toFixed(decimals)) + 0).toFixed(decimals) : MISSING;

export const pValue = (p: number): string => (p < 1e-4 ? "<0.0001" : fixed(p, 4));

export const percent = (share: number): string => `${rounded(100 * share, 3)}%`;

export const interval = ({ low, high }: { low: number; high: number }): string =>
  Number.isFinite(low) ? `${rounded(low)} to ${rounded(high)}` : MISSING;

/** Makes file names or identifiers that differ even where letter case does not count. */
export function uniqueNamer(joint: string, taken: readonly string[] = []): (text: string) => string {
  const used = new Set(taken);
  return (text) => {
    const words = text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z0-9]+/gi) ?? ["x"];
    const stem = words.join(joint).slice(0, 80);
    let name = stem;
    for (let count = 2; used.has(name.toLowerCase()); count++) name = `${stem}${joint}${count}`;
    used.add(name.toLowerCase());
    return name;
  };
}

/** At most `most` items, evenly spread, with the first and the last among them. */
export function thinned<T>(items: readonly T[], most: number): T[] {
  if (items.length <= most) return [...items];
  return Array.from({ length: most }, (_, index) => items[Math.round((index * (items.length - 1)) / (most - 1))]);
}
