import type { Place, Source } from "../../diagnostics/diagnostic.js";
import { INTERACTION_ROOT, OBJECT_ROOT } from "../model.js";
import { type DiagnosticCollector, fail } from "../report.js";
import { type ClassDraft, type DeliveryDraft, fileStem, type Module, respell, type LocatedText } from "./module.js";
import { underRoot } from "./roots.js";
import { oneOf, WORDS } from "./spelling.js";

const MAX_FED_DEPTH = 200;

/** For each keyword, how many words may follow it, and which forms. */
const GRAMMAR = new Map<string, [words: number, forms: string[]]>([
  ["fed", [0, ["federation", "fedversion", "federate", "spaces", "objects", "interactions"]]],
  ["federation", [1, []]],
  ["fedversion", [1, []]],
  ["federate", [2, []]],
  ["spaces", [0, ["space"]]],
  ["space", [1, ["dimension"]]],
  ["dimension", [1, []]],
  ["objects", [0, ["class"]]],
  ["interactions", [0, ["class"]]],
  ["class", [4, ["class", "sec_level"]]],
  ["attribute", [4, ["sec_level"]]],
  ["parameter", [4, ["sec_level"]]],
  ["sec_level", [1, []]],
]);
const MEMBERS = new Map([
  ["objects", "attribute"],
  ["interactions", "parameter"],
]);

/** `(keyword word... (form)...)` */
interface Form {
  readonly place: Place;
  readonly words: LocatedText[];
  readonly forms: Form[];
  /** Words that wrongly follow a nested form. Only the first of each run is kept. */
  readonly misplaced: LocatedText[];
}

/** Whether the first thing after the comments is a bracket. */
export function looksLikeFed({ text }: Source): boolean {
  return /^[^\S\r\n]*([^\s;])/m.exec(text)?.[1] === "(" && !text.trimStart().startsWith("<");
}

/** Reads an HLA 1.3 FED file, which has classes and routing spaces but no data types. */
export function readFed(source: Source, report: DiagnosticCollector): Module {
  const [fed, extra] = parseForms(source);
  if (keywordOf(fed) !== "fed") fail(fed, 'this is not a FED file: it must start with "(FED"');
  if (extra) fail(extra, 'this comes after the bracket that closes "(FED"');

  /** The dimensions of each routing space. They are named `Space.Dimension`, since two spaces may use one name. */
  const spaces = new Map<string, LocatedText[]>();

  function readClass(form: Form, member: string): ClassDraft {
    return {
      ...readDelivery(form),
      members: named(form, member).map((child) => readDelivery(child)),
      subclasses: named(form, "class").map((child) => readClass(child, member)),
      directedInteractions: [],
    };
  }

  function readDelivery({ words: [, name, transportation, order, space] }: Form): DeliveryDraft {
    const dimensions = space ? spaces.get(space.text) : [];
    if (!dimensions) {
      const hint = report.suggest(space.text, spaces.keys());
      report.error(space, `${name.text} has the unknown routing space "${space.text}"`, hint);
    }
    return {
      name,
      transportation: oneOf(transportation, WORDS.transportation, `the transportation of ${name.text}`, report),
      order: oneOf(order, WORDS.order, `the order of ${name.text}`, report),
      dimensions: dimensions ?? [],
    };
  }

  function inSection(section: string, keyword: string): Form[] {
    return formsOf(fed, section).flatMap((form) => named(form, keyword));
  }

  function named(parent: Form, keyword: string): Form[] {
    return formsOf(parent, keyword).filter((form) => {
      if (form.words.length < 2) report.error(form, `this ${keyword} has no name`);
      return form.words.length >= 2;
    });
  }

  /** Vendors add forms of their own, so an unknown one is no error. `member` is what this section's classes hold. */
  function checkGrammar(parent: Form, member = MEMBERS.get(keywordOf(parent))): void {
    const [count, forms] = GRAMMAR.get(keywordOf(parent))!;
    const known = keywordOf(parent) === "class" ? [...forms, member!] : forms;
    for (const word of [...parent.words.slice(count + 1, count + 2), ...parent.misplaced])
      report.error(
        word,
        `"${word.text}" does not belong here`,
        'A bracket may be missing. A comment starts with ";;".',
      );
    for (const form of parent.forms) {
      const keyword = keywordOf(form);
      if (known.includes(keyword)) checkGrammar(form, member);
      else if (GRAMMAR.has(keyword) && forms.every((each) => each === "sec_level")) {
        const word = parent.words[1] ?? parent.words[0];
        return report.error(word, `the bracket of ${word.text} is not closed where it should be`);
      } else report.warn(form, `"(${keyword}" means nothing here, and is ignored`, report.suggest(keyword, known));
    }
  }

  checkGrammar(fed);
  for (const space of inSection("spaces", "space")) {
    const name = space.words[1].text;
    const dimensions = named(space, "dimension").map(({ words }) => respell(words[1], `${name}.${words[1].text}`));
    spaces.set(name, dimensions);
  }
  const classes = (section: string, member: string): ClassDraft[] =>
    inSection(section, "class").map((form) => readClass(form, member));
  return {
    source,
    name: formsOf(fed, "federation")[0]?.words[1]?.text ?? fileStem(source),
    dependencies: [],
    objectRoot: underRoot(classes("objects", "attribute"), OBJECT_ROOT, report),
    interactionRoot: underRoot(classes("interactions", "parameter"), INTERACTION_ROOT, report),
    dataTypes: [],
    dimensions: [...spaces.values()].flat().map((name) => ({ name })),
    updateRates: [],
    transportations: [],
    switches: new Map(),
    otherTypeUses: [],
  };
}

function keywordOf(form: Form): string {
  return form.words[0]?.text.toLowerCase() ?? "";
}

function formsOf(parent: Form, keyword: string): Form[] {
  return parent.forms.filter((form) => keywordOf(form) === keyword);
}

function parseForms(source: Source): Form[] {
  const top: Form[] = [];
  const open: Form[] = [];
  let previous = "";
  for (const { 0: token, index } of source.text.matchAll(/;[^\r\n]*|[()]|"[^"\r\n]*"|[^\s();]+/g)) {
    if (token.startsWith(";")) continue;
    const place = { source, offset: index, length: token.length };
    const current = open.at(-1);
    if (token === "(") {
      if (open.length >= MAX_FED_DEPTH)
        fail({ place }, `brackets are nested past the limit of ${MAX_FED_DEPTH} levels`);
      const form = { place, words: [], forms: [], misplaced: [] };
      (current?.forms ?? top).push(form);
      open.push(form);
    } else if (!current) fail({ place }, `"${token}" lies outside every bracket`);
    else if (token === ")") open.pop();
    else if (current.forms.length === 0) current.words.push({ text: token.replace(/^"(.+)"$/, "$1"), place });
    else if (previous === ")") current.misplaced.push({ text: token, place });
    previous = token;
  }
  if (open.length) fail(open[open.length - 1], "this bracket is never closed");
  return top;
}
