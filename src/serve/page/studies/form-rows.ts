import { brief, inWords, make } from "../../../ui/web/page/dom.js";
import { numberBox } from "../../../ui/web/page/number-box.js";
import { selectOf } from "../elements.js";
import type { Form, FormParameter, MeasureOffer, ParameterOffer } from "./protocol.js";

const KINDS = { list: "Values", linear: "Even range", log: "Log range", fixed: "Fixed value" };
const WHEN = {
  "": "At the end of the run",
  timeMean: "Averaged over the run",
  timeMin: "Lowest during the run",
  timeMax: "Highest during the run",
};

export interface FormRow<Value> {
  readonly element: HTMLElement;
  read(): Value;
}

type FormMeasure = Form["measures"][number];
export type MeasureRow = FormRow<FormMeasure>;

export interface ParameterRow extends FormRow<FormParameter> {
  /** Turns a list of numbers into a range, as a sensitivity study wants. */
  useRange?(): void;
}

export function measureName({ of, label }: MeasureOffer): string {
  if (of === "Run") return inWords(label);
  // A class of statistics has one object, so there is nothing to average.
  const isMean = label !== "count" && !of.endsWith("Statistics");
  return `${inWords(of)}: ${isMean ? "mean " : ""}${inWords(label).toLowerCase()}`;
}

const box = (ariaLabel: string, value = ""): HTMLInputElement => make("input", { ariaLabel, value, spellcheck: false });

