import { DiagnosticError, UserError, type Diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { attributePlace, type XmlElement } from "../formats/xml/parse.js";
import type { Parameters, Values } from "./parameters.js";
import { entryNamed, sameName, type Entry, type Section } from "./section.js";
import { Settings } from "./settings.js";

export const TEXT = { default: "" } as const;

/** An XML element's attributes as a section with no children. Mistakes are added to `problems`. */
export function readAttributes(element: XmlElement, problems: Diagnostic[]): Section {
  const { name, place } = element;
  const hint = 'Write values as attributes: <fish count="25"/>.';
  if (element.text.trim()) problems.push({ severity: "error", message: `<${name}> holds loose text`, place, hint });
  const section: Section = { name, entries: [], children: [], place };
  for (const [name, text] of Object.entries(element.attributes)) {
    if (/^(xmlns|xsi:)|schemaLocation$/i.test(name)) continue;
    const places = attributePlace(element, name);
    addEntry(section, { name, text, namePlace: places.name, place: places.value }, problems);
  }
  return section;
}

export function addEntry(section: Section, entry: Entry, problems: Diagnostic[]): void {
  const message = `"${section.name}.${entry.name}" is given twice`;
  if (entryNamed(section, entry.name)) problems.push({ severity: "error", message, place: entry.namePlace });
  else section.entries.push(entry);
}

/** Walks an experiment or a hosts file, whose elements have an order and no keys. `Settings` reads the values. */
export class Element {
  constructor(
    readonly xml: XmlElement,
    readonly parent?: Element,
  ) {}

  is(name: string): boolean {
    return sameName(this.xml.name, name);
  }

  /** Its attributes' values. Those in `needed` must be written. */
  read<const P extends Parameters>(parameters: P, ...needed: (keyof P & string)[]): Values<P> {
    const problems: Diagnostic[] = [];
    const section = readAttributes(this.xml, problems);
    const settings = new Settings(section, { mayBeEmpty: true });
    const values = settings.section("", parameters);
    const stray = section.entries.find(({ name }) => !settings.isDeclared(name));
    if (stray) {
      const hint = advice(stray.name, Object.keys(parameters));
      fail(`<${section.name}> has no attribute "${stray.name}"`, stray.namePlace!, hint);
    }
    problems.push(...settings.badValues);
    if (problems.length > 0) throw new DiagnosticError(problems);
    for (const name of needed) if (!this.text(name)) this.fail(`<${this.xml.name}> needs "${name}"`, name);
    return { ...values };
  }

  /** Like `read`, for an element that holds no others. */
  leaf<const P extends Parameters>(parameters: P, ...needed: (keyof P & string)[]): Values<P> {
    this.children();
    return this.read(parameters, ...needed);
  }

  children(...allowed: string[]): Element[] {
    return this.xml.children.map((xml) => {
      const child = new Element(xml, this);
      if (allowed.some((name) => child.is(name))) return child;
      return child.fail(`<${this.xml.name}> cannot hold <${xml.name}>`, undefined, advice(xml.name, allowed));
    });
  }

  text(attribute: string): string {
    return this.xml.attributes[this.#spelling(attribute)] ?? "";
  }

  place(attribute?: string): Place {
    return attribute ? attributePlace(this.xml, this.#spelling(attribute)).value : this.xml.place;
  }

  fail(message: string, attribute?: string, hint?: string): never {
    return fail(message, this.place(attribute), hint);
  }

  /** Puts this attribute's place on a mistake that has none. */
  attempt<T>(attribute: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof DiagnosticError) throw error;
      return this.fail(error.message, attribute);
    }
  }

  #spelling(attribute: string): string {
    return Object.keys(this.xml.attributes).find((each) => sameName(each, attribute)) ?? attribute;
  }
}

export function fail(message: string, place: Place, hint?: string): never {
  throw new DiagnosticError([{ severity: "error", message, place, hint }]);
}

function advice(written: string, known: readonly string[]): string | undefined {
  return didYouMean(written, known) ?? (known.length > 0 ? `It takes: ${known.join(", ")}.` : undefined);
}
