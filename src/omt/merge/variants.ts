import type { Alternative, EnumeratedType } from "../model.js";
import { type AlternativeDraft, respell, type TypeDraft, type LocatedText } from "../read/module.js";
import { defined, type Repeats } from "./repeats.js";

const OTHER = "HLAother";

/** Many variants can share one long enumeration. */
const positionsIn = new WeakMap<EnumeratedType, Map<string, number>>();

/** The alternatives of every declaration, each with the enumerators that select it spelled out. */
export function mergeAlternatives(
  repeats: Repeats<TypeDraft>,
  enumeration: EnumeratedType,
  encoding: string,
): Alternative[] {
  const positions = positionsOf(enumeration);
  const merged = new Map<string, Alternative & { enumerators: string[] }>();
  const claims = new Map<string, LocatedText>();
  const lists = repeats.drafts.map((draft) => draft.alternatives ?? []).sort((a, b) => b.length - a.length);

  for (const list of lists) {
    for (const draft of list) {
      const identity = respell(draft.name, `${draft.name.text}: ${draft.dataType?.text ?? "NA"}`);
      let alternative = merged.get(identity.text);
      if (!alternative) {
        // A new alternative can change the padding of all the others, unless the encoding is made for it.
        if (list !== lists[0] && encoding === "HLAvariantRecord") {
          const [here, there] = [respell(draft.name, "present"), respell(lists[0][0].name, "absent")];
          const advice = "Only an HLAextendableVariantRecord can gain alternatives.";
          repeats.conflict(`alternative ${draft.name.text}`, here, there, advice);
        }
        const { name, semantics, dataType } = draft;
        alternative = defined({ name: name.text, semantics, dataType: dataType?.text, enumerators: [] });
        merged.set(identity.text, alternative);
      }
      for (const enumerator of selected(draft, repeats, enumeration)) {
        const claim = claims.get(enumerator);
        if (!claim) {
          claims.set(enumerator, identity);
          if (enumerator !== OTHER) alternative.enumerators.push(enumerator);
        } else if (claim.text !== identity.text) {
          const advice = "An enumerator can select only one alternative.";
          repeats.conflict(`alternative for ${enumerator}`, identity, claim, advice);
          break;
        }
      }
    }
  }
  const fallback = merged.get(claims.get(OTHER)?.text ?? "");
  if (fallback) for (const name of positions.keys()) if (!claims.has(name)) fallback.enumerators.push(name);
  return [...merged.values()];
}

/** Reads lists such as `[Apprentice .. Senior], Master`. */
function selected(
  { name, enumerators }: AlternativeDraft,
  { subject: variant, report }: Repeats<TypeDraft>,
  enumeration: EnumeratedType,
): string[] {
  const positions = positionsOf(enumeration);
  function selectPart(part: string, list: LocatedText): string[] {
    if (positions.has(part)) return [part];
    if (part.toLowerCase() === OTHER.toLowerCase()) return [OTHER];
    const ends = part
      .replace(/^[[(]|[\])]$/g, "")
      .split("..", 2)
      .map((end) => end.trim());
    const indexes = ends.map((end) => positions.get(end) ?? -1);
    const unknown = ends[indexes.indexOf(-1)];
    const [first, last = first] = indexes;
    if (unknown !== undefined) {
      const message = `${variant} names the enumerator "${unknown}", which ${enumeration.name} does not have`;
      report.error(list, message, report.suggest(unknown, positions.keys()));
      return [];
    }
    if (first > last) report.error(list, `the range ${part} of ${variant} runs backwards`);
    return enumeration.enumerators.slice(first, last + 1).map(({ name }) => name);
  }

  if (!enumerators.length) report.error(name, `the alternative ${variant}.${name.text} has no enumerator`);
  return enumerators.flatMap((list) => {
    const parts = positions.has(list.text) ? [list.text] : list.text.split(",").map((part) => part.trim());
    return parts.filter(Boolean).flatMap((part) => selectPart(part, list));
  });
}

function positionsOf(enumeration: EnumeratedType): Map<string, number> {
  if (!positionsIn.has(enumeration))
    positionsIn.set(enumeration, new Map(enumeration.enumerators.map(({ name }, position) => [name, position])));
  return positionsIn.get(enumeration)!;
}
