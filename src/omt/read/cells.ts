import type { Place } from "../../diagnostics/diagnostic.js";
import { attributePlace, textPlace, type XmlElement } from "../../formats/xml/parse.js";
import { type LocatedText, respell } from "./module.js";
import { unlessNA } from "./spelling.js";

/*
 * The XML dialects hold the same tables. IEEE 1516-2000 writes a cell as an XML attribute, and later editions
 * as a child element. These functions read both, so nothing else needs to know the dialect.
 */

class Cell implements LocatedText {
  readonly #element: XmlElement;
  readonly #attribute: string | undefined;

  constructor(
    readonly text: string,
    element: XmlElement,
    attribute?: string,
  ) {
    this.#element = element;
    this.#attribute = attribute;
  }

  get place(): Place {
    return this.#attribute ? attributePlace(this.#element, this.#attribute).value : textPlace(this.#element);
  }
}

/** The elements at a path of names below `parent`. */
export function rows(parent: XmlElement, ...path: string[]): XmlElement[] {
  const [name, ...rest] = path;
  const found = parent.children.filter((child) => child.name === name);
  return rest.length ? found.flatMap((child) => rows(child, ...rest)) : found;
}

/** One value of a row. An empty one counts as absent. */
export function cell(row: XmlElement, name: string): LocatedText | undefined {
  for (const child of row.children) if (child.name === name && child.text) return new Cell(child.text, child);
  return row.attributes[name] ? new Cell(row.attributes[name], row, name) : undefined;
}

/** Every value of a column that may repeat. */
export function cells(row: XmlElement, name: string): LocatedText[] {
  const words: LocatedText[] = row.attributes[name] ? [new Cell(row.attributes[name], row, name)] : [];
  for (const child of row.children) if (child.name === name && child.text) words.push(new Cell(child.text, child));
  return words;
}

/** The words of a column that lists them with spaces or commas between. */
export function listedWords(row: XmlElement, name: string): LocatedText[] {
  const words: LocatedText[] = [];
  for (const list of cells(row, name)) {
    for (const text of list.text.split(/[\s,]+/)) if (text) words.push(respell(list, text));
  }
  return words;
}

export function semanticsOf(row: XmlElement): string | undefined {
  return unlessNA(cell(row, "semantics"))
    ?.text.replace(/[ \t]{2,}|\t/g, " ")
    .replace(/ ?\n ?/g, "\n");
}
