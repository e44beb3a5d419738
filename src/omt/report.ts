import { type Diagnostic, DiagnosticError, type Place } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";

const MAX_DIAGNOSTICS = 1000;
const MAX_SUGGESTIONS = 100;
const MAX_MESSAGE_LENGTH = 1000;

/** A word, an element or a form of a file. */
type Located = { readonly place: Place };
export type Severity = Diagnostic["severity"];

/** Collects the diagnostics of one pass, within limits that keep a badly broken file quick to check. */
export class DiagnosticCollector {
  readonly #found: Diagnostic[] = [];
  readonly #counts = { error: 0, warning: 0 };
  #suggestions = 0;

  /** Once true, further errors are only counted, so a costly hint is wasted. */
  get isFull(): boolean {
    return this.#counts.error >= MAX_DIAGNOSTICS;
  }

  add(severity: Severity, place: Place | undefined, message: string, hint?: string): void {
    if (++this.#counts[severity] > MAX_DIAGNOSTICS) return;
    this.#found.push({ severity, message: oneLine(message), place, ...(hint && { hint: oneLine(hint) }) });
  }

  error({ place }: Located, message: string, hint?: string): void {
    this.add("error", place, message, hint);
  }

  warn({ place }: Located, message: string, hint?: string): void {
    this.add("warning", place, message, hint);
  }

  /** A "Did you mean" hint, if a candidate is close. `whereIs` can add the place of its definition. */
  suggest(
    name: string,
    candidates: Iterable<string>,
    whereIs?: (name: string) => string | undefined,
  ): string | undefined {
    const match = ++this.#suggestions <= MAX_SUGGESTIONS ? nearest(name, candidates) : undefined;
    if (match === undefined) return undefined;
    const where = whereIs?.(match);
    return `Did you mean "${match}"${where ? ` (${where})` : ""}?`;
  }

  /** In reading order, with the files in the order given. */
  diagnostics(files: readonly string[]): Diagnostic[] {
    const ranks = new Map(files.map((file, index) => [file, index]));
    const rank = ({ place }: Diagnostic): number => (place && ranks.get(place.source.file)) ?? -1;
    const sorted = this.#found.toSorted((a, b) => rank(a) - rank(b) || (a.place?.offset ?? 0) - (b.place?.offset ?? 0));
    for (const severity of ["warning", "error"] as const) {
      const unlisted = this.#counts[severity] - MAX_DIAGNOSTICS;
      if (unlisted > 0) sorted.push({ severity, message: `${unlisted} more ${severity}s are not listed` });
    }
    return sorted;
  }
}

/** Messages quote the file, which may hold line breaks, terminal codes or pages of text. */
function oneLine(text: string): string {
  return `${text.slice(0, MAX_MESSAGE_LENGTH).replace(/\p{Cc}+/gu, " ")}${text.length > MAX_MESSAGE_LENGTH ? "..." : ""}`;
}

/** For a fault that ends the reading of a file. */
export function fail({ place }: Located, message: string): never {
  throw new DiagnosticError([{ severity: "error", message, place }]);
}
