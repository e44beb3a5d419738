import { attributePlace, type XmlElement } from "../../formats/xml/parse.js";
import type { DiagnosticCollector } from "../report.js";
import { cell, rows, semanticsOf } from "./cells.js";
import type { NamedDraft } from "./module.js";

/** Whether an XML attribute refers to notes, or belongs to another namespace. */
export function isAnnotation(attribute: string): boolean {
  return /notes$|^noteReferences$|^idtag$|:/i.test(attribute);
}

/** The columns that a kind of row may have. */
export interface Columns {
  /** Those that hold one value. The others may repeat. */
  readonly single: ReadonlySet<string>;
  readonly all: ReadonlySet<string>;
}

/** Each list has spaces between its names. */
export function columns(single: string, repeating = ""): Columns {
  const named = (list: string): Set<string> => new Set(list.match(/\w+/g));
  return { single: named(`name ${single}`), all: named(`name ${single} ${repeating} semantics`) };
}

/** A misspelt or doubled column would otherwise lose its value silently. */
export function checkChildren(row: XmlElement, { single, all }: Columns, report: DiagnosticCollector): void {
  const values = new Map<string, string>();
  for (const child of row.children) {
    const { name, text } = child;
    if (!all.has(name)) {
      report.warn(child, `<${name}> means nothing in <${row.name}>, and is ignored`, report.suggest(name, all));
    } else if (text && single.has(name)) {
      if ((values.get(name) ?? text) !== text) report.error(child, `this <${row.name}> has a second <${name}>`);
      values.set(name, text);
    }
  }
}

/** The same for IEEE 1516-2000, where any column can have a second attribute that refers to notes. */
function checkAttributes(row: XmlElement, { all }: Columns, report: DiagnosticCollector): void {
  for (const name in row.attributes) {
    if (all.has(name) || isAnnotation(name)) continue;
    const place = attributePlace(row, name).name;
    report.warn({ place }, `"${name}" means nothing in <${row.name}>, and is ignored`, report.suggest(name, all));
  }
}

/** The rows of the tables called `name`, which may hold nothing but these. */
export function tableRows(parent: XmlElement, name: string, tag: string, report: DiagnosticCollector): XmlElement[] {
  for (const table of rows(parent, name)) checkChildren(table, columns("", tag), report);
  return rows(parent, name, tag);
}

/** Reads the rows that have a name, and reports those that lack one. */
export function readNamed<T>(
  found: XmlElement[],
  allowed: Columns,
  report: DiagnosticCollector,
  read: (row: XmlElement, draft: NamedDraft) => T,
): T[] {
  const results: T[] = [];
  for (const row of found) {
    checkChildren(row, allowed, report);
    checkAttributes(row, allowed, report);
    const name = cell(row, "name");
    if (name) results.push(read(row, { name, semantics: semanticsOf(row) }));
    else if (isBlank(row)) report.warn(row, `this <${row.name}> is empty, and is ignored`);
    else report.error(row, `this <${row.name}> has no name`);
  }
  return results;
}

function isBlank(row: XmlElement): boolean {
  return !row.text && !Object.values(row.attributes).some(Boolean) && row.children.every(isBlank);
}
