/** Checks of an experiment's elements, columns and varied keys. */
import type { Element } from "../../settings/element.js";
import { unnumbered, type DeclaredSetting } from "../../settings/settings.js";
import { whyUnused } from "../../settings/unused.js";
import { RUN_COLUMNS } from "../folder-format.js";
import type { WrittenFactor } from "./vary.js";

/** Checks the names of one table's columns. */
export function checkColumnNames(taken: readonly string[], named: readonly { name: string; element: Element }[]): void {
  const seen = new Set(taken);
  for (const { name, element } of named) {
    if (!/^\p{L}[\p{L}\p{N}_.-]{0,199}$/u.test(name))
      element.fail(`"${name}" cannot name a column`, "name", "Use a letter, then letters, digits, . - and _.");
    if (seen.has(name.toLowerCase()))
      element.fail(`there is a column "${name}" already`, "name", "Give it another name.");
    seen.add(name.toLowerCase());
  }
}

const keysIn = (options: WrittenFactor["options"]): string[] =>
  [...(options?.values() ?? [])].flatMap(({ set }) => Object.keys(set));

/** Returns the keys that are varied, in lower case. */
export function checkFactors(factors: readonly WrittenFactor[], set: Readonly<Record<string, string>>): Set<string> {
  checkColumnNames(RUN_COLUMNS, factors);
  const plain = (key: string): string => unnumbered(key).toLowerCase();
  const [taken, varied] = [new Set(Object.keys(set).map(plain)), new Set<string>()];
  for (const { keys, options, element } of factors) {
    for (const key of new Set([...keys, ...keysIn(options)].map(plain))) {
      if (varied.has(key)) element.fail(`"${key}" is varied twice`, "key");
      if (taken.has(key) && keys.length > 0) element.fail(`"${key}" is both set and varied`, "key");
      varied.add(key);
    }
  }
  return varied;
}

/** An interaction can give agents another behaviour, which may use what their first one does not. */
export const sendsInteractions = (elements: readonly Element[]): boolean =>
  elements.some((each) => each.is("event") && each.text("send"));

/** Refuses a varied key that none of the scenario's variants uses. */
export function refuseUnused(factors: readonly WrittenFactor[], variants: (readonly DeclaredSetting[])[]): void {
  for (const { keys, options, element } of factors) {
    for (const key of new Set([...keys, ...keysIn(options)])) {
      const unused = whyUnused(key, ...variants);
      if (unused) element.fail(unused.cause, element.text("key") ? "key" : undefined, unused.hint);
    }
  }
}

export function refuseSecond(elements: readonly Element[], names: readonly string[]): void {
  for (const name of names)
    elements.filter((each) => each.is(name))[1]?.fail(`an experiment can have only one <${name}>`);
}
