import { DiagnosticError, type Source } from "../../diagnostics/diagnostic.js";
import { parseXml, type XmlElement } from "../../formats/xml/parse.js";
import { INTERACTION_ROOT, OBJECT_ROOT, type Sharing } from "../model.js";
import type { DiagnosticCollector } from "../report.js";
import { cell, cells, AllowedColumns, isAnnotation, readNamed, rows } from "./cells.js";
import { readDataTypes } from "./dif-types.js";
import {
  type ClassDraft,
  type DeliveryDraft,
  type NamedDraft,
  fileStem,
  type Module,
  respell,
  type LocatedText,
} from "./module.js";
import { underRoot } from "./roots.js";
import {
  oneOf,
  ORDERS,
  RESIGN_ACTIONS,
  SHARINGS,
  standardSpelling,
  SWITCH_STATES,
  TRANSPORTATIONS,
  unlessNA,
  wholeNumber,
} from "./spelling.js";

const DELIVERY = ["sharing", "transportation", "order"];
const MODEL = new AllowedColumns(
  [],
  [
    "modelIdentification",
    "serviceUtilization",
    "objects",
    "interactions",
    "dimensions",
    "time",
    "tags",
    "synchronizations",
    "transportations",
    "switches",
    "updateRates",
    "dataTypes",
    "notes",
  ],
);
const DIMENSION = new AllowedColumns(
  ["upperBound"],
  ["dataType", "normalization", "value", "inputDataTypes", "inputDataDescription", "outputDataSemantics"],
);
const UPDATE_RATE = new AllowedColumns(["rate"]);

const OBJECTS = {
  table: "objects",
  tag: "objectClass",
  memberTag: "attribute",
  columns: new AllowedColumns(["sharing"], ["objectClass", "attribute", "dimensions", "directedInteraction"]),
  memberColumns: new AllowedColumns(
    ["dataType", ...DELIVERY],
    ["dimensions", "updateType", "updateCondition", "valueRequired", "ownership"],
  ),
};

const INTERACTIONS = {
  table: "interactions",
  tag: "interactionClass",
  memberTag: "parameter",
  columns: new AllowedColumns(DELIVERY, ["interactionClass", "parameter", "dimensions"]),
  memberColumns: new AllowedColumns(["dataType"]),
};

type ClassTable = typeof OBJECTS;

/** Reads the XML data interchange format of IEEE 1516-2000, 1516-2010 and 1516-2025. */
export function readDif(source: Source, report: DiagnosticCollector): Module {
  const root = parseXml(source);
  if (root.name !== "objectModel") {
    const message = `this is not an object model: its root element is <${root.name}>, not <objectModel>`;
    throw new DiagnosticError([{ severity: "error", message, place: root.place }]);
  }
  MODEL.check(root, report);
  const [identification = root] = rows(root, "modelIdentification");
  return {
    source,
    name: cell(identification, "name")?.text ?? fileStem(source),
    dependencies: rows(identification, "reference")
      .filter((reference) => cell(reference, "type")?.text.toLowerCase() === "dependency")
      .flatMap((reference) => unlessNA(cell(reference, "identification"))?.text ?? []),
    objectRoot: underRoot(readClassTable(root, OBJECTS, report), OBJECT_ROOT, report),
    interactionRoot: underRoot(readClassTable(root, INTERACTIONS, report), INTERACTION_ROOT, report),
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

function readClassTable(root: XmlElement, kind: ClassTable, report: DiagnosticCollector): ClassDraft[] {
  return rows(root, kind.table).flatMap((table) => {
    new AllowedColumns([], [kind.tag]).check(table, report);
    return readClasses(table, kind, report);
  });
}

function readClasses(parent: XmlElement, kind: ClassTable, report: DiagnosticCollector): ClassDraft[] {
  return readNamed(rows(parent, kind.tag), kind.columns, report, (row, draft) => ({
    ...readDelivery(row, draft, report),
    members: readNamed(rows(row, kind.memberTag), kind.memberColumns, report, (member, memberDraft) => ({
      ...readDelivery(member, memberDraft, report),
      dataType: unlessNA(cell(member, "dataType")),
    })),
    subclasses: readClasses(row, kind, report),
    directedInteractions: rows(row, "directedInteraction").flatMap((directed) => cell(directed, "name") ?? []),
  }));
}

function readDelivery(row: XmlElement, { name, semantics }: NamedDraft, report: DiagnosticCollector): DeliveryDraft {
  const listed = cells(row, "dimensions").flatMap((list) =>
    list.text.split(/[\s,]+/).map((text) => respell(list, text)),
  );
  const nested = rows(row, "dimensions").flatMap((table) => cells(table, "dimension"));
  return {
    name,
    semantics,
    order: oneOf(cell(row, "order"), ORDERS, `the order of ${name.text}`, report),
    transportation: standardSpelling(cell(row, "transportation"), TRANSPORTATIONS),
    dimensions: [...listed, ...nested].filter((word) => unlessNA(word)?.text),
    sharing: oneOf(cell(row, "sharing"), SHARINGS, `the sharing of ${name.text}`, report)?.text as Sharing | undefined,
  };
}

function readRate(row: XmlElement, { name }: NamedDraft, report: DiagnosticCollector): LocatedText | undefined {
  const rate = cell(row, "rate");
  const hertz = Number(rate?.text);
  if (rate && Number.isFinite(hertz) && hertz >= 0) return respell(rate, String(hertz));
  report.error((rate ?? name).place, `the update rate ${name.text} needs a number of hertz, not "${rate?.text ?? ""}"`);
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
    const state = oneOf(
      value,
      name === "automaticResignAction" ? RESIGN_ACTIONS : SWITCH_STATES,
      `the switch ${name}`,
      report,
    );
    return state ? [[name, state]] : [];
  });
}
