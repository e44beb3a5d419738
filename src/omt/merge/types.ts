import { STANDARD_TYPES } from "../mim/types.js";
import type { BasicType, DataType, RecordField } from "../model.js";
import { parseCardinality } from "../read/cardinality.js";
import { type FieldDraft, respell, type TypeDraft, type LocatedText } from "../read/module.js";
import { ENCODINGS, loosely } from "../read/spelling.js";
import type { DiagnosticCollector } from "../report.js";
import { mergeEnumerators } from "./enumerations.js";
import { byName, defined, Repeats } from "./repeats.js";
import { MAX_TYPE_DEPTH } from "./type-graph.js";
import { mergeAlternatives } from "./variants.js";

const MAX_BASIC_BITS = 65_536;

type Declarations = Repeats<TypeDraft>;
type Details<T = DataType> = T extends DataType ? Omit<T, "name"> : never;

/** What stands in for a type with a part whose type is `NA`. No codec knows this encoding. */
const UNDESCRIBED: Details = {
  kind: "array",
  element: "HLAbyte",
  cardinality: [{ min: 0 }],
  encoding: "not described",
};

/** Gives undefined for a type that is unknown, or too broken to define. */
export type FindType = (name: string) => DataType | undefined;

/** Builds each declared type when it is first asked for. Unknown names are for the caller to report. */
export function typeFinder(declared: ReadonlyMap<string, TypeDraft[]>, report: DiagnosticCollector): FindType {
  const built = new Map<string, DataType | undefined>(STANDARD_TYPES.map((type) => [type.name, type]));
  const underWay = new Set<string>();
  return function find(name) {
    const drafts = declared.get(name);
    if (!drafts || built.has(name)) return built.get(name);
    if (underWay.has(name) || underWay.size > MAX_TYPE_DEPTH) {
      const problem = underWay.has(name)
        ? "is defined in terms of itself"
        : `lies past the limit of ${MAX_TYPE_DEPTH} levels of types`;
      report.error(drafts[0].name, `${name} ${problem}`);
      return undefined;
    }
    underWay.add(name);
    built.set(name, buildType(drafts, find, report));
    underWay.delete(name);
    return built.get(name);
  };
}

const BUILDERS = { basic, simple, enumerated, array, record, variant };

/** Turns the declarations of one data type into its definition. */
export function buildType(drafts: TypeDraft[], find: FindType, report: DiagnosticCollector): DataType | undefined {
  const [{ name, kind }] = drafts;
  const all = new Repeats(name.text, drafts, report).warnOfDuplicates();
  all.agreed("kind", (draft) => respell(draft.name, draft.kind));
  const ofKind = drafts.filter((draft) => draft.kind === kind);
  const details = BUILDERS[kind](new Repeats(name.text, ofKind, report), find);
  return details && defined({ ...details, name: name.text, semantics: all.semantics, standard: undefined });
}

function basic(repeats: Declarations): Details | undefined {
  const { report, subject } = repeats;
  const size = repeats.required("size", (draft) => draft.size);
  const bits = Number(size?.text);
  const endian = repeats.agreed("byte order", (draft) => draft.endian)?.text as BasicType["endian"] | undefined;
  const meaning = repeats.agreed("interpretation", ({ name, number }) =>
    number && number !== "opaque" ? respell(name, number) : undefined,
  );
  if (!size || Number.isNaN(bits)) return undefined;
  if (bits < 1 || bits > MAX_BASIC_BITS) {
    report.error(size, `the size of ${subject} must be from 1 to ${MAX_BASIC_BITS} bits, not ${size.text}`);
    return undefined;
  }
  if (!endian && bits > 8) report.warn(repeats.name, `${subject} has no byte order, and is read as Big`);
  const isNumber = meaning && (meaning.text === "float" ? [32, 64] : [8, 16, 32, 64]).includes(bits);
  if (!isNumber) warnOfRawBytes(repeats, repeats.name, `${subject} is not a known kind of number`);
  const number = isNumber ? (meaning.text as BasicType["number"]) : "opaque";
  return { kind: "basic", bits, endian: endian ?? "Big", number };
}

/** A simple or reference type that names a constructed type is that type under a new name. */
function simple(repeats: Declarations, find: FindType): Details | undefined {
  const representation = repeats.agreed("representation", (draft) => draft.dataType);
  if (!representation) return undescribed(repeats, repeats.name, `${repeats.subject} has no representation`);
  const target = find(representation.text);
  const units = repeats.drafts.find((draft) => draft.units)?.units;
  if (target?.kind === "basic") return { kind: "simple", representation: target.name, units };
  return target?.kind === "simple" ? { ...target, units: units ?? target.units } : target;
}

