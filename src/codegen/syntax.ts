// Everything that a FOM's author wrote enters generated code through this file or through names.ts.
import { INDENT, WIDTH } from "./layout.js";

const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const NO_SEMANTICS = /^(N\/?A|-NULL-)?$/;

export function literal(value: string | number | bigint | boolean): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value).replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** A property's name in a type. */
export function typeKey(key: string): string {
  return PLAIN_KEY.test(key) ? key : literal(key);
}

/** A property's name in an object literal, where a plain `__proto__` would set the prototype. */
export function valueKey(key: string): string {
  return key === "__proto__" ? `[${literal(key)}]` : typeKey(key);
}

export function access(object: string, key: string): string {
  return PLAIN_KEY.test(key) ? `${object}.${key}` : `${object}[${literal(key)}]`;
}

/** Breaks a text into lines for a comment. Nothing in them ends the comment, or instructs the compiler. */
export function commentLines(text: string, width: number): string[] {
  const safe = text
    .replace(INVISIBLE, " ")
    .replaceAll("*/", "*\\/")
    .replace(/(?<![\w\\])@/g, "\\@");
  const lines: string[] = [];
  for (const word of safe.trim().split(/\s+/)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** The `docs` of a ts-morph structure that stands `depth` levels deep: one comment, or none if there is no text. */
export function docs(depth: number, ...paragraphs: (string | undefined)[]): string[] {
  const width = WIDTH - depth * INDENT.length;
  const text = paragraphs
    .filter((paragraph): paragraph is string => !NO_SEMANTICS.test(paragraph?.trim() ?? ""))
    .map((paragraph) => commentLines(paragraph, width - " * ".length).join("\n"))
    .join("\n\n");
  if (!text) return [];
  // A leading line break asks ts-morph for the form with several lines.
  return [text.includes("\n") || text.length + "/**  */".length <= width ? text : `\n${text}`];
}
