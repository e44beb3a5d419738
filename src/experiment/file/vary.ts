import { resolve } from "node:path";
import { Random } from "../../agents/random.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { writeXml } from "../../formats/xml/write.js";
import type { ModelFiles } from "../../launcher/model/files.js";
import { formatValue, parseValue, type NumberParameter, type ParameterValue } from "../../settings/parameters.js";
import { sameName, wordsOf } from "../../settings/section.js";
import { findSetting, suggestKey, type DeclaredSetting } from "../../settings/settings.js";
import { parseQuantity } from "../../settings/units.js";
import {
  along,
  latinShares,
  listAxis,
  MAX_LISTED,
  pointsAxis,
  rangeAxis,
  type SweepAxis,
  type Interval,
} from "../axes.js";
import type { SearchPlan } from "../designs/search-space.js";
import type { SensitivityDesign } from "../folder-format.js";
import type { Changes } from "../job/job.js";
import type { SweepFactor, Side } from "../space.js";
import { TEXT, type Element } from "../../settings/element.js";
import { readSettingsTable } from "./table.js";

const VARY = {
  name: TEXT,
  key: TEXT,
  values: TEXT,
  from: TEXT,
  to: TEXT,
  by: TEXT,
  points: { default: 0, integer: true, range: [1, MAX_LISTED] },
  scale: { default: "linear", choices: ["linear", "log"] },
} as const;

const AMBIGUOUS_COMMAS =
  "these commas are ambiguous: write a decimal point, and a space after each comma between values";

/** A factor as the file has it. */
export interface WrittenFactor extends SweepFactor {
  readonly element: Element;
  readonly keys: readonly string[];
  readonly options?: ReadonlyMap<string, Changes>;
}

export interface WrittenSide extends Side {
  readonly factors: readonly WrittenFactor[];
  readonly design?: Omit<SensitivityDesign, "stride" | "paired">;
  readonly search?: Pick<SearchPlan, "valuesAt" | "leastSpreads"> & { readonly element: Element };
}

export interface VaryContext {
  readonly declared: readonly DeclaredSetting[];
  readonly folder: string;
  readonly seed: number;
  /** Gets the tables. */
  readonly design: ModelFiles;
}

export interface Varied {
  readonly factor: WrittenFactor;
  axis(): SweepAxis;
  /** Set for a range with no steps of its own, which a design samples freely. */
  readonly interval?: Interval;
}

/** Reads a `<vary>`, `<link>`, `<latin>` or `<table>`. */
export function readSide(element: Element, context: VaryContext): WrittenSide {
  if (element.is("vary")) {
    const { factor, axis } = readVary(element, context);
    return { factors: [factor], axis: axis() };
  }
  if (element.is("table")) {
    const { file } = element.leaf({ file: TEXT }, "file");
    const named = resolve(context.folder, file.replaceAll("\\", "/"));
    // A stored table that is named by an absolute path lies elsewhere now.
    const path = [...context.design.code.keys()].find((each) => context.design.original(each) === named) ?? named;
    const { columns, rows } = readSettingsTable(path, context.declared);
    context.design.addCode(path);
    return { factors: columns.map((setting) => factorOf(element, setting.key, [setting])), axis: listAxis(rows) };
  }
  const parts = readParts(element, context);
  const columns = element.is("link") ? linked(element, parts) : sampled(element, parts, context.seed);
  const rows = columns[0].map((_, row) => columns.map((column) => column[row]));
  return { factors: parts.map(({ factor }) => factor), axis: listAxis(rows) };
}

/** The `<vary>` elements in another. */
export function readParts(element: Element, context: VaryContext): Varied[] {
  const parts = element.children("vary").map((child) => readVary(child, context));
  if (parts.length === 0) element.fail(`<${element.xml.name}> needs some <vary> elements`);
  return parts;
}

/** A range that has no steps, or else the values. Whole numbers on a linear scale are values, so that the two ends are as likely as the rest. */
export const domainOf = ({ interval, axis }: Varied): Interval | SweepAxis =>
  interval && (interval.logarithmic || !interval.integer) ? interval : axis();

/** The value at a share, from 0 to 1, of a domain. Each value of a list has an equal part. */
export const valueAt = (domain: Interval | SweepAxis, share: number): ParameterValue =>
  "row" in domain
    ? domain.row(Math.min(domain.length - 1, Math.floor(share * domain.length)))[0]
    : along(domain, share);

