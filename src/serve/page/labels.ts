import { make } from "../../ui/web/page/dom.js";
import { option } from "./elements.js";
import type { ColumnLabel, ExperimentView, VariedValues } from "./studies/protocol.js";

export const whole = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const optionsOf = (columns: readonly ColumnLabel[]): HTMLOptionElement[] =>
  columns.map(({ name, label }) => option(name, label));

/** A new study may get the id of one that was removed. */
export const keyOf = ({ id, submitted }: ExperimentView): string => `${id} ${submitted}`;

export const dateOf = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const downloadAddress = (id: string, rest: string): string => `experiments/${encodeURIComponent(id)}/${rest}`;

export function sizeOf(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

/** The items of a `<dl>`, or none. */
export function listed(title: string, items: readonly (string | VariedValues)[] = []): HTMLElement[] {
  const texts = items.map((each) => (typeof each === "string" ? each : `${each.name}: ${each.values}`));
  return texts.length > 0 ? [make("dt", {}, title), ...texts.map((each) => make("dd", {}, each))] : [];
}
