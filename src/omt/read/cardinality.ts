import type { ArrayType } from "../model.js";
import type { DiagnosticCollector } from "../report.js";
import { type CellText, respell } from "./module.js";

type Cardinality = ArrayType["cardinality"];

/** The most that an array's 32-bit count can say. FOMs write it to mean "no limit". */
export const MAX_COUNT = 2 ** 31 - 1;
const MAX_ARRAY_DIMENSIONS = 32;

/** Reads `3`, `Dynamic`, `[1..8]` or `(1..8)`, with commas between dimensions. */
export function parseCardinality(text: string): Cardinality | undefined {
  const ranges = text.split(",").map((part) => parseRange(part.trim()));
  return ranges.every((range) => range !== undefined) && ranges.length <= MAX_ARRAY_DIMENSIONS ? ranges : undefined;
}

function parseRange(text: string): Cardinality[number] | undefined {
  if (/^dynamic$/i.test(text)) return { min: 0 };
  const match = /^[[(]? ?(\d+) ?(?:\.\. ?(\d+|dynamic|[*n]) ?)?[\])]?$/i.exec(text.replace(/\s+/g, " "));
  if (!match) return undefined;
  const min = Number(match[1]);
  const max = Number(match[2] ?? min);
  if (min > max || min > MAX_COUNT) return undefined;
  return max < MAX_COUNT || min === max ? { min, max } : { min };
}

export function formatCardinality(cardinality: Cardinality): string {
  const format = ({ min, max }: Cardinality[number]): string => {
    if (min === max) return String(min);
    return min === 0 && max === undefined ? "Dynamic" : `[${min}..${max ?? "Dynamic"}]`;
  };
  return cardinality.map(format).join(",");
}

/** One spelling for each cardinality, so that modules can be compared. */
export function normalCardinality(word: CellText, typeName: string, report: DiagnosticCollector): CellText {
  if (!word) return undefined;
  const cardinality = parseCardinality(word.text);
  if (cardinality) return respell(word, formatCardinality(cardinality));
  const hint =
    "Write a number, a range such as [1..8], or Dynamic. " +
    `Commas separate up to ${MAX_ARRAY_DIMENSIONS} dimensions.`;
  report.error(word, `the cardinality of ${typeName} cannot be "${word.text}"`, hint);
  return word;
}