function linked(element: Element, parts: readonly Varied[]): ParameterValue[][] {
  element.read({});
  const axes = parts.map((part) => part.axis());
  return axes.map((axis, index) => {
    const { element } = parts[index].factor;
    if (axis.length > MAX_LISTED) element.fail(`at most ${MAX_LISTED} values can be linked`);
    if (axis.length !== axes[0].length)
      element.fail(`this has ${axis.length} values, and the first of its <link> has ${axes[0].length}`);
    return Array.from({ length: axis.length }, (_, row) => axis.row(row)[0]);
  });
}

function sampled(element: Element, parts: readonly Varied[], seed: number): ParameterValue[][] {
  const { samples } = element.read({ samples: { integer: true, range: [1, MAX_LISTED] } }, "samples");
  return parts.map((part) => {
    const domain = domainOf(part);
    return latinShares(samples, new Random(seed, `latin ${part.factor.name}`)).map((share) => valueAt(domain, share));
  });
}

function readVary(element: Element, { declared }: VaryContext): Varied {
  if (element.xml.children.length > 0) return readOptions(element);
  const { name, key, values, from, to, by, points, scale } = element.read(VARY, "key");
  const settings = wordsOf(key).map((each) => settingNamed(each, declared, element));
  if (settings.length === 0) element.fail('<vary> needs "key"', "key");
  const factor = factorOf(element, name || settings[0].key, settings);
  const { parameter, value: usual } = settings[0];
  const { unit, integer = false } = parameter as NumberParameter;
  const read = (attribute: string, text: string): ParameterValue =>
    element.attempt(attribute, () => parseValue(text, parameter));

  if (values) {
    const stray = ["from", "to", "by", "points", "scale"].find((each) => element.text(each));
    if (stray) element.fail(`"${stray}" does not go with "values"`, stray);
    const texts = element.attempt("values", () => splitValues(values, usual, integer));
    // 7,5,8,5 is more likely two numbers than a list with 5 twice.
    const isDoubtful = typeof usual === "number" && /^[-\d,]+$/.test(values) && new Set(texts).size < texts.length;
    if (isDoubtful && !element.parent?.is("link")) element.fail(AMBIGUOUS_COMMAS, "values");
    const rows = texts.map((text) => [read("values", text)]);
    if (typeof usual === "number") element.attempt("values", () => checkUnits(texts, unit));
    // Within a <link>, a value may come twice.
    const repeats = element.parent?.is("link") && { length: rows.length, row: (index: number) => rows[index] };
    return { factor, axis: () => ({ ...listAxis(rows), ...repeats }) };
  }
  if (!from || !to) element.fail('<vary> needs "values", or "from" and "to", or <option> elements');
  if (typeof usual !== "number") element.fail(`${settings[0].key} is no number, so list its "values"`, "from");
  const [first, last] = [read("from", from) as number, read("to", to) as number];
  element.attempt("from", () => checkUnits([from, to], unit));
  if (by) element.attempt("by", () => checkUnits([from, to, by], unit));
  const interval = { from: first, to: last, integer, logarithmic: scale === "log" };
  if (by && (points || interval.logarithmic)) element.fail('"by" goes with neither "points" nor a log scale', "by");
  if (interval.logarithmic && !(first * last > 0)) element.fail("a log scale cannot reach or cross 0", "from");
  const axis = (): SweepAxis => {
    if (points) return pointsAxis(interval, points);
    if (interval.logarithmic) element.fail('a log scale needs "points"', "scale");
    if (!by && Math.abs(last - first) % 1 > 1e-9 && Math.abs(last - first) % 1 < 1 - 1e-9)
      element.fail(`steps of 1 do not end at ${last}`, "to", 'Give "by" or "points".');
    if (!by && [from, to].some((text) => isConverted(text, unit)))
      element.fail(`steps would be 1 ${unit}`, "to", 'Give "by" or "points".');
    return element.attempt("by", () => {
      const step = by ? parseQuantity(by, unit) : last < first ? -1 : 1;
      if (integer && !Number.isInteger(step)) throw new UserError(`${settings[0].key} takes only whole numbers`);
      return rangeAxis(first, last, step);
    });
  };
  const log = interval.logarithmic || undefined;
  return { factor: { ...factor, log }, axis, interval: by || points ? undefined : interval };
}

const isConverted = (text: string, unit?: string): boolean => {
  const written = /^[-+−.\d\s/]*(?:e[-+]?\d+)?(.*)$/is.exec(text)![1];
  return written !== "" && parseQuantity(`1 ${written}`, unit) !== 1;
};

