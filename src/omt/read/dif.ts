import type { Source } from "../../diagnostics/diagnostic.js";
import { parseXml, type XmlElement } from "../../formats/xml/parse.js";
import { INTERACTION_ROOT, OBJECT_ROOT, type Sharing } from "../model.js";
import { type DiagnosticCollector, fail } from "../report.js";
import { cell, cells, listedWords, rows } from "./cells.js";
import { checkChildren, columns, isAnnotation, readNamed, tableRows } from "./columns.js";
import { readDataTypes } from "./dif-types.js";
import {
  type CellText,
  type ClassDraft,
  type DeliveryDraft,
  type NamedDraft,
  fileStem,
  type Module,
  respell,
  type LocatedText,
} from "./module.js";
import { underRoot } from "./roots.js";
import { oneOf, standardSpelling, unlessNA, wholeNumber, WORDS } from "./spelling.js";

const MODEL = columns(
  "",
  `modelIdentification serviceUtilization objects interactions dimensions time tags synchronizations transportations
  switches updateRates dataTypes notes`,
);
const DIMENSION = columns(
  "upperBound",
  "dataType normalization value inputDataTypes inputDataDescription outputDataSemantics",
);
const UPDATE_RATE = columns("rate");

const OBJECTS = {
  root: OBJECT_ROOT,
  table: "objects",
  tag: "objectClass",
  memberTag: "attribute",
  columns: columns("sharing", "objectClass attribute dimensions directedInteraction"),
  memberColumns: columns(
    "dataType sharing transportation order",
    "dimensions updateType updateCondition valueRequired ownership",
  ),
};

const INTERACTIONS = {
  root: INTERACTION_ROOT,
  table: "interactions",
  tag: "interactionClass",
  memberTag: "parameter",
  columns: columns("sharing transportation order", "interactionClass parameter dimensions"),
  memberColumns: columns("dataType"),
};

/** Reads the XML data interchange format of IEEE 1516-2000, 1516-2010 and 1516-2025. */
export function readDif(source: Source, report: DiagnosticCollector): Module {
  const root = parseXml(source);
  if (root.name !== "objectModel") {
    fail(root, `this is not an object model: its root element is <${root.name}>, not <objectModel>`);
  }
  checkChildren(root, MODEL, report);
  const [identification = root] = rows(root, "modelIdentification");
  return {
    source,
    name: cell(identification, "name")?.text ?? fileStem(source),
    dependencies: rows(identification, "reference")
      .filter((reference) => cell(reference, "type")?.text.toLowerCase() === "dependency")
      .flatMap((reference) => unlessNA(cell(reference, "identification"))?.text ?? []),
    objectRoot: readRoot(root, OBJECTS, report),
    interactionRoot: readRoot(root, INTERACTIONS, report),
    dataTypes: rows(root, "dataTypes").flatMap((table) => readDataTypes(table, report)),
    dimensions: readNamed(rows(root, "dimensions", "dimension"), DIMENSION, report, (row, draft) => ({
      ...draft,
      upperBound: wholeNumber(cell(row, "upperBound"), `the upper bound of ${draft.name.text}`, report),
    })),
    updateRates: readNamed(rows(root, "updateRates", "updateRate"), UPDATE_RATE, report, (row, draft) => ({
      ...draft,
      rate: readRate(row, draft, report),
    })),
    transportations: rows(root, "transportations", "transportation").flatMap((row) => cell(row, "name")?.text ?? []),
    switches: new Map(rows(root, "switches").flatMap((table) => readSwitches(table, report))),
    otherTypeUses: ["time", "tags", "synchronizations", "dimensions"].flatMap((table) =>
      rows(root, table)
        .flatMap(({ children }) => children)
        .flatMap((row) => unlessNA(cell(row, "dataType")) ?? [])
        .map((type) => ({ table, type })),
    ),
  };
}

function readRoot(model: XmlElement, kind: typeof OBJECTS, report: DiagnosticCollector): ClassDraft | undefined {
  const readClasses = (found: XmlElement[]): ClassDraft[] =>
    readNamed(found, kind.columns, report, (row, draft) => ({
      ...readDelivery(row, draft, report),
      members: readNamed(rows(row, kind.memberTag), kind.memberColumns, report, (member, memberDraft) => ({
        ...readDelivery(member, memberDraft, report),
        dataType: unlessNA(cell(member, "dataType")),
      })),
      subclasses: readClasses(rows(row, kind.tag)),
      directedInteractions: rows(row, "directedInteraction").flatMap((directed) => cell(directed, "name") ?? []),
    }));
  return underRoot(readClasses(tableRows(model, kind.table, kind.tag, report)), kind.root, report);
}

function readDelivery(row: XmlElement, { name, semantics }: NamedDraft, report: DiagnosticCollector): DeliveryDraft {
  const nested = rows(row, "dimensions").flatMap((table) => cells(table, "dimension"));
  return {
    name,
    semantics,
    order: oneOf(cell(row, "order"), WORDS.order, `the order of ${name.text}`, report),
    transportation: standardSpelling(cell(row, "transportation"), WORDS.transportation),
    dimensions: [...listedWords(row, "dimensions"), ...nested].filter(unlessNA),
    sharing: oneOf(cell(row, "sharing"), WORDS.sharing, `the sharing of ${name.text}`, report)?.text as Sharing,
  };
}

function readRate(row: XmlElement, { name }: NamedDraft, report: DiagnosticCollector): CellText {
  const rate = cell(row, "rate");
  const hertz = Number(rate?.text);
  if (rate && Number.isFinite(hertz) && hertz >= 0) return respell(rate, String(hertz));
  report.error(rate ?? name, `the update rate ${name.text} needs a number of hertz, not "${rate?.text ?? ""}"`);
  return undefined;
}

function readSwitches(table: XmlElement, report: DiagnosticCollector): [string, LocatedText][] {
  const asAttributes = Object.keys(table.attributes).filter((name) => !isAnnotation(name));
  const written = [
    ...asAttributes.map((name) => ({ name, value: cell(table, name) })),
    ...table.children.map((row) => ({
      name: row.name,
      value: cell(row, "isEnabled") ?? cell(row, "resignAction") ?? (row.text ? cell(table, row.name) : undefined),
    })),
  ];
  return written.flatMap(({ name, value }): [string, LocatedText][] => {
    const known = name === "automaticResignAction" ? WORDS.resignAction : WORDS.switch;
    const state = oneOf(value, known, `the switch ${name}`, report);
    return state ? [[name, state]] : [];
  });
}