function frame(name: string, note: string, ...controls: (Node | string)[]): HTMLElement {
  const remove = make("button", { className: "remove", ariaLabel: `Remove ${name}`, title: "Remove" }, "×");
  const about = make("div", {}, make("b", {}, name), make("small", {}, note));
  const boxes = make("div", { className: "controls" }, ...controls);
  const element = make("div", { className: "row", role: "group", ariaLabel: name }, about, boxes, remove);
  remove.onclick = () => {
    const list = element.parentElement!;
    element.remove();
    list.parentElement!.querySelector<HTMLElement>(".add")!.focus();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return element;
}

export function parameterRow(offer: ParameterOffer, saved?: FormParameter): ParameterRow {
  return offer.choices ? choiceRow(offer, offer.choices, saved) : numberRow(offer, saved);
}

function choiceRow(offer: ParameterOffer, choices: readonly string[], saved?: FormParameter): ParameterRow {
  const { value = offer.value, values = value } = (saved ?? {}) as Record<string, string>;
  const chosen = values.toLowerCase().split("; ");
  const ticks = choices.map((each) =>
    make("input", { type: "checkbox", value: each, checked: chosen.includes(each.toLowerCase()) }),
  );
  const labels = ticks.map((tick) => make("label", { className: "tick" }, tick, tick.value));
  return {
    element: frame(offer.label, offer.description ?? "Tick one to fix it, or several to compare.", ...labels),
    read: () => ({ key: offer.key, values: ticks.flatMap(({ checked, value }) => (checked ? value : [])).join("; ") }),
  };
}

/** Asks what the commas of `7,5` mean, with a button for each answer. */
function commaQuestion(values: HTMLInputElement): HTMLElement {
  const question = make("span", { className: "readings" });
  const ask = (): void => {
    const text = values.value.trim();
    const readings = [text.replace(/(\d),(\d+)/g, "$1.$2"), text.replace(/(?<=\d),(?=\d)/g, ", ")];
    const buttons = readings.map((reading) => {
      const onclick = (): void => {
        values.value = reading;
        values.focus();
        values.dispatchEvent(new Event("input", { bubbles: true }));
      };
      return make("button", { onclick }, reading);
    });
    question.replaceChildren(
      ...(/\d,\d/.test(text) && !text.includes(";") ? ["Do you mean", buttons[0], "or", buttons[1]] : []),
    );
  };
  values.addEventListener("input", ask);
  ask();
  return question;
}

function numberRow(offer: ParameterOffer, saved?: FormParameter): ParameterRow {
  const typed = (saved ?? {}) as Partial<Record<string, string>>;
  const { key, unit = "", description = "" } = offer;
  const usual = Number(offer.value);
  const [least, most] = [offer.range?.[0] ?? -Infinity, offer.range?.[1] ?? Infinity];
  const near = [usual / 2, usual, usual * 2 || 1].map((each) =>
    offer.integer ? Math.ceil(each) : each === usual ? each : Number(brief(each)),
  );
  const suggested = [...new Set(near.map((each) => Math.min(most, Math.max(least, each))))].sort((a, b) => a - b);

  const kind = selectOf(KINDS, { ariaLabel: "How to give the values" });
  kind.value = typed.scale ?? (typed.value === undefined ? "list" : "fixed");
  const values = box("Values", typed.values ?? suggested.join(", "));
  const number = (label: string, value: string | number): HTMLInputElement => numberBox({ label, value, least, most });
  const [value, from, to, points] = [
    number("Value", typed.value ?? offer.value),
    number("From", typed.from ?? suggested[0]),
    number("To", typed.to ?? suggested.at(-1)!),
    numberBox({ label: "Number of values", value: typed.points ?? 5, least: 2 }),
  ];
  const list = make("span", {}, values, unit);
  const question = offer.integer ? make("span", { className: "readings" }) : commaQuestion(values);
  const fixed = make("span", {}, value, unit);
  const range = make("span", {}, from, "to", to, unit, make("span", { className: "points" }, "in", points, "values"));
  const showKind = (): void => {
    list.hidden = question.hidden = kind.value !== "list";
    fixed.hidden = kind.value !== "fixed";
    range.hidden = !(list.hidden && fixed.hidden);
  };
  kind.oninput = showKind;
  showKind();

  const ends = [least > -Infinity && `from ${brief(least)}`, most < Infinity && `up to ${brief(most)}`].filter(Boolean);
  const allowed = ends.length > 0 ? `Allowed ${ends.join(" ")} ${unit}`.trim() + "." : "";
  const notes = [description.replace(/(?<=[^.])$/, "."), `Usually ${brief(usual)} ${unit}`.trim() + ".", allowed];
  return {
    element: frame(offer.label, notes.join(" "), kind, list, fixed, range, question),
    read: () => {
      if (kind.value === "list") return { key, values: values.value };
      if (kind.value === "fixed") return { key, value: value.value };
      return { key, from: from.value, to: to.value, points: points.value, scale: kind.value };
    },
    useRange: () => {
      const listed = values.value.split(/[,;]?\s+/).map(Number);
      if (kind.value !== "list" || listed.length < 2 || listed.some(Number.isNaN)) return;
      [from.value, to.value, kind.value] = [`${Math.min(...listed)}`, `${Math.max(...listed)}`, "linear"];
      showKind();
    },
  };
}

const measureOf = ({ name, value }: MeasureOffer, when: string): FormMeasure =>
  when ? { name: `${name}.${when}`, value: `${when}(${value})` } : { name, value };

export function savedMeasureRow(offers: readonly MeasureOffer[], saved: FormMeasure): MeasureRow {
  for (const offer of offers) {
    const found = Object.keys(WHEN).find((when) => JSON.stringify(measureOf(offer, when)) === JSON.stringify(saved));
    if (found !== undefined) return measureRow(offer, found);
  }
  return formulaRow(saved);
}

export function measureRow(offer: MeasureOffer, chosen = ""): MeasureRow {
  const when = selectOf(WHEN, { ariaLabel: "When", hidden: offer.of === "Run" });
  when.value = chosen;
  return {
    element: frame(measureName(offer), offer.unit ? `In ${offer.unit}.` : "", when),
    read: () => measureOf(offer, when.value),
  };
}

export function formulaRow(formula: FormMeasure): MeasureRow {
  const [name, value] = [box("Column", formula.name), box("Formula", formula.value)];
  name.className = "short";
  const note = "With count, mean, sum, min, max, sd and timeMean.";
  return {
    element: frame("A formula", note, make("span", {}, name, "=", value)),
    read: () => ({ name: name.value, value: value.value }),
  };
}
