import type { BasicType, DataType } from "../model.js";
import type { DiagnosticCollector } from "../report.js";
import { type CellText, respell } from "./module.js";

/** Standard spellings, by every loose form that means them. */
export type Spellings = ReadonlyMap<string, string>;

/** Lower case, without spaces or punctuation. */
export const loosely = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function vocabulary(aliases: Record<string, string[]>): Spellings {
  return new Map(
    Object.entries(aliases).flatMap(([word, others]) => [word, ...others].map((form) => [loosely(form), word])),
  );
}

/** The words that each column may hold. */
export const WORDS = {
  order: vocabulary({ Receive: ["RO"], TimeStamp: ["TSO"] }),
  sharing: vocabulary({ Publish: ["P"], Subscribe: ["S"], PublishSubscribe: ["PS"], Neither: ["N"] }),
  endian: vocabulary({ Big: ["BigEndian"], Little: ["LittleEndian"] }),
  transportation: vocabulary({ HLAreliable: ["reliable"], HLAbestEffort: ["best_effort"] }),
  switch: vocabulary({ true: ["Enabled", "1"], false: ["Disabled", "0"] }),
  resignAction: vocabulary({
    UnconditionallyDivestAttributes: [],
    DeleteObjects: [],
    CancelPendingOwnershipAcquisitions: [],
    DeleteObjectsThenDivest: [],
    CancelThenDeleteThenDivest: [],
    NoAction: [],
  }),
};

/** The encodings of each kind of type. Most aliases come from drafts of RPR 2.0. */
export const ENCODINGS: Partial<Record<DataType["kind"], Spellings>> = {
  array: vocabulary({
    HLAfixedArray: ["FixedArray"],
    HLAvariableArray: ["VariableArray"],
    RPRnullTerminatedArray: ["NullTerminatedArray"],
    RPRlengthlessArray: ["LengthlessArray", "LengthlessVarArray", "UnpaddedLengthlessVarArray"],
    RPRpaddingTo32Array: ["PaddingTo32Array"],
    RPRpaddingTo64Array: ["PaddingTo64Array"],
  }),
  record: vocabulary({ HLAfixedRecord: ["FixedRecord"] }),
  variant: vocabulary({
    HLAvariantRecord: ["VariantRecord"],
    HLAextendableVariantRecord: ["ExtendableVariantRecord"],
    RPRextendedVariantRecord: ["ExtendedVariantRecord", "ExtHLAvariantRecord"],
  }),
};

/** Drops the `NA` with which the tables fill an empty cell. */
export function unlessNA(word: CellText): CellText {
  return word && /^n\/?a$/i.test(word.text) ? undefined : word;
}

/** The standard spelling of a word that the vocabulary knows. Any other word stays as it is. */
export function standardSpelling(word: CellText, known: Spellings | undefined): CellText {
  return unlessNA(word && respell(word, known?.get(loosely(word.text)) ?? word.text));
}

/** The standard spelling of a word that must be in the vocabulary. `what` is such as "the order of Fish". */
export function oneOf(word: CellText, known: Spellings, what: string, report: DiagnosticCollector): CellText {
  if (!word || !unlessNA(word)) return undefined;
  const text = known.get(loosely(word.text));
  if (text) return respell(word, text);
  const choices = [...new Set(known.values())];
  const hint = report.suggest(word.text, choices) ?? `Write one of: ${choices.join(", ")}.`;
  report.error(word, `${what} cannot be "${word.text}"`, hint);
  return undefined;
}

/** A count in decimal digits, without leading zeros. */
export function wholeNumber(word: CellText, what: string, report: DiagnosticCollector): CellText {
  if (!word || !unlessNA(word)) return undefined;
  if (/^\+?\d{1,20}$/.test(word.text)) return respell(word, String(BigInt(word.text)));
  report.error(word, `${what} must be a whole number, not "${word.text}"`);
  return undefined;
}

/** What the bits of a basic representation mean. A FOM says so only in its name and in prose. */
export function numberKind(name: string, prose: string): BasicType["number"] {
  for (const text of [name, prose]) {
    if (/unsigned|(?<![a-z])uint|range\s*\[\s*0\s*[,.]/i.test(text)) return "unsigned";
    if (/float|double|precision/i.test(text)) return "float";
    if (/signed|two'?s.complement|range\s*\[\s*-/i.test(text)) return "signed";
  }
  return /integer|int\d/i.test(`${name} ${prose}`) ? "signed" : "opaque";
}