function enumerated(repeats: Declarations, find: FindType): Details | undefined {
  const { report, subject } = repeats;
  const target = typeIn(repeats, find, "representation");
  const basic = target?.kind === "simple" ? find(target.representation) : target;
  if (basic && basic.kind !== "basic") {
    report.error(repeats.name, `the representation of ${subject} must be a basic type, and ${basic.name} is not`);
    return undefined;
  }
  const enumerators = mergeEnumerators(repeats, basic);
  return basic && { kind: "enumerated", representation: basic.name, enumerators };
}

function array(repeats: Declarations): Details | undefined {
  const { report, subject } = repeats;
  const element = repeats.agreed("element type", (draft) => draft.dataType);
  if (!element) return undescribed(repeats, repeats.name, `${subject} has no element type`);
  const written = repeats.required("cardinality", (draft) => draft.cardinality);
  const cardinality = written && parseCardinality(written.text);
  if (!cardinality) return undefined;
  const usual = cardinality.every(({ min, max }) => min === max) ? "HLAfixedArray" : "HLAvariableArray";
  let encoding = encodingOf(repeats, usual);
  if (encoding === "HLAfixedArray" && encoding !== usual) {
    report.warn(written, `${subject} is an HLAfixedArray whose length varies, and is read as an ${usual}`);
    encoding = usual;
  }
  return { kind: "array", element: element.text, cardinality, encoding };
}

function record(repeats: Declarations): Details {
  const { report, subject } = repeats;
  const full = repeats.drafts.filter((draft) => draft.fields?.length || draft.encoding);
  const drafts = full[0]?.fields ?? [];
  for (const other of full.slice(1)) compareFields(repeats, other, full[0]);
  for (const [name, [, duplicate]] of byName(drafts)) {
    if (duplicate) report.error(duplicate.name, `${subject} has two fields called ${name}`);
  }
  const fields: RecordField[] = [];
  for (const { name, semantics, dataType } of drafts) {
    if (!dataType) return undescribed(repeats, name, `the field ${name.text} of ${subject} has no type`);
    fields.push(defined({ name: name.text, semantics, dataType: dataType.text }));
  }
  return { kind: "record", fields, encoding: encodingOf(repeats, "HLAfixedRecord") };
}

function variant(repeats: Declarations, find: FindType): Details | undefined {
  const { report, subject } = repeats;
  const discriminant = repeats.required("discriminant", (draft) => draft.discriminant);
  const enumeration = typeIn(repeats, find, "discriminant type");
  const encoding = encodingOf(repeats, "HLAvariantRecord");
  if (!discriminant || !enumeration) return undefined;
  if (enumeration.kind !== "enumerated") {
    const message = `the discriminant of ${subject} must have an enumerated type, and ${enumeration.name} is not`;
    report.error(discriminant, message);
    return undefined;
  }
  return {
    kind: "variant",
    discriminant: { name: discriminant.text, dataType: enumeration.name },
    alternatives: mergeAlternatives(repeats, enumeration, encoding),
    encoding,
  };
}

function typeIn(repeats: Declarations, find: FindType, column: string): DataType | undefined {
  const word = repeats.required(column, (draft) => draft.dataType);
  return word && find(word.text);
}

/** Reports the first field in which two declarations of a record differ. */
function compareFields(repeats: Declarations, here: TypeDraft, there: TypeDraft): void {
  const describe = (field: FieldDraft | undefined, record: TypeDraft): LocatedText =>
    field ? respell(field.name, `${field.name.text}: ${field.dataType?.text ?? "NA"}`) : respell(record.name, "absent");
  const count = Math.max(here.fields?.length ?? 0, there.fields?.length ?? 0);
  for (let index = 0; index < count; index++) {
    const [mine, theirs] = [here, there].map((record) => describe(record.fields?.[index], record));
    if (mine.text !== theirs.text) return repeats.conflict(`field ${index + 1}`, mine, theirs);
  }
}

function encodingOf(repeats: Declarations, usual: string): string {
  const word = repeats.agreed("encoding", (draft) => draft.encoding);
  if (!word) return usual;
  const { report, subject, drafts } = repeats;
  const { kind } = drafts[0];
  const known = ENCODINGS[kind]!;
  if (known.has(loosely(word.text))) return word.text;
  if (Object.values(ENCODINGS).some((others) => others.has(loosely(word.text)))) {
    report.error(word, `the ${kind} ${subject} cannot have the encoding ${word.text}`, `Did you mean "${usual}"?`);
  } else warnOfRawBytes(repeats, word, `${subject} has an unknown encoding`, report.suggest(word.text, known.values()));
  return word.text;
}

function warnOfRawBytes({ report }: Declarations, word: LocatedText, cause: string, hint?: string): void {
  report.warn(word, `${cause}, so values are raw bytes until a codec is registered`, hint);
}

function undescribed(repeats: Declarations, word: LocatedText, cause: string): Details {
  warnOfRawBytes(repeats, word, cause);
  return UNDESCRIBED;
}
