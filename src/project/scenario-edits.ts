/** The edits by which `fusim new` and tests add to a scenario. */
import { readFileSync } from "node:fs";
import { UserError, type Source } from "../diagnostics/diagnostic.js";
import { attributePlace, parseXml, type XmlElement } from "../formats/xml/parse.js";
import { extentOf, spliced, withChild } from "../settings/edits.js";
import { sameName } from "../settings/section.js";
import { replaceFile } from "../formats/stored-files.js";
import { decodeText, encodeLike } from "../formats/text.js";

const named = (parent: XmlElement, name: string): XmlElement[] =>
  parent.children.filter((child) => sameName(child.name, name));

/** Adds a line to the scenario: after the last element named `beside`, and otherwise at the end. */
export function addElement(source: Source, line: string, beside?: string): Source {
  const root = parseXml(source);
  return withChild(source, root.place, line, beside ? named(root, beside).at(-1)?.place : undefined);
}

/** Adds a class to each logger that lists its classes. One with no list logs them all. */
export function addLoggedClass(source: Source, className: string): Source {
  const loggers = named(parseXml(source), "federate").filter(
    ({ attributes: { name, type, classes } }) => (type ?? name) === "logger" && classes?.trim(),
  );
  return loggers.reduceRight((edited, logger) => {
    const { offset, length } = attributePlace(logger, "classes").value;
    return spliced(edited, offset + length, 0, ` ${className}`);
  }, source);
}

/** Replaces the first `<behaviour>` by one that names `file`, and keeps the old one in a comment. */
export function useBehaviour(source: Source, file: string): Source | undefined {
  const find = (parent: XmlElement): XmlElement | undefined =>
    named(parent, "behaviour")[0] ?? parent.children.map(find).find(Boolean);
  const element = find(parseXml(source));
  if (!element) return undefined;
  const { start, end } = extentOf(element.place);
  const old = source.text.slice(start, end);
  const comment = `<!-- Was: ${old.replace(/-(?=-)/g, "- ")} -->`;
  return spliced(source, start, old.length, `<behaviour file="${file}"/> ${comment}`);
}

/** Writes an edited scenario over its file, in one step and in the encoding that the file had. */
export function saveScenario({ file, text }: Source, original: Source): void {
  const before = readFileSync(file);
  const bytes = encodeLike(before, text);
  if (!bytes) throw new UserError(`${file} is in an encoding that fusim cannot write. Save it as UTF-8.`);
  if (decodeText(before) !== original.text) throw new UserError(`${file} has changed meanwhile. Try again.`);
  replaceFile(file, bytes);
}
