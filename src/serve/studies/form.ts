import { dirname } from "node:path";
import { DiagnosticError, locate, UserError, withRewordedError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import { escapeXml } from "../../formats/xml/write.js";
import { formatValue, parseValue, type NumberParameter, type Parameter } from "../../settings/parameters.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { EXPERIMENT_FORMAT, type Experiment } from "../../experiment/file/read.js";
import { nameFrom } from "../../launcher/model/files.js";
import { prepareScenario } from "../../experiment/prepare-scenario.js";
import { withDecimalPoint } from "../../ui/web/typed-number.js";
import { FieldError, type RequestFields } from "../fields.js";
import { settableIn } from "./form-choices.js";
import { capital, pageMessage, titleOf } from "./page-message.js";
import type { Project } from "../project.js";
import { writeFile } from "../../formats/stored-files.js";

/** A form is checked at each change, and its values are listed for that. */
const MAX_POINTS = 1000;
const MAX_SAMPLES = 16_384;
const DESIGN_SIZES = new Map([
  ["sobol", "samples"],
  ["morris", "paths"],
]);

/** A part of the form: what the page knows it by, what the user does, and what to do about a mistake in it. */
type FormPart = { readonly field: string; readonly title: string; readonly remedy: string };
/** One line of the file, and the part of the form that it came from. */
type Line = readonly [text: string, part: FormPart];

const ROW_REMEDY = "Change it, or remove its row.";
const SCENARIO = { field: "scenario", title: "Scenario", remedy: "Choose another scenario, or other values." };
const QUIT = { field: "quit", title: "End a run early when", remedy: "Change it, or empty the box." };

const wholePart = (field: string, title: string, example: number): FormPart => ({
  field,
  title,
  remedy: `Type a whole number, such as ${example}.`,
});

/** Writes the page's form as an experiment file, and reads that. A form can produce only the elements below. */
export async function readForm(project: Project, form: RequestFields, name: string, file: string): Promise<Experiment> {
  const scenario = project.scenario(form.text("scenario"));
  const prepared = await prepareScenario(scenario);
  const settable = settableIn(prepared);
  const whole = (part: FormPart, least: number, most = Infinity): string =>
    within(part, () => String(valueOf(form.text(part.field), { integer: true, range: [least, most] })));
  const steps = wholePart("steps", "Steps", prepared.config.run.steps || 100);
  const replicates = wholePart("replicates", "Replicates", 10);
  const head = {
    version: String(EXPERIMENT_FORMAT),
    name,
    scenario: nameFrom(dirname(file), scenario),
    replicates: whole(replicates, 1),
    seed: whole(wholePart("seed", "Seed", 1), 0),
    paired: form.boolean("paired") ? "true" : "",
  };

  const design = form.text("design");
  const size = DESIGN_SIZES.get(design);
  const rows = form.list("parameters").map((row): Line => {
    const part = { field: row.field!, title: titleOf(row.text("key")), remedy: ROW_REMEDY };
    return [within(part, () => parameterLine(row, settable, size !== undefined)), part];
  });
  const [fixed, varied] = ["<set", "<vary"].map((start) => rows.filter(([text]) => text.trim().startsWith(start)));
  if (size) {
    if (varied.length === 0) throw new FieldError("Parameters: add those to study, each with a range.", "parameters");
    const part = wholePart("samples", capital(size), design === "sobol" ? 256 : 20);
    varied.unshift([`  <${design} ${size}="${whole(part, 2, MAX_SAMPLES)}">`, part]);
    varied.push([`  </${design}>`, part]);
  }
  const measures = form.list("measures").map((row): Line => {
    const [name, value] = [row.text("name"), row.text("value")];
    const part = { field: row.field!, title: `Measure ${name}`.trim(), remedy: ROW_REMEDY };
    if (!name || !value) throw mistakeIn(part, `its ${name ? "formula" : "name"} is empty`);
    return [element("measure", { name, value }), part];
  });
  const lines: Line[] = [
    [`<experiment${attributes(head)}>`, SCENARIO],
    [element("set", { key: "steps", value: whole(steps, 1) }), steps],
    ...fixed,
    ...varied,
    ...(form.text("quit") ? [[element("quit", { when: form.text("quit") }), QUIT] as const] : []),
    ...measures,
    ["</experiment>", SCENARIO],
  ];
  if (measures.length === 0) throw new FieldError("Choose something to measure.", "measures");
  writeFile(file, lines.map(([text]) => `${text}\n`).join(""), { flush: true });
  return project.read(file).catch((error: unknown) => {
    const [first] = error instanceof DiagnosticError ? error.diagnostics : [];
    if (!first) throw error;
    const { message, hint, place } = first;
    if (/^replicates:| runs, and the limit/.test(message))
      throw mistakeIn(
        { ...replicates, remedy: "Take fewer replicates or values." },
        message.replace(/^replicates: /, ""),
      );
    const part = place?.source.file === shortPath(file) ? lines[locate(place).line - 1][1] : SCENARIO;
    throw mistakeIn(part, pageMessage(message, hint));
  });
}

function parameterLine(row: RequestFields, settable: readonly DeclaredSetting[], isSampled: boolean): string {
  const setting = settable.find(({ key }) => key === row.text("key"));
  if (!setting) throw new UserError(`"${row.text("key")}" is not a parameter that this page can set`);
  const { key, parameter } = setting;
  // A <vary> parses its values, and a <set> does not. So no text of the page's ever becomes a setting as it is.
  const parsed = (text: string): string => formatValue(valueOf(text, parameter), parameter);
  if (row.has("value")) return element("set", { key, value: parsed(row.text("value")) });
  if (row.has("values")) {
    const values = row.text("values");
    if (!values && typeof setting.value !== "number") throw new UserError("nothing is ticked");
    if (!/[,;]|\d\s+[-+.]?\d/.test(values)) return element("set", { key, value: parsed(values) });
    if (values.includes(";") && typeof setting.value === "number")
      return element("vary", { key, values: values.split(";").map(withPoint).join("; ") });
    if (/\d,\d/.test(values) && typeof setting.value === "number" && !(parameter as NumberParameter).integer)
      throw new UserError(`"${values}" is ambiguous. Is a comma a decimal point, or does it part two values?`);
    return element("vary", { key, values });
  }
  const [from, to] = ["from", "to"].map((end) => parsed(row.text(end)));
  if (!(parseFloat(from) < parseFloat(to)))
    throw new UserError(`a range goes from the smaller value to the larger, and this goes from ${from} to ${to}`);
  const points = isSampled ? "" : String(valueOf(row.text("points"), { integer: true, range: [2, MAX_POINTS] }));
  return element("vary", { key, from, to, points, scale: row.text("scale") === "log" ? "log" : "" });
}

function valueOf(text: string, parameter: Parameter): ReturnType<typeof parseValue> {
  if (!text) throw new UserError("a box is empty");
  return parseValue(["string", "boolean"].includes(typeof parameter.default) ? text : withPoint(text), parameter);
}

function withPoint(text: string): string {
  try {
    return withDecimalPoint(text);
  } catch (error) {
    throw new UserError((error as Error).message);
  }
}

const within = <T>(part: FormPart, work: () => T): T => withRewordedError(work, (message) => mistakeIn(part, message));

/** A message that ends in a question has its remedy. */
const mistakeIn = ({ field, title, remedy }: FormPart, message: string): FieldError =>
  new FieldError(`${title}: ${pageMessage(message, message.endsWith("?") ? "" : remedy)}`, field);

const element = (name: string, values: Record<string, string>): string => `  <${name}${attributes(values)}/>`;

const attributes = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([name, text]) => (text ? ` ${name}="${escapeXml(text)}"` : ""))
    .join("");