/** Whoever writes "1, 2, 3 m" means metres throughout, and a bare number would be in the parameter's own unit. */
function checkUnits(texts: readonly string[], unit?: string): void {
  const converted = texts.find((text) => isConverted(text, unit));
  const bare = converted && texts.find((text) => Math.abs(Number(text)) > 0);
  if (bare && unit) throw new UserError(`beside "${converted}", "${bare}" would be in ${unit}. Give each its unit.`);
}

/** In a list of numbers, a comma or a space could also lie within one number. */
function refuseAmbiguous(text: string, isWhole: boolean): void {
  const ambiguous = (advice: string): UserError => new UserError(`"${text.trim()}" is ambiguous: ${advice}`);
  const [, before, after] = /^\s*([-+−]?\d+),(\d+(?:\.\d+)?)[^,;.\d]*$/.exec(text) ?? [];
  if (before && (/^\d{3}(\.|$)/.test(after) || !(isWhole || after.includes("."))))
    throw ambiguous(`for two values write "${before}, ${after}", and in one number no comma`);
  if (!text.includes(";") && /\d,\d/.test(text) && /,\s|\d\s+\d|,0\d|(^|\D)0,\d+$/.test(text))
    throw new UserError(AMBIGUOUS_COMMAS);
  if (/\d\s+0\d\d\b/.test(text)) throw ambiguous("write no space between thousands");
}

function splitValues(text: string, usual: ParameterValue, isWhole: boolean): string[] {
  if (typeof usual === "number") refuseAmbiguous(text, isWhole);
  const isBare = typeof usual === "number" && /^[-+.\deE\s]+$/.test(text);
  const parts = text.split(isBare ? /\s+/ : text.includes(";") ? ";" : ",");
  const values = parts.map((each) => each.trim()).filter(Boolean);
  if (values.length === 0 || values.length > MAX_LISTED) throw new UserError(`a list has 1 to ${MAX_LISTED} values`);
  return values;
}

function refuseSeed(key: string, element: Element): void {
  if (sameName(key, "seed"))
    element.fail("each run gets its own seed", "key", 'Give the <experiment> "seed" and "replicates".');
}

function settingNamed(key: string, declared: readonly DeclaredSetting[], element: Element): DeclaredSetting {
  refuseSeed(key, element);
  const setting = findSetting(declared, key);
  if (setting) return setting;
  const keys = declared.map((each) => each.key);
  return element.fail(`the scenario has no setting "${key}"`, "key", suggestKey(key, keys));
}

function factorOf(element: Element, name: string, settings: readonly DeclaredSetting[]): WrittenFactor {
  const { parameter, value: usual } = settings[0];
  const keys = settings.map(({ key }) => key);
  return {
    element,
    name,
    keys,
    unit: ("unit" in parameter && parameter.unit) || undefined,
    text: typeof usual === "string" || undefined,
    changes: (value) => ({
      set: Object.fromEntries(keys.map((key) => [key, formatValue(value, parameter)])),
      replace: [],
    }),
  };
}

function readOptions(element: Element): Varied {
  const { name } = element.read({ name: TEXT }, "name");
  const options = optionsOf(element);
  const changes = (value: ParameterValue): Changes => options.get(String(value))!;
  const factor = { element, name, keys: [], text: true, options, changes };
  return { factor, axis: () => listAxis([...options.keys()].map((each) => [each])) };
}

export function optionsOf(vary: Element): Map<string, Changes> {
  const options = new Map<string, Changes>();
  for (const option of vary.children("option")) {
    const { name } = option.read({ name: TEXT }, "name");
    if (options.has(name)) option.fail(`two options are named "${name}"`, "name");
    const parts = option.children("set", "replace");
    const replace = parts
      .filter((part) => part.is("replace"))
      .map((part) => ({
        ...part.read({ path: TEXT }, "path"),
        xml: part.xml.children.map((each) => writeXml(each)).join(""),
      }));
    options.set(name, { set: readSets(parts), replace });
  }
  return options;
}

export function readSets(elements: readonly Element[]): Record<string, string> {
  const set = new Map<string, [key: string, value: string]>();
  for (const element of elements.filter((each) => each.is("set"))) {
    const { key, value } = element.leaf({ key: TEXT, value: TEXT }, "key");
    refuseSeed(key, element);
    if (set.has(key.toLowerCase())) element.fail(`"${key}" is set twice`, "key");
    set.set(key.toLowerCase(), [key, value]);
  }
  return Object.fromEntries(set.values());
}
