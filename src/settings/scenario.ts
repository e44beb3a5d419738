import { DiagnosticError, fileAndLine, type Diagnostic, type Place, type Source } from "../diagnostics/diagnostic.js";
import { parseXml, type XmlElement } from "../formats/xml/parse.js";
import { addEntry, fail, readAttributes } from "./element.js";
import { entryNamed, sameName, setEntry, type Section } from "./section.js";

const SCENARIO_FORMAT = 1;
const MAX_ELEMENTS = 100_000;
const FEDERATE_NAME = /^[A-Za-z][\w-]{0,63}$/;
const RESERVED_NAMES = ["master", "fom", "checkpoint", "connection", "view", "dashboard", "visualizer"];

/** A scenario file with the command line's values applied. Its values are still text. */
export interface Scenario {
  readonly source: Source;
  /** A `<federate name="x">` is the section `x` here, so that its keys are `x.speed`. */
  readonly root: Section;
  readonly federates: readonly string[];
}

/** Reads a scenario's structure. `overrides` maps keys to the values that replace the file's. */
export function parseScenario(source: Source, overrides: Readonly<Record<string, string>> = {}): Scenario {
  const problems: Diagnostic[] = [];
  const report = (message: string, place?: Place, hint?: string): void =>
    void problems.push({ severity: "error", message, place, hint });

  const document = parseXml(source);
  if (!sameName(document.name, "scenario"))
    fail(`this is not a scenario: it starts with <${document.name}>, not <scenario>`, document.place);

  let elements = 0;
  const toSection = (element: XmlElement): Section => {
    if (++elements > MAX_ELEMENTS) fail(`a scenario can have at most ${MAX_ELEMENTS} elements`, element.place);
    return { ...readAttributes(element, problems), children: element.children.map(toSection) };
  };

  const { children, ...top } = toSection(document);
  const root: Section = { ...top, children: children.filter((child) => !sameName(child.name, "federate")) };
  const version = entryNamed(root, "version");
  if (version && Number(version.text) > SCENARIO_FORMAT) {
    const message = `this scenario has format ${version.text}, and this fusim reads up to ${SCENARIO_FORMAT}`;
    report(message, version.place, "Upgrade fusim.");
  }

  const federates = new Map<string, { name: string; place: Place }>();
  for (const element of children.filter((child) => sameName(child.name, "federate"))) {
    const entry = entryNamed(element, "name");
    const name = entry?.text.trim() ?? "";
    const earlier = federates.get(name.toLowerCase());
    if (!entry) report("a federate needs a name", element.place);
    else if (!FEDERATE_NAME.test(name))
      report(`"${name}" cannot name a federate`, entry.place, "Use a letter, then letters, digits, - and _.");
    else if (RESERVED_NAMES.includes(name.toLowerCase())) report(`the name "${name}" is taken by fusim`, entry.place);
    else if (earlier)
      report(`two federates are named "${name}"`, entry.place, `The other is at ${fileAndLine(earlier.place)}.`);
    else {
      federates.set(name.toLowerCase(), { name, place: entry.place! });
      // An element that has the federate's name shares its keys.
      const twin = root.children.find((child) => sameName(child.name, name));
      const section = twin ?? { name, entries: [], children: [], place: element.place };
      for (const each of element.entries) if (each !== entry) addEntry(section, each, problems);
      section.children.push(...element.children);
      if (!twin) root.children.push(section);
    }
  }

  for (const [key, text] of Object.entries(overrides)) {
    if (!setEntry(root, key, text)) report(`--set ${key}: the scenario has no element of that number`);
  }
  if (problems.length > 0) throw new DiagnosticError(problems);
  return { source, root, federates: [...federates.values()].map(({ name }) => name) };
}
