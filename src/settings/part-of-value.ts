import type { Place } from "../diagnostics/diagnostic.js";

/** Where a stretch of an attribute's value is written. The value has lost its outer spaces, and `&lt;` is one character. */
export function partOfValue({ source, offset, length }: Place, { from, to }: { from: number; to: number }): Place {
  const written = source.text.slice(offset, offset + length).trimStart();
  const starts = [...written.matchAll(/&#?\w+;|\r\n|[^]/g)].map(({ index }) => index);
  const at = (index: number): number => starts[index] ?? written.length;
  return { source, offset: offset + length - written.length + at(from), length: at(to) - at(from) };
}
