import { fileAndLine } from "../../diagnostics/diagnostic.js";
import type { BasicType, EnumeratedType } from "../model.js";
import { type EnumeratorDraft, respell, type TypeDraft, type LocatedText } from "../read/module.js";
import { byName, type Repeats } from "./repeats.js";

type Enumerator = EnumeratedType["enumerators"][number];

/** The enumerators of every declaration. The longest list comes first, then what other modules add. */
export function mergeEnumerators(repeats: Repeats<TypeDraft>, basic: BasicType | undefined): Enumerator[] {
  const { report, subject } = repeats;
  const merged: Enumerator[] = [];
  const valuesByName = new Map<string, LocatedText>();
  const namesByValue = new Map<string, LocatedText>();
  const lists = repeats.drafts.map((draft) => draft.enumerators ?? []).sort((a, b) => b.length - a.length);

  for (const list of lists) {
    const ownValues = new Set<string>();
    for (const [name, drafts] of byName(list)) {
      const values = [...new Set(drafts.flatMap((draft) => valuesOf(draft, repeats, basic)))];
      const word = drafts[0].name;
      const stated = respell(word, [...values].sort().join(", "));
      const earlier = valuesByName.get(name);
      if (earlier) {
        if (earlier.text !== stated.text) repeats.conflict(`enumerator ${name}`, stated, earlier);
        continue;
      }
      for (const duplicate of drafts.slice(1)) {
        const hint = `Both values are read as ${name}, which is written as ${values[0]}.`;
        report.warn(
          duplicate.name,
          `${subject} already has an enumerator ${name}, at ${fileAndLine(word.place)}`,
          hint,
        );
      }
      for (const value of values) {
        const holder = namesByValue.get(value);
        if (!holder) namesByValue.set(value, word);
        else if (!ownValues.has(value)) repeats.conflict(`value ${value}`, word, holder);
        else report.warn(word, `${subject}.${name} has the same value as ${holder.text}, ${value}`);
        ownValues.add(value);
      }
      valuesByName.set(name, stated);
      merged.push({ name, values });
    }
  }
  return merged;
}

/** In decimal, whatever the spelling. */
function valuesOf({ name, values }: EnumeratorDraft, repeats: Repeats<TypeDraft>, basic?: BasicType): string[] {
  const { subject: type, report } = repeats;
  if (!values.length) report.error(name, `${type}.${name.text} has no value`);
  return values.map((word) => {
    const subject = `the value of ${type}.${name.text}`;
    if (basic?.number === "float" && Number.isFinite(Number(word.text))) return String(Number(word.text));
    const value = parseInteger(word.text);
    if (value === undefined) report.error(word, `${subject} must be a whole number, not "${word.text}"`);
    if (value === undefined || !basic) return word.text;
    // Files put -1 in an octet and 0xffffffff in a signed integer. Either reading of the bits will do.
    const [signed, unsigned] = [BigInt.asIntN(basic.bits, value), BigInt.asUintN(basic.bits, value)];
    if (value !== signed && value !== unsigned) {
      report.error(word, `${subject}, ${word.text}, does not fit in ${basic.name}`);
      return word.text;
    }
    return String(basic.number === "signed" ? signed : unsigned);
  });
}

/** Decimal, hexadecimal, or a character in single quotes. */
function parseInteger(text: string): bigint | undefined {
  if (/^([+-]?\d{1,40}|0x[\da-f]{1,32})$/i.test(text)) return BigInt(text);
  return /^'.'$/.test(text) ? BigInt(text.charCodeAt(1)) : undefined;
}
