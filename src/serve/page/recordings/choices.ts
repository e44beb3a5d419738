/** The fields for reading, cleaning and measuring. Each is saved when it is left. */
import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { withDecimalPoint } from "../../../ui/web/typed-number.js";
import { selectOf } from "../elements.js";
import { CLEANING_STEPS, FIELD_LABELS, RECORDING_FIELDS } from "./fields.js";
import type { RecordingView } from "./protocol.js";
import { change, opened } from "./state.js";

const SWITCHES: readonly string[] = [...CLEANING_STEPS, "flipY"];
const NAMES = /Column$|^bodyPart$/;
const PLACEHOLDERS: Readonly<Record<string, string>> = {
  scale: "0.05, 60/1200 or 1 mm",
  frameColumn: "Its name or number",
  bodyPart: "The centre",
  minLikelihood: "From 0 to 1",
  maxSpeed: "From the data",
  maxGap: "0.5 s",
  smooth: "Such as 0.2 s",
  from: "Such as 10 s",
  to: "Such as 2 min",
  interval: "Each frame",
  boutSpeed: "Half the mean speed",
  groupDistance: "From the data",
  maxLag: "2 s",
  runs: "Up to 2000",
  length: "As the recording",
  seed: "1",
};
const DECIMAL_MARKS = { "": "As the file shows", point: "Point: 1,200.5", comma: "Comma: 1.200,5" };

export interface RecordingField {
  readonly box: HTMLInputElement | HTMLSelectElement;
  /** Throws if a number can be read in two ways. */
  read(): string;
  write(text: string): void;
  complain(message: string): void;
}

const fields = new Map(Object.keys(RECORDING_FIELDS).map((name) => [name, fieldIn(name)]));
let shown: Pick<RecordingView, "id" | "added" | "choices"> | undefined;

/** Makes a field in the place that the HTML keeps for it. */
export function fieldIn(name: string): RecordingField {
  const [id, isSwitch] = [`rec-${name}`, SWITCHES.includes(name)];
  const [type, placeholder] = [isSwitch ? "checkbox" : "text", PLACEHOLDERS[name] ?? ""];
  const input = make("input", { type, placeholder, autocomplete: "off" });
  const box = Object.assign(name === "decimalMark" ? selectOf(DECIMAL_MARKS) : input, { id });
  const label = make("label", { htmlFor: id }, FIELD_LABELS[name]);
  const complaint = make("small", { id: `${id}-fault`, className: "rec-fault", role: "alert" });
  box.setAttribute("aria-describedby", complaint.id);
  const place = document.querySelector(`[data-recording-field="${name}"]`)!;
  place.className = isSwitch ? "rec-switch" : "field";
  place.prepend(...(isSwitch ? [box, label] : [label, box]), complaint);
  return {
    box,
    read: () => (isSwitch ? (input.checked ? "true" : "") : NAMES.test(name) ? box.value : withDecimalPoint(box.value)),
    write: (text) => (isSwitch ? (input.checked = text === "true") : (box.value = text)),
    complain: (message) => setText(complaint, message),
  };
}

for (const [name, field] of fields) {
  field.box.onchange = async () => {
    try {
      field.complain("");
      await change({ fields: { [name]: field.read() }, ...(name === "scale" && { mark: [] }) });
    } catch (error) {
      // A box shows only what the results are made with.
      field.write(opened.view?.choices.fields[name] ?? "");
      field.complain((error as Error).message);
    }
  };
}

export function showChoices(view: RecordingView): void {
  const { choices, facts, problem, products } = view;
  const old = shown?.id === view.id && shown.added === view.added ? shown : undefined;
  const asked = (problem ?? products?.report.problem)?.fields ?? [];
  for (const [name, field] of fields) {
    if (!old || old.choices.fields[name] !== choices.fields[name]) field.write(choices.fields[name] ?? "");
    if (!old) field.complain("");
    const isAsked = asked.includes(name);
    const details = field.box.closest("details");
    if (details && isAsked && field.box.ariaInvalid !== "true") details.open = true;
    field.box.ariaInvalid = String(isAsked);
  }
  const rate = facts && !choices.fields.recordedFps ? `${Number(facts.rate.toPrecision(5))}` : "";
  byId<HTMLInputElement>("rec-recordedFps").placeholder =
    rate && `${rate}, ${facts!.rateAssumed ? "assumed" : "from the file"}`;
  shown = view;
}
