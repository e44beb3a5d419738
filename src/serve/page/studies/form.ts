import { groupBy } from "../../../system/group-by.js";
import { brief, byId, make, setText } from "../../../ui/web/page/dom.js";
import { option, setOptions, showText } from "../elements.js";
import { setUpAdder } from "./pick-list.js";
import { call } from "../connection.js";
import { formulaRow, measureName, measureRow, parameterRow, savedMeasureRow } from "./form-rows.js";
import type { FormRow, MeasureRow, ParameterRow } from "./form-rows.js";
import type { Form, FormParameter, MeasureOffer, ScenarioOffer } from "./protocol.js";

/** A model's present settings. `set` is as for `--set`, and may hold `seed` and `steps`. */
export interface StudyOrigin {
  readonly scenario: string;
  readonly set: Readonly<Record<string, string>>;
}

const FORMULA = "formula";
/** The last scenario, and each scenario's form, are kept for as long as the tab is open. */
const STORED = "fusim.study";
const BOXES = { name: "", steps: "", replicates: "10", seed: "1", quit: "", design: "", samples: "" } as const;
const BOX_IDS = Object.keys(BOXES) as (keyof typeof BOXES)[];
const SAMPLES: Readonly<Record<string, readonly [title: string, usual: string]>> = {
  sobol: ["Samples", "256"],
  morris: ["Paths", "20"],
};

const input = (id: string): HTMLInputElement => byId(id);
const scenario = byId<HTMLSelectElement>("scenario");
const addParameter = byId<HTMLSelectElement>("add-parameter");
const addMeasure = byId<HTMLSelectElement>("add-measure");

let shown: { name: string; offer: ScenarioOffer } | undefined;
let origin: StudyOrigin | undefined;
let parameters: ParameterRow[] = [];
let measures: MeasureRow[] = [];

setUpAdder("add-parameter", (key) => {
  const offer = shown?.offer.parameters.find((each) => each.key === key);
  if (!offer) return;
  add(parameters, "parameters", parameterRow(offer));
  if (input("design").value) parameters.at(-1)!.useRange?.();
});

setUpAdder("add-measure", (name) => {
  const offers = shown?.offer.measures ?? [];
  const offer = offers.find((each) => each.name === name);
  add(measures, "measures", offer ? measureRow(offer) : formulaRow({ name: "own", value: offers[0].value }));
});

input("design").oninput = () => {
  const design = SAMPLES[input("design").value];
  input("samples").value = design?.[1] ?? "";
  if (design) for (const row of parameters) row.useRange?.();
  // Each sample is a setting of its own, and two runs of it tell the noise.
  const [from, to] = design ? [BOXES.replicates, "2"] : ["2", BOXES.replicates];
  if (input("replicates").value === from) input("replicates").value = to;
};

function add<Row extends FormRow<unknown>>(rows: Row[], id: string, row: Row): void {
  rows.push(row);
  byId(id).append(row.element);
}

export function offerScenarios(names: readonly string[]): void {
  const wanted = origin?.scenario ?? (scenario.value || sessionStorage.getItem(STORED));
  setOptions(scenario, names);
  if (wanted && names.includes(wanted)) scenario.value = wanted;
}

/** The form takes these as its fixed values when it is next read. */
export function setOrigin(next: StudyOrigin): void {
  origin = next;
}

/** What the form holds. If its scenario is another than before, it first gets that one's parameters and measures. */
export async function readForm(): Promise<Form> {
  const name = scenario.value;
  if (shown?.name !== name || origin?.scenario === name) {
    shown = undefined;
    byId<HTMLFieldSetElement>("details").disabled = input("name").disabled = input("steps").disabled = true;
    for (const id of ["parameters", "measures"]) byId(id).replaceChildren();
    show(name, await call("scenario", { scenario: name }));
  }
  return keepForm()!;
}

