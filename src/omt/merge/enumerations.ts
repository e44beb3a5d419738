import { fileAndLine } from "../../diagnostics/diagnostic.js";
import type { BasicType, EnumeratedType } from "../model.js";
import { type EnumeratorDraft, respell, type TypeDraft, type Word } from "../read/module.js";
import type { Report } from "../report.js";
import { byName, type Repeats } from "./repeats.js";

type Enumerator = EnumeratedType["enumerators"][number];

/** The enumerators of every declaration. The longest list leads, and what other modules add follows. */
export function mergeEnumerators(repeats: Repeats<TypeDraft>, basic: BasicType | undefined): Enumerator[] {
  const { report, subject } = repeats;
  const merged: Enumerator[] = [];
  const valuesByName = new Map<string, Word>();
  const namesByValue = new Map<string, Word>();
  const lists = repeats.drafts.map((draft) => draft.enumerators ?? []).sort((a, b) => b.length - a.length);

  for (const list of lists) {
    const earlierValues = lists.length > 1 ? new Map(namesByValue) : undefined;
    for (const [name, drafts] of byName(list)) {
      const values = [...new Set(drafts.flatMap((draft) => valuesOf(draft, subject, basic, report)))];
      const word = drafts[0].name;
      const stated = respell(word, [...values].sort().join(", "));
      const earlier = valuesByName.get(name);
      if (earlier) {
        if (earlier.text !== stated.text) repeats.conflict(`enumerator ${name}`, stated, earlier);
        continue;
      }
      for (const twin of drafts.slice(1)) {
        report.warn(
          twin.name.place,
          `${subject} already has an enumerator ${name}, at ${fileAndLine(word.place)}`,
          `Both values are read as ${name}, which is written as ${values[0]}.`,
        );
      }
      for (const value of values) {
        const holder = namesByValue.get(value);
        if (!holder) namesByValue.set(value, word);
        else if (earlierValues?.has(value)) repeats.conflict(`value ${value}`, word, holder);
        else report.warn(word.place, `${subject}.${name} has the same value as ${holder.text}, ${value}`);
      }
      valuesByName.set(name, stated);
      merged.push({ name, values });
    }
  }
  return merged;
}

/** In decimal, whatever the spelling. */
function valuesOf(
  { name, values }: EnumeratorDraft,
  type: string,
  basic: BasicType | undefined,
  report: Report,
): string[] {
  if (!values.length) report.error(name.place, `${type}.${name.text} has no value`);
  return values.map((word) => {
    const value = parseValue(word.text, basic);
    if (value === undefined)
      report.error(word.place, `the value of ${type}.${name.text} must be a whole number, not "${word.text}"`);
    else if (basic && typeof value === "bigint" && !fits(value, basic)) {
      report.error(word.place, `the value ${word.text} of ${type}.${name.text} does not fit in ${basic.name}`);
    }
    return String(value ?? word.text);
  });
}

function parseValue(text: string, basic: BasicType | undefined): bigint | number | undefined {
  if (basic?.number === "float") return Number.isFinite(Number(text)) ? Number(text) : undefined;
  if (/^([+-]?\d{1,40}|0x[\da-f]{1,32})$/i.test(text)) return BigInt(text);
  const character = /^'(.)'$/.exec(text)?.[1];
  return character ? BigInt(character.charCodeAt(0)) : undefined;
}

/** Real files put -1 in an octet and 0xffffffff in a signed integer, so either reading of the bits will do. */
function fits(value: bigint, { bits }: BasicType): boolean {
  return BigInt.asUintN(bits, value) === value || BigInt.asIntN(bits, value) === value;
}
