import { type Diagnostic, formatDiagnostic, locate } from "./diagnostic.js";

/** A diagnostic as `--json` prints it. `file`, `line` and `column` are null where it has no place. */
export interface DiagnosticJson {
  severity: Diagnostic["severity"];
  file: string | null;
  line: number | null;
  column: number | null;
  message: string;
  hint?: string;
}

export function diagnosticJson({ severity, place, message, hint }: Diagnostic): DiagnosticJson {
  const position = place ? { file: place.source.file, ...locate(place) } : { file: null, line: null, column: null };
  return { severity, ...position, message, hint };
}

/** "1 error", "2 object classes". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

/** "a, b, …": the first `most` items, and a mark if there are more. */
export function firstFew(items: readonly unknown[], most: number): string {
  return [...items.slice(0, most), ...(items.length > most ? ["…"] : [])].join(", ");
}

/** Every diagnostic in full, then a line such as "2 errors, 1 warning." Empty if there are none. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  if (!diagnostics.length) return "";
  const totals = ["error", "warning"].flatMap((kind) => {
    const count = diagnostics.filter(({ severity }) => severity === kind).length;
    return count ? [counted(count, kind)] : [];
  });
  return `${[...diagnostics.map(formatOne), `${totals.join(", ")}.`].join("\n\n")}\n`;
}

/** A file with no text has no line to show. */
function formatOne(diagnostic: Diagnostic): string {
  const { place, severity, message } = diagnostic;
  return place?.source.text === "" ? `${place.source.file}: ${severity}: ${message}` : formatDiagnostic(diagnostic);
}
