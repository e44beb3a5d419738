/** Checks of an experiment's columns and varied keys. */
import { unnumbered, type DeclaredSetting } from "../../settings/settings.js";
import { whyUnused } from "../../settings/unused.js";
import { RUN_COLUMNS } from "../format.js";
import { checkColumnNames } from "./columns.js";
import type { WrittenFactor } from "./vary.js";

const keysIn = (options: WrittenFactor["options"]): string[] =>
  [...(options?.values() ?? [])].flatMap(({ set }) => Object.keys(set));

/** Returns the keys that are varied, in lower case. */
export function checkFactors(factors: readonly WrittenFactor[], set: Readonly<Record<string, string>>): Set<string> {
  checkColumnNames(
    RUN_COLUMNS,
    factors.map(({ name, element }) => [name, element]),
  );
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

/** Refuses a varied key that none of the scenario's variants uses. */
export function refuseUnused(factors: readonly WrittenFactor[], variants: (readonly DeclaredSetting[])[]): void {
  for (const { keys, options, element } of factors) {
    for (const key of new Set([...keys, ...keysIn(options)])) {
      const unused = whyUnused(key, ...variants);
      if (unused) element.fail(unused.cause, element.text("key") ? "key" : undefined, unused.hint);
    }
  }
}
