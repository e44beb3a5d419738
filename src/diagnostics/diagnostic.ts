import { unlessThrown } from "../system/unless-thrown.js";

/** A text and the name that messages call it by. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

/** A stretch of a source, as offsets into its text. */
export interface Place {
  readonly source: Source;
  readonly offset: number;
  readonly length: number;
}

/** One thing that is wrong with a user's input. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly place?: Place;
  /** What to do about it. May have several lines. */
  readonly hint?: string;
}

/** A mistake of the user's. Commands print its message, and no stack trace. */
export class UserError extends Error {
  override name = "UserError";

  constructor(
    message: string,
    /** 1 for a failed run or a bad file, 2 for bad usage. */
    readonly exitCode: 1 | 2 = 1,
  ) {
    super(message);
  }
}

/** Bad input, with every diagnostic that was found. */
export class DiagnosticError extends UserError {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n\n"));
  }
}

/** The result of `work`, or nothing if it throws a `UserError`. */
export const unlessUserError = <T>(work: () => T): T | undefined => unlessThrown(work, UserError);

/** Throws what `reword` makes of the message of a `UserError` from `work`. */
export function withRewordedError<T>(work: () => T, reword: (message: string) => Error): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof UserError ? reword(error.message) : error;
  }
}

/** Puts `prefix` before the message of a `UserError` from `work`. */
export const withErrorPrefix = <T>(prefix: string, work: () => T, exitCode: 1 | 2 = 1): T =>
  withRewordedError(work, (message) => new UserError(prefix + message, exitCode));

const SHOWN_COLUMNS = 120;
const lineStarts = new WeakMap<Source, number[]>();

/** The line and column of a place, both counted from 1. */
export function locate({ source, offset }: Place): { line: number; column: number } {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0];
    for (const end of source.text.matchAll(/\r\n?|\n/g)) starts.push(end.index + end[0].length);
    lineStarts.set(source, starts);
  }
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - starts[low] + 1 };
}

/** "file:line", for naming a second place inside a message. */
export function fileAndLine(place: Place): string {
  return `${place.source.file}:${locate(place).line}`;
}

/** Prints a diagnostic as a compiler does: the place and cause, the source line, then the fix. */
export function formatDiagnostic({ severity, message, place, hint }: Diagnostic): string {
  const advice = hint ? hint.split("\n").map((line) => `  ${line}`) : [];
  if (!place) return [`${severity}: ${message}`, ...advice].join("\n");

  const { line, column } = locate(place);
  const indent = Math.min(column - 1, SHOWN_COLUMNS - 40);
  const from = place.offset - indent;
  const shown = place.source.text
    .slice(from, from + SHOWN_COLUMNS)
    .split(/[\r\n]/, 1)[0]
    .replace(/\p{Cc}/gu, " ");
  const carets = "^".repeat(Math.max(1, Math.min(place.length, shown.length - indent)));
  return [
    `${place.source.file}:${line}:${column}: ${severity}: ${message}`,
    `  ${line} | ${shown}`,
    `  ${" ".repeat(String(line).length)} | ${" ".repeat(indent)}${carets}`,
    ...advice,
  ].join("\n");
}