/** Reads the form as it is shown, and remembers it. */
export function keepForm(): Form | undefined {
  if (!shown) return undefined;
  parameters = numbered(parameters, "parameters");
  measures = numbered(measures, "measures");
  const boxes = Object.fromEntries(BOX_IDS.map((id) => [id, input(id).value])) as Pick<Form, keyof typeof BOXES>;
  const form = {
    scenario: shown.name,
    ...boxes,
    paired: input("paired").checked,
    parameters: parameters.map((row) => row.read()),
    measures: measures.map((row) => row.read()),
  };
  sessionStorage.setItem(STORED, form.scenario);
  sessionStorage.setItem(`${STORED}.${form.scenario}`, JSON.stringify(form));
  for (const each of addParameter.options) each.disabled = form.parameters.some(({ key }) => key === each.value);
  const seconds = Number(form.steps) * shown.offer.step;
  setText(byId("length"), seconds > 0 ? `${brief(seconds)} s of simulated time` : "");
  byId("form").dataset.design = form.design;
  byId("sampling").hidden = !form.design;
  setText(byId("samples-title"), SAMPLES[form.design]?.[0] ?? "");
  return form;
}

/** The rows that have not been removed, each with the name that a refusal knows it by. */
function numbered<Row extends FormRow<unknown>>(rows: readonly Row[], field: string): Row[] {
  const left = rows.filter(({ element }) => element.isConnected);
  left.forEach(({ element }, index) => (element.dataset.field = `${field}.${index}`));
  return left;
}

function show(name: string, offer: ScenarioOffer): void {
  shown = { name, offer };
  byId<HTMLFieldSetElement>("details").disabled = input("name").disabled = input("steps").disabled = false;
  showText("origin-note", "");
  let saved = JSON.parse(sessionStorage.getItem(`${STORED}.${name}`) ?? "{}") as Partial<Form>;
  if (origin?.scenario === name) [saved, origin] = [withOrigin(saved, origin, offer), undefined];
  for (const id of BOX_IDS) input(id).value = saved[id] ?? (id === "steps" ? String(offer.steps) : BOXES[id]);
  input("paired").checked = saved.paired ?? false;
  for (const each of saved.parameters ?? []) {
    const own = offer.parameters.find(({ key }) => key === each.key);
    if (own) add(parameters, "parameters", parameterRow(own, each));
  }
  for (const each of saved.measures ?? []) add(measures, "measures", savedMeasureRow(offer.measures, each));

  input("name").placeholder = name;
  setText(byId("quit-example"), `Optional, such as ${offer.measures[0].value} = 0`);
  const keys = offer.parameters.map(({ key, label, unit }) => ({ of: key.split(".")[0], name: key, label, unit }));
  const offers = offer.measures.map((each) => ({ ...each, label: measureName(each) }));
  addParameter.replaceChildren(option("", "Add a parameter…"), ...grouped(keys));
  addMeasure.replaceChildren(
    option("", "Add a measure…"),
    ...grouped(offers),
    option(FORMULA, "A formula of your own"),
  );
}

/** Options under the heading of what they are `of`. */
function grouped(offers: readonly Omit<MeasureOffer, "value">[]): HTMLOptGroupElement[] {
  return [...groupBy(offers, ({ of }) => of)].map(([heading, members]) => {
    const options = members.map(({ name, label, unit }) => option(name, unit ? `${label} (${unit})` : label));
    return make("optgroup", { label: heading }, ...options);
  });
}

/** The saved form with the model's settings in the place of its fixed values. */
function withOrigin(
  saved: Partial<Form>,
  { set: { seed, steps, ...set } }: StudyOrigin,
  offer: ScenarioOffer,
): Partial<Form> {
  const isVaried = (each: FormParameter): boolean =>
    "values" in each ? /[,;]|\d\s+\d/.test(each.values) : "from" in each;
  const varied = (saved.parameters ?? []).filter((each) => isVaried(each) && !Object.hasOwn(set, each.key));
  const given = Object.entries(set).map(([key, value]) => ({
    key,
    value,
    own: offer.parameters.find((each) => each.key.toLowerCase() === key.toLowerCase()),
  }));
  const fixed = given.flatMap(({ own, value }) => {
    const bare = own?.unit && value.endsWith(` ${own.unit}`) ? value.slice(0, -own.unit.length - 1) : value;
    return own && bare !== own.value ? [{ key: own.key, value: bare }] : [];
  });
  const lost = given.filter(({ own }) => !own).map(({ key }) => key);
  if (lost.length > 0) showText("origin-note", `A study cannot set ${lost.join(", ")}. It takes the scenario's own.`);
  return { ...saved, seed: seed ?? saved.seed, steps: steps ?? saved.steps, parameters: [...fixed, ...varied] };
}
