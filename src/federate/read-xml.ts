import { DiagnosticError, UserError } from "../diagnostics/diagnostic.js";
import { readPackedSource } from "../diagnostics/packed-source.js";
import { attributePlace, parseXml, type XmlElement } from "../diagnostics/xml.js";
import { splitKey } from "../settings/section.js";
import { currentContext } from "./run/context.js";
import { dataPath } from "./run/data-files.js";
import { shortPath } from "./run/failure.js";

/** An element of an XML file. */
export interface XmlNode {
  /** Without its namespace prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly XmlNode[];
  /** The text directly inside it, trimmed. */
  readonly text: string;
}

/** Refuses the file, with the line of an element or of one of its attributes. */
export type RefuseXml = (cause: string, node: XmlNode, attribute?: string) => never;

/**
 * Declares the setting `key`, and returns what `read` makes of the XML file that it names, which may be gzipped.
 * Call it in a field initializer of a federate, so that a mistake in the file stops the run before it starts.
 */
export function readXml<T>(key: string, read: (root: XmlNode, refuse: RefuseXml) => T): T {
  const { settings, plan } = currentContext();
  const [path, name] = splitKey(key);
  const text = settings.section(path, { [name]: { default: "", fixed: true, file: true } })[name];
  try {
    if (!text.trim()) throw new UserError("it must name a file");
    return read(parseXml(readPackedSource(shortPath(dataPath(plan, key, text)))), refuse);
  } catch (error) {
    if (error instanceof DiagnosticError) settings.rejectFile(error.diagnostics);
    else if (error instanceof UserError) settings.reject(key, error.message.replace(": error: ", ": "));
    throw error;
  }
}

const refuse: RefuseXml = (message, node, attribute) => {
  const element = node as XmlElement;
  const place = attribute ? attributePlace(element, attribute).value : element.place;
  throw new DiagnosticError([{ severity: "error", message, place }]);
};
