/** Checks what the page sends, and turns it into the commands' flags. */
import { positiveQuantity } from "../../analysis/options.js";
import { withRewordedError } from "../../diagnostics/diagnostic.js";
import { FIT_RUNS, type FitRequest } from "../../fit/request.js";
import { parseValue } from "../../settings/parameters.js";
import { flagOf, RECORDING_SETTINGS, recordingOptions } from "../../tracks/settings.js";
import { FieldError, type RequestFields } from "../fields.js";
import {
  CLEANING_STEPS,
  FIELD_LABELS,
  FIT_FIELDS,
  READING_FIELDS,
  RECORDING_FIELDS,
} from "../page/recordings/fields.js";
import { tankFault } from "../page/recordings/geometry.js";
import type { DrawnTank, RecordingChoices, TrackPoint } from "../page/recordings/protocol.js";

type Texts = Readonly<Record<string, string>>;

const SHAPES = ["rectangle", "circle", "polygon"] as const;
const MEASURING_UNITS: Texts = { interval: "s", boutSpeed: "cm/s", groupDistance: "cm", maxLag: "s" };
const FIT_SETTINGS = {
  runs: { default: 0, integer: true, range: FIT_RUNS },
  length: { default: 0, unit: "s", range: [0.1, 1e6] },
  seed: { default: 0, integer: true, range: [0, Number.MAX_SAFE_INTEGER] },
} as const;

export const FIRST_CHOICES: RecordingChoices = {
  fields: Object.fromEntries(CLEANING_STEPS.map((step) => [step, "true"])),
};

const isSwitch = (name: string): boolean =>
  name === "raw" || (RECORDING_SETTINGS as Record<string, { default: unknown }>)[name]?.default === false;

/** In the order of `among`, so that equal choices have equal text. */
const picked = (texts: Texts, among: object): Texts =>
  Object.fromEntries(Object.keys(among).flatMap((name) => (texts[name] ? [[name, texts[name]]] : [])));

export const readingOf = ({ fields }: RecordingChoices): Texts => picked(fields, READING_FIELDS);

const checked = <T>(name: string, read: () => T): T =>
  withRewordedError(
    read,
    (message) => new FieldError(`${FIELD_LABELS[name]}: ${message.replace(/^--.*?: /, "")}`, name),
  );

export function changedChoices(old: RecordingChoices, request: RequestFields): RecordingChoices {
  const fields = { ...old.fields };
  const given = request.has("fields") ? request.part("fields") : undefined;
  for (const name of Object.keys(RECORDING_FIELDS).filter((each) => given?.has(each))) {
    const text = (fields[name] = given!.text(name));
    if (!text) continue;
    if (isSwitch(name)) fields[name] = text === "true" ? text : "";
    else if (name in READING_FIELDS) checked(name, () => recordingOptions({ [name]: text }));
    else checked(name, () => positiveQuantity(name, text, MEASURING_UNITS[name]));
  }
  const mark = request.has("mark") ? pointsIn(request, "mark") : old.mark;
  return {
    fields: picked(fields, RECORDING_FIELDS),
    tank: request.has("tank") ? tankIn(request) : old.tank,
    mark: mark?.length === 2 ? mark : undefined,
  };
}

const pointsIn = (request: RequestFields, name: string): TrackPoint[] =>
  request.list(name).map((point) => ({ x: point.number("x"), y: point.number("y") }));

function tankIn(request: RequestFields): DrawnTank | undefined {
  const given = request.part("tank");
  const shape = SHAPES.find((each) => each === given.text("shape"));
  const tank = shape && { shape, points: pointsIn(given, "points") };
  const fault = tank && tankFault(tank);
  if (fault) throw new FieldError(fault, "tank");
  return tank;
}

export function fitFieldsIn(request: RequestFields): Texts {
  const given = request.part("fields");
  const texts = picked(Object.fromEntries(Object.keys(FIT_FIELDS).map((name) => [name, given.text(name)])), FIT_FIELDS);
  fitOptionsOf(texts);
  return texts;
}

export const fitOptionsOf = (texts: Texts): Pick<FitRequest, keyof typeof FIT_FIELDS> =>
  Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [
      name,
      checked(name, () => parseValue(text, FIT_SETTINGS[name as keyof typeof FIT_SETTINGS])),
    ]),
  );

/** A fit cleans unless it is told not to. */
export const isRaw = (texts: Texts): boolean => !CLEANING_STEPS.some((step) => texts[step]);

/** The words of a command line. A setting with no text is left out. */
export function flagsOf(texts: Readonly<Record<string, string | undefined>>): string[] {
  const isClean = CLEANING_STEPS.every((step) => texts[step]);
  return Object.entries(texts).flatMap(([name, text]) => {
    const flag = `--${flagOf(name)}`;
    if (isClean && CLEANING_STEPS.some((step) => step === name)) return name === CLEANING_STEPS[0] ? ["--clean"] : [];
    if (!text) return [];
    return isSwitch(name) ? [flag] : text.startsWith("-") ? [`${flag}=${text}`] : [flag, text];
  });
}
