import { inTurns } from "../../../system/in-turns.js";
import { byId, setText } from "../../../ui/web/page/dom.js";
import { addressOf } from "../address.js";
import { call, latest } from "../connection.js";
import { askUser, complain, setOptions, showText } from "../elements.js";
import type { CallError } from "../messages.js";
import { keepForm, offerScenarios, readForm, setOrigin, type StudyOrigin } from "./form.js";
import type { Checked, ExperimentDraft, StudyEstimate } from "./protocol.js";
import { counted, listed, sizeOf } from "../labels.js";

const TYPING_MILLISECONDS = 250;
const start = byId<HTMLButtonElement>("start");
const file = byId<HTMLSelectElement>("file");

/** What Start would submit. Its ticket lasts until it is answered, so a second press after a lost answer adds nothing. */
let ready: { draft: ExperimentDraft; runs: number; estimate: Promise<StudyEstimate | undefined> } | undefined;
const inTurn = inTurns();
let ticket = newTicket();
let typing: number | undefined;

function newTicket(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

const check = latest(async (isStale) => {
  const isWanted = (): boolean => !isStale() && typing === undefined;
  try {
    if (byId("form").hidden && !file.value)
      throw new Error("This project has no experiment files yet. Fill in the form instead.");
    const draft = byId("form").hidden ? { file: file.value } : { form: await readForm() };
    const checked = await call("check", draft);
    if (!isWanted()) return;
    ready = { draft, runs: checked.runs, estimate: estimateOf(draft) };
    showPlan(checked);
  } catch (error) {
    if (isWanted()) showPlan(undefined, error as CallError);
  }
});

function estimateOf(draft: ExperimentDraft): Promise<StudyEstimate | undefined> {
  const unknown = ({ message }: Error): StudyEstimate => ({ isLarge: true, warning: message });
  return inTurn(async () => {
    if (ready?.draft !== draft) return undefined;
    const answer = await call("estimate", draft).catch(unknown);
    if (ready?.draft !== draft) return undefined;
    showText("expected", costOf(answer));
    showText("warning", answer.warning);
    return answer;
  });
}

function costOf({ expected }: StudyEstimate): string {
  if (!expected) return "Its time and size are not known.";
  const { atLeast, time, workers, bytes } = expected;
  return `${atLeast ? "At least" : "About"} ${time} on ${counted(workers, "worker")}, and ${sizeOf(bytes)} of results.`;
}

function withdraw(): void {
  ready = undefined;
  start.disabled = true;
  byId("plan").ariaBusy = "true";
}

function showPlan(checked?: Checked, refusal?: CallError): void {
  byId("plan").ariaBusy = "false";
  start.disabled = byId("as-file").hidden = !checked;
  setText(byId("count"), checked ? counted(checked.runs, "run") : "Not ready");
  showText("sum", checked && `${counted(checked.settings, "setting")} × ${counted(checked.replicates, "replicate")}`);
  setText(byId("text"), checked?.text ?? "");
  showText("expected", checked && "Timing a few trial runs…");
  showText("warning", "");
  byId("columns").replaceChildren(
    ...listed("Varies", checked?.varied),
    ...listed("Fixed", checked?.fixed),
    ...listed("Measures", checked?.measures),
  );

  const message = refusal?.message ?? "";
  // A form that is only unfinished has nothing wrong with it.
  const isUnfinished = refusal?.field === "measures" || refusal?.field === "parameters";
  const className = isUnfinished ? "faint" : message.includes("\n") ? "problem source" : "problem";
  Object.assign(byId("mistake"), { textContent: message, hidden: !refusal, className });
  for (const part of byId("form").querySelectorAll<HTMLElement>("[data-field]"))
    part.classList.toggle("wrong", !isUnfinished && part.dataset.field === refusal?.field);
}

function changed(): void {
  withdraw();
  keepForm();
  ticket = newTicket();
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = undefined;
    check();
  }, TYPING_MILLISECONDS);
}

byId("draft").oninput = changed;

function useFile(isFile: boolean): void {
  byId("by-form").ariaPressed = String((byId("from-file").hidden = !isFile));
  byId("by-file").ariaPressed = String((byId("form").hidden = isFile));
  byId<HTMLDetailsElement>("as-file").open = isFile;
}

for (const id of ["by-form", "by-file"]) {
  byId(id).onclick = () => {
    useFile(id === "by-file");
    changed();
  };
}

/** Opens the form, with a model's present settings. */
export function startStudyFrom(origin: StudyOrigin): void {
  useFile(false);
  setOrigin(origin);
  location.hash = addressOf("studies");
}

start.onclick = async () => {
  const { draft, runs, estimate } = ready!;
  start.disabled = true;
  const known = await estimate;
  // The form has been changed meanwhile.
  if (!known || ready?.draft !== draft) return;
  const question = `It has ${counted(runs, "run")}. ${costOf(known)} You can pause or cancel it at any time.`;
  if (known.isLarge && !(await askUser("Start a large study?", question, "Start it"))) {
    start.disabled = !ready;
    return start.focus();
  }
  withdraw();
  try {
    const { id } = await call("submit", { ...draft, ticket });
    ticket = newTicket();
    // The name is in use now.
    if ("form" in draft) byId<HTMLInputElement>("name").value = "";
    keepForm();
    location.hash = addressOf("studies", id);
  } catch (error) {
    complain(error as Error);
    check();
  }
};

/** The project's files may have changed since the form was last shown. */
export async function refreshComposer(): Promise<void> {
  withdraw();
  try {
    const { scenarios, files } = await call("catalogue", {});
    offerScenarios(scenarios);
    setOptions(file, files);
    check();
  } catch (error) {
    showPlan(undefined, error as CallError);
  }
}
