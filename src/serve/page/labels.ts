import { make } from "../../ui/web/page/dom.js";
import type { ColumnLabel, ExperimentView, VariedValues, ShownTable } from "./studies/protocol.js";

export const whole = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const labelOf = ({ name, unit }: { name: string; unit?: string }): string => (unit ? `${name} (${unit})` : name);

export const option = (value: string, text = value): HTMLOptionElement => make("option", { value }, text);

export const optionsOf = (columns: readonly ColumnLabel[]): HTMLOptionElement[] =>
  columns.map(({ name, label }) => option(name, label));

/** A new study may get the id of one that was removed. */
export const keyOf = ({ id, submitted }: ExperimentView): string => `${id} ${submitted}`;

export const startOf = ({ submitted }: ExperimentView): string =>
  new Date(submitted).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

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

export function tableOf({ title, note = "", head, labels, rows }: ShownTable): HTMLElement {
  const row = (cells: readonly string[], tag: "th" | "td"): HTMLElement =>
    make("tr", {}, ...cells.map((cell, at) => make(tag, { className: at < labels ? "label" : "" }, cell)));
  const body = make("tbody", {}, ...rows.map((cells) => row(cells, "td")));
  const table = make("table", {}, make("caption", {}, title), make("thead", {}, row(head, "th")), body);
  return make("div", { className: "scroll findings", tabIndex: 0 }, table, make("p", { className: "faint" }, note));
}

/** Keeps the choice if it is still there, and leaves an unchanged list alone, since it may be open. */
export function setOptions(select: HTMLSelectElement, options: readonly HTMLOptionElement[]): void {
  const { value } = select;
  if (options.length === select.length && options.every((each, index) => each.isEqualNode(select.options[index])))
    return;
  select.replaceChildren(...options);
  if (options.some((each) => each.value === value)) select.value = value;
}

/** Options under headings, in the order in which each heading first comes. */
export function grouped(items: readonly (readonly [heading: string, HTMLOptionElement])[]): HTMLOptGroupElement[] {
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const [label, item] of items) {
    if (!groups.has(label)) groups.set(label, make("optgroup", { label }));
    groups.get(label)!.append(item);
  }
  return [...groups.values()];
}
