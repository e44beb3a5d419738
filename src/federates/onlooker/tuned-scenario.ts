import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError, type Place, type Source } from "../../diagnostics/diagnostic.js";
import { packageRoot } from "../../diagnostics/installation.js";
import { escapeXml } from "../../diagnostics/write-xml.js";
import type { Plan } from "../../federate/run/plan.js";
import { formatValue } from "../../settings/parameters.js";
import { parseScenario } from "../../settings/scenario.js";
import { childrenNamed, entryNamed, sectionAt, splitKey, type Entry, type Section } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";

type Tunable = Pick<Plan, "scenario" | "parameters">;

const PATH_ATTRIBUTE = /^(file|som)$/i;
/** Moving about in a recording is no tuning. */
const PLAYHEAD = /\.seek$/i;
const MARKUP = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<(?:"[^"]*"|'[^']*'|[^"'>])*>/g;

/** The scenario's own text with the command line's and the live values written into it, for a file in `folder`. */
export function tunedScenario(plan: Tunable, liveSettings: readonly DeclaredSetting[], folder: string): string {
  const { file, text, overrides } = plan.scenario;
  const starting = new Map(plan.parameters.map(({ key, value }) => [key, value]));
  const changed = liveSettings
    .filter(({ key, value }) => value !== starting.get(key) && !PLAYHEAD.test(key))
    .map(({ key, value, parameter }) => [key, formatValue(value, parameter)]);
  let source: Source = { file, text };
  for (const [key, value] of [...Object.entries(overrides), ...changed]) source = withValue(source, key, value);
  return movedTo(source, resolve(folder)).text.replace(/^(\s*<\?xml[^>]*encoding\s*=\s*["'])[^"']*/, "$1UTF-8");
}

/** Writes the tuned scenario to a new file, and returns its absolute path. Throws a `UserError` if it cannot. */
export function saveTunedScenario(plan: Tunable, liveSettings: readonly DeclaredSetting[], path?: string): string {
  const target = resolve(path ?? freePath(plan.scenario.file));
  const text = tunedScenario(plan, liveSettings, dirname(target));
  try {
    if (existsSync(target)) throw new Error("it exists already, and fusim never overwrites a scenario");
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text, { flag: "wx" });
  } catch (error) {
    throw new UserError(`Cannot save ${path ?? target}: ${(error as Error).message}.`);
  }
  return target;
}

function freePath(scenarioFile: string): string {
  const folder = canSaveBeside(scenarioFile) ? dirname(scenarioFile) : process.cwd();
  const stem = basename(scenarioFile, extname(scenarioFile)).replace(/-tuned(-\d+)?$/, "");
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}-tuned${number > 1 ? `-${number}` : ""}.xml`);
    if (!existsSync(path)) return path;
  }
}

function canSaveBeside(file: string): boolean {
  const isInstalled = (path: string): boolean => `${path}${sep}`.startsWith(`${packageRoot}${sep}`);
  if (file.split(sep).includes("node_modules") || (isInstalled(file) && !isInstalled(process.cwd()))) return false;
  try {
    accessSync(dirname(file), constants.W_OK);
    return existsSync(file);
  } catch {
    return false;
  }
}

/** Does to the text what `--set` does to the parsed scenario. */
function withValue(source: Source, key: string, value: string): Source {
  const { root } = parseScenario(source);
  const [path, name] = splitKey(key);
  const section = sectionAt(root, path);
  if (!section) return withValue(withElement(source, root, path), key, value);
  const place = entryNamed(section, name)?.place;
  if (place) return spliced(source, place.offset, place.length, escaped(value));
  const { start, startTag } = extentOf(section.place!);
  return spliced(source, start + startTag.search(/\s*\/?>$/), 0, ` ${name}="${escaped(value)}"`);
}

/** Adds the outermost missing element of a path: after its namesakes, or else last in its parent. */
function withElement(source: Source, root: Section, path: string): Source {
  const [, parentPath = "", name] = /^(?:(.*?)\.)??([^.]+)(?:\.\d+)?$/.exec(path)!;
  const parent = sectionAt(root, parentPath);
  if (!parent) return withElement(source, root, parentPath);
  const newline = source.text.includes("\r\n") ? "\r\n" : "\n";
  const { start, startTag, contentEnd, end } = extentOf(parent.place!);
  const indent = /[ \t]*$/.exec(source.text.slice(source.text.lastIndexOf("\n", start) + 1, start))![0];
  const line = `${newline}${indent}  <${name}/>`;
  const namesake = childrenNamed(parent, name).at(-1);
  if (namesake) return spliced(source, extentOf(namesake.place!).end, 0, line);
  if (!startTag.endsWith("/>")) return spliced(source, source.text.slice(0, contentEnd).trimEnd().length, 0, line);
  const tag = source.text.slice(start + 1, start + 1 + parent.place!.length);
  return spliced(source, end - 2, 2, `>${line}${newline}${indent}</${tag}>`);
}

/** Where the element lies whose name is at `place`. */
function extentOf({ source, offset }: Place): { start: number; startTag: string; contentEnd: number; end: number } {
  const markup = new RegExp(MARKUP);
  const start = (markup.lastIndex = offset - 1);
  let last = markup.exec(source.text)!;
  const [startTag] = last;
  for (let depth = nesting(startTag); depth > 0; depth += nesting(last[0])) last = markup.exec(source.text)!;
  return { start, startTag, contentEnd: last.index, end: markup.lastIndex };
}

function nesting(markup: string): number {
  if (markup.startsWith("</")) return -1;
  return /^<[!?]|\/>$/.test(markup) ? 0 : 1;
}

/** Rewrites the relative paths, so that they name the same files from another folder. */
function movedTo(source: Source, folder: string): Source {
  const home = dirname(source.file);
  if (folder === home) return source;
  const entriesIn = ({ entries, children }: Section): Entry[] => [...entries, ...children.flatMap(entriesIn)];
  return entriesIn(parseScenario(source).root)
    .filter(({ name, text }) => PATH_ATTRIBUTE.test(name) && text && !isAbsolute(text))
    .sort((a, b) => b.place!.offset - a.place!.offset)
    .reduce((moved, { text, place }) => {
      const path = relative(folder, resolve(home, text.replaceAll("\\", "/"))).replaceAll(sep, "/");
      return spliced(moved, place!.offset, place!.length, escaped(path || "."));
    }, source);
}

function spliced({ file, text }: Source, offset: number, length: number, by: string): Source {
  return { file, text: text.slice(0, offset) + by + text.slice(offset + length) };
}

/** The reader trims a value, but not of spaces that are written as references. */
function escaped(value: string): string {
  return escapeXml(value).replace(/^ | $/g, "&#32;");
}
