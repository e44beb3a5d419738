import type { Element } from "../../settings/element.js";

/** Checks the names of one table's columns. */
export function checkColumnNames(taken: readonly string[], named: readonly (readonly [string, Element])[]): void {
  const seen = new Set(taken);
  for (const [name, element] of named) {
    if (!/^\p{L}[\p{L}\p{N}_.-]{0,199}$/u.test(name))
      element.fail(`"${name}" cannot name a column`, "name", "Use a letter, then letters, digits, . - and _.");
    if (seen.has(name.toLowerCase()))
      element.fail(`there is a column "${name}" already`, "name", "Give it another name.");
    seen.add(name.toLowerCase());
  }
}
