/** Says what an experiment varies and fixes, with the values as they were understood. */
import { rounded, whole } from "../../analysis/report.js";
import { extent } from "../../analysis/stats/describe.js";
import type { Experiment } from "../../experiment/file/read.js";
import type { SweepAxis } from "../../experiment/axes.js";
import type { VariedValues } from "../page/studies/protocol.js";
import { titleOf } from "./page-message.js";

const MAX_LISTED = 12;
/** A longer axis is a range, whose last row is one of its ends. */
const MAX_READ = 100_000;
const MAX_FIXED = 100;

export function variedIn({ space, record }: Experiment): VariedValues[] {
  return space.sides.flatMap(({ factors, axis }) =>
    factors.map(({ name, unit = "" }, column) => ({
      name: titleOf(name),
      values: record.search ? "searched" : `${valuesIn(axis, column)} ${unit}`.trim(),
    })),
  );
}

function valuesIn(axis: SweepAxis, column: number): string {
  const read = Array.from({ length: Math.min(axis.length, MAX_READ) }, (_, row) => axis.row(row)[column]);
  const values = [...new Set([...read, axis.row(axis.length - 1)[column]])];
  const shown = (value: unknown): string => (typeof value === "number" ? rounded(value, 6) : String(value));
  if (values.length <= MAX_LISTED) return values.map(shown).join("; ");
  const count = `${whole(axis.length > MAX_READ ? axis.length : values.length)} values`;
  if (typeof values[0] !== "number") return count;
  const [least, most] = extent(values as number[]);
  return `${count} from ${shown(least)} to ${shown(most)}`;
}

export const fixedIn = (set: Readonly<Record<string, string>>): VariedValues[] =>
  Object.entries(set)
    .slice(0, MAX_FIXED)
    .map(([key, values]) => ({ name: titleOf(key), values }));
