import type { XmlElement } from "../../formats/xml/parse.js";
import type { DataType } from "../model.js";
import type { DiagnosticCollector } from "../report.js";
import { normalCardinality } from "./cardinality.js";
import { cell, cells, listedWords, rows, semanticsOf } from "./cells.js";
import { checkChildren, type Columns, columns, readNamed, tableRows } from "./columns.js";
import type { AlternativeDraft, CellText, NamedDraft, EnumeratorDraft, TypeDraft } from "./module.js";
import { ENCODINGS, numberKind, oneOf, standardSpelling, unlessNA, wholeNumber, WORDS } from "./spelling.js";

interface Table {
  readonly tag: string;
  readonly kind: DataType["kind"];
  readonly columns: Columns;
  /** The columns that only this kind has. */
  readonly read?: (row: XmlElement, name: string, report: DiagnosticCollector) => Partial<TypeDraft>;
}

const ENUMERATOR = columns("", "value values");
const FIELD = columns("dataType");
const ALTERNATIVE = columns("dataType", "enumerator");

const TABLES: Record<string, Table> = {
  basicDataRepresentations: {
    tag: "basicData",
    kind: "basic",
    columns: columns("size endian", "interpretation encoding"),
    read: (row, name, report) => ({
      // A bad size keeps its place, so that it is not also reported as missing.
      size: wholeNumber(cell(row, "size"), `the size of ${name}`, report) ?? unlessNA(cell(row, "size")),
      endian: oneOf(cell(row, "endian"), WORDS.endian, `the byte order of ${name}`, report),
      number: numberKind(name, `${cell(row, "interpretation")?.text} ${cell(row, "encoding")?.text}`),
      encoding: undefined,
    }),
  },
  simpleDataTypes: {
    tag: "simpleData",
    kind: "simple",
    columns: columns("representation", "units resolution accuracy"),
    read: (row) => ({ units: unlessNA(cell(row, "units"))?.text }),
  },
  referenceDataTypes: {
    tag: "referenceDataType",
    kind: "simple",
    columns: columns("representation", "referenceClass referencedAttribute"),
  },
  enumeratedDataTypes: {
    tag: "enumeratedData",
    kind: "enumerated",
    columns: columns("representation", "enumerator"),
    read: (row, _, report) => ({ enumerators: readNamed(rows(row, "enumerator"), ENUMERATOR, report, readEnumerator) }),
  },
  arrayDataTypes: {
    tag: "arrayData",
    kind: "array",
    columns: columns("dataType cardinality encoding"),
    read: (row, name, report) => ({ cardinality: normalCardinality(cell(row, "cardinality"), name, report) }),
  },
  fixedRecordDataTypes: {
    tag: "fixedRecordData",
    kind: "record",
    columns: columns("encoding", "field"),
    read: (row, _, report) => ({
      fields: readNamed(rows(row, "field"), FIELD, report, (field, draft) => ({ ...draft, dataType: typeOf(field) })),
    }),
  },
  variantRecordDataTypes: {
    tag: "variantRecordData",
    kind: "variant",
    columns: columns("discriminant dataType encoding", "alternative"),
    read: (row, _, report) => ({
      discriminant: cell(row, "discriminant"),
      alternatives: rows(row, "alternative").map((alternative) => readAlternative(alternative, report)),
    }),
  },
};

/** Reads the tables inside `<dataTypes>`. */
export function readDataTypes(dataTypes: XmlElement, report: DiagnosticCollector): TypeDraft[] {
  checkChildren(dataTypes, columns("", Object.keys(TABLES).join(" ")), report);
  return Object.entries(TABLES).flatMap(([name, { tag, kind, columns, read }]) =>
    readNamed(tableRows(dataTypes, name, tag, report), columns, report, (row, draft) => ({
      ...draft,
      kind,
      dataType: typeOf(row),
      encoding: standardSpelling(cell(row, "encoding"), ENCODINGS[kind]),
      ...read?.(row, draft.name.text, report),
    })),
  );
}

function typeOf(row: XmlElement): CellText {
  return unlessNA(cell(row, "dataType") ?? cell(row, "representation"));
}

function readEnumerator(row: XmlElement, { name }: NamedDraft): EnumeratorDraft {
  return { name, values: [...listedWords(row, "value"), ...listedWords(row, "values")] };
}

/** An alternative that holds nothing often has no name either. */
function readAlternative(row: XmlElement, report: DiagnosticCollector): AlternativeDraft {
  checkChildren(row, ALTERNATIVE, report);
  const dataType = typeOf(row);
  const name = cell(row, "name");
  if (dataType && !name) report.error(row, "this <alternative> has no name");
  return {
    name: name ?? { text: "NA", place: row.place },
    semantics: semanticsOf(row),
    dataType,
    enumerators: cells(row, "enumerator"),
  };
}
