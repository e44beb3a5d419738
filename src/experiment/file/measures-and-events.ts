import { UserError } from "../../diagnostics/diagnostic.js";
import { checkSetting, encodeInteraction } from "../../builtins/master/commands.js";
import type { Plan } from "../../federate/run/plan.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { ExpressionError } from "../../settings/expression/index.js";
import { partOfValue, sameName } from "../../settings/section.js";
import { commandsOf, stepsIn } from "../events.js";
import { EVENT_COLUMNS, SERIES_COLUMNS, type ResultColumn } from "../folder-format.js";
import type { EventRule, Protocol } from "../job/job.js";
import { Formulas, type MeasureText } from "../../builtins/measures/formulas.js";
import type { MeasuredClass } from "../../builtins/measures/subjects.js";
import { fail, TEXT, type Element } from "../../settings/element.js";
import { checkColumnNames } from "./checks.js";
import { parseJson } from "../../formats/json.js";

const EVENT = {
  at: TEXT,
  from: TEXT,
  to: TEXT,
  every: TEXT,
  rate: { default: 0, unit: "Hz", range: [0, Infinity] },
  set: TEXT,
  value: TEXT,
  send: TEXT,
  parameters: { default: "{}" },
} as const;

export interface Recorded {
  readonly protocol: Omit<Protocol, "set" | "logs">;
  readonly measures: readonly ResultColumn[];
  readonly series?: readonly ResultColumn[];
  readonly events?: readonly ResultColumn[];
}

type Measures = [texts: MeasureText[], columns: ResultColumn[]];

/** The scenario's own measures. Where a name is `taken`, its column has `ending` too. */
function declaredMeasures(declared: Plan["measures"] = [], taken: readonly string[], ending: string): Measures {
  const columnOf = (name: string): string => (taken.includes(name.toLowerCase()) ? name + ending : name);
  const texts = declared.map(({ name, unit }) => ({ name: columnOf(name), value: name, unit }));
  return [texts, texts.map(({ name, unit }) => ({ name, unit: unit || undefined }))];
}

/** Reads what to record, when to quit and the events, and checks them against a scenario. */
export function readProtocol(elements: readonly Element[], prepared: Prepared, taken: readonly string[]): Recorded {
  const { model, plan } = prepared;
  const formulas = new Formulas(model, plan);
  const named = (name: string): Element[] => elements.filter((each) => each.is(name));
  const readMeasures = (given: Element[], taken: readonly string[], within?: MeasuredClass): Measures => {
    const texts = given.map((each) => each.leaf({ name: TEXT, value: TEXT, unit: TEXT }, "name", "value"));
    const names = given.map((element, at) => ({ element, name: texts[at].name }));
    checkColumnNames(taken, names);
    const compiled = texts.map((text, at) => inExpression(given[at], "value", () => formulas.measure(text, within)));
    return [texts, compiled.map(({ name, unit }) => ({ name, unit }))];
  };

  const quit = named("quit").map((element) => {
    const { when } = element.leaf({ when: TEXT }, "when");
    inExpression(element, "when", () => formulas.condition(when));
    return when;
  });
  const [written, writtenColumns] = readMeasures(named("measure"), taken);
  const isUnwritten = ({ name }: { name: string }): boolean =>
    !written.some((each) => sameName(each.name, name) || each.value === name);
  const [declared, declaredColumns] = declaredMeasures(plan.measures?.filter(isUnwritten), taken, ".end");
  const [series] = named("series").map((element) => {
    const { every } = element.read({ every: { default: "1" } });
    const steps = element.attempt("every", () => wholeSteps(/^[\d.]+$/.test(every) ? `${every} steps` : every, plan));
    const given = element.children("measure");
    const [measures, columns] =
      given.length > 0
        ? readMeasures(given, SERIES_COLUMNS)
        : declaredMeasures(plan.measures, SERIES_COLUMNS, ".value");
    if (measures.length === 0) element.fail("<series> needs some <measure> elements");
    return { every: steps, measures, columns };
  });
  const events = new Map<string, ResultColumn>();
  const deaths = named("deaths").map((element) => {
    const { of } = element.read({ of: TEXT }, "of");
    const kind = inExpression(element, "of", () => formulas.objectKind(of));
    const [measures, columns] = readMeasures(element.children("measure"), EVENT_COLUMNS, kind);
    for (const column of columns) {
      if ((events.get(column.name) ?? column).unit !== column.unit)
        element.fail(`"${column.name}" has another unit here than in the <deaths> above`);
      events.set(column.name, column);
    }
    return { of, measures };
  });
  return {
    protocol: {
      quit: quit[0],
      measures: [...declared, ...written],
      series: series && { every: series.every, measures: series.measures },
      deaths,
      events: named("event").map((element) => readEvent(element, prepared)),
    },
    measures: [...declaredColumns, ...writtenColumns],
    series: series?.columns,
    events: deaths.length > 0 ? [...events.values()] : undefined,
  };
}

/** An event after the last step would give results that only seem to show its effect. */
export function checkEventTimes(elements: readonly Element[], plan: Plan): void {
  for (const element of elements.filter((each) => each.is("event"))) {
    const first = ["at", "from", "every"].find((name) => element.text(name));
    if (!first || Math.round(stepsIn(element.text(first), plan)) <= plan.steps) continue;
    const seconds = Number(((plan.steps * plan.step) / plan.ticksPerSecond).toPrecision(12));
    const hint = 'Make the runs longer with <set key="steps" value="..."/>.';
    element.fail(`a run ends before that, after ${plan.steps} steps or ${seconds} s`, first, hint);
  }
}

function wholeSteps(text: string, plan: Plan): number {
  const steps = stepsIn(text, plan);
  if (steps < 0.5 || Math.abs(steps - Math.round(steps)) > 1e-6)
    throw new UserError(`"${text}" is not a whole number of steps`);
  return Math.round(steps);
}

function readEvent(element: Element, { plan, model }: Prepared): EventRule {
  const { at, from, to, every, rate, set, value, send, parameters } = element.leaf(EVENT);
  const steps = (name: string): number => element.attempt(name, () => stepsIn(element.text(name), plan));
  for (const name of ["at", "from", "to", "every"]) if (element.text(name)) steps(name);
  if (at ? from || to || every || rate : every ? rate : !rate && !(from && to))
    element.fail('an <event> needs one of "at", "every", "rate", or "from" with "to"');
  if (every && steps("every") < 1 - 1e-9) element.fail("this is shorter than a step", "every");
  if (from && to && steps("to") < steps("from")) element.fail('this is before "from"', "to");
  if (!set === !send) element.fail('an <event> needs either "set" or "send"');
  if (element.text(set ? "parameters" : "value")) element.fail('"set" goes with "value", and "send" with "parameters"');

  const parsed = (): Record<string, unknown> => parseJson(parameters, "this is not JSON") as Record<string, unknown>;
  const command = set
    ? element.attempt("set", () => checkSetting(plan, set, value))
    : { send, parameters: element.attempt("parameters", parsed) };
  if ("send" in command) element.attempt("send", () => encodeInteraction(model, send, command.parameters));
  const rule = { at, from, to, every, rate, command };
  element.attempt(every ? "every" : "rate", () => commandsOf([rule], plan));
  return rule;
}

/** Points at the faulty word of an expression. */
function inExpression<T>(element: Element, attribute: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return fail(error.message, partOfValue(element.place(attribute), error.span), error.hint);
  }
}
