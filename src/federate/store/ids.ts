import { createHash } from "node:crypto";

const MAX_LINEAGE_LENGTH = 48;

/** An object's id is its HLA instance name, less the class that fusim puts in front to keep names unique. */
export function instanceName(className: string, id: string): string {
  return `${className}#${id}`;
}

export function idOf(name: string): string {
  return name.slice(name.indexOf("#") + 1);
}

/** `7_1` for the first child of 7. A line of descent that has grown too long starts afresh from its hash. */
export function childId(parent: string, number: number): string {
  const lineage = `${parent}_${number}`;
  if (lineage.length <= MAX_LINEAGE_LENGTH) return lineage;
  return `g${createHash("sha256").update(lineage).digest("hex").slice(0, 20)}`;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function digitsEnd(text: string, at: number): number {
  while (isDigit(text.charCodeAt(at))) at++;
  return at;
}

/** The order in which models and logs see ids: by character, but with `2` before `10`. It ignores the locale. */
export function compareIds(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const left = a.charCodeAt(at);
    const right = b.charCodeAt(at);
    if (isDigit(left) && isDigit(right) && !isDigit(a.charCodeAt(at - 1))) {
      const longer = digitsEnd(a, at) - digitsEnd(b, at);
      if (longer !== 0) return longer;
    }
    if (left !== right) return left - right;
  }
  return a.length - b.length;
}
