/** The fit of the open recording: its button, progress, estimates, and the real fish beside the simulated. */
import { brief, byId, inWords, setText } from "../../../ui/web/page/dom.js";
import { changeTest, commandIn, showItem, showItems, showText, tableOf } from "../elements.js";
import type { CallError } from "../messages.js";
import { startStudyFrom } from "../studies/compose.js";
import { call } from "../connection.js";
import { openViewer } from "../viewer.js";
import { fieldIn } from "./choices.js";
import { FIT_FIELDS } from "./fields.js";
import { outsideNote } from "./geometry.js";
import { RecordingPlayback } from "./playback.js";
import type { FitEstimateView, RecordingFitView, RecordingView } from "./protocol.js";
import { downloadLink, linkTo, listItem, opened, showReport, tracksLoader } from "./state.js";
import { TrackCanvas, type TrackScene } from "./track-canvas.js";

const pictures = ["The real fish", "The simulated fish"].map((label) => new TrackCanvas(label, { showsPaths: false }));
const playback = new RecordingPlayback(pictures);
const showFitCommand = commandIn("rec-fit-command", "The command that repeats this fit");
const showRunCommand = commandIn("rec-run-command", "The command that repeats this simulation");
const fields = new Map(Object.keys(FIT_FIELDS).map((name) => [name, fieldIn(name)]));
const isOtherFit = changeTest();
let simulated: ReturnType<typeof tracksLoader>;

async function act(work: (id: string) => Promise<unknown>): Promise<void> {
  for (const field of fields.values()) field.complain("");
  showText("rec-fit-refusal", "");
  try {
    await work(opened.view!.id);
  } catch (error) {
    const { message, field: name = "" } = error as CallError;
    const field = fields.get(name);
    if (!field) return showText("rec-fit-refusal", message);
    field.complain(message);
    field.box.closest("details")!.open = true;
    field.box.focus();
  }
}

export function setUpFit(again: () => void): void {
  simulated = tracksLoader(again);
  byId("rec-real").append(pictures[0].element);
  byId("rec-simulated").append(pictures[1].element);
  byId("rec-pair").after(playback.element);
  const typed = (): Record<string, string> =>
    Object.fromEntries([...fields].map(([name, field]) => [name, field.read()]));
  byId("rec-fit").onclick = () => act((id) => call("fitRecording", { id, fields: typed() }));
  byId("rec-cancel").onclick = () => act((id) => call("cancelFit", { id }));
  byId("rec-restore").onclick = () => act((id) => call("restoreFitChoices", { id }));
  const scenario = (): string => opened.view!.fit!.result!.scenario;
  byId("rec-watch").onclick = () => openViewer("runModel", { scenario: scenario() });
  byId("rec-study").onclick = () => startStudyFrom({ scenario: scenario(), set: {} });
  byId("rec-fit-details").ontoggle = again;
}

function progressText({ status, progress }: RecordingFitView): string {
  if (status === "cancelled") return "The fit was stopped. With the same settings it goes on from there.";
  if (status !== "running") return "";
  if (!progress) return "Starting the fit…";
  const { done, runs, timeLeft } = progress;
  if (done === runs) return "Running the fitted model, and writing the report…";
  return `${done} of ${runs} runs${timeLeft ? `, ${timeLeft} left` : ""}`;
}

function estimatesTable(estimates: readonly FitEstimateView[]): HTMLElement {
  const rows = estimates.map(({ key, estimate, low, high, unit = "", settled, atEdge }) => {
    const remark = !settled ? "not settled" : atEdge ? `at the ${atEdge} edge` : "";
    return [inWords(key.split(".").at(-1)!), brief(estimate), `${brief(low)} to ${brief(high)}`, unit, remark];
  });
  const head = ["Parameter", "Estimate", "95% interval", "Unit", "Remark"];
  const table = tableOf({ title: "", head, labels: 1, rows });
  table.querySelectorAll<HTMLElement>("tbody tr").forEach((row, at) => (row.title = estimates[at].key));
  return table;
}

export function showFit(view: RecordingView, real: TrackScene | undefined, isSeen: boolean): void {
  const { facts, problem, choices } = view;
  const fit = view.fit?.isOutdated ? undefined : view.fit;
  if (isOtherFit(view.id, view.added, view.fit?.fields)) {
    for (const [name, field] of fields) {
      field.write(view.fit?.fields[name] ?? "");
      field.complain("");
    }
    showText("rec-fit-refusal", "");
  }
  const lacks = [
    facts?.rateAssumed &&
      `The file has no times, so ${brief(facts.rate)} frames per second are assumed. Set “Frames per second” under Tracks.`,
    facts &&
      facts.unit !== "cm" &&
      "There is no scale, so each of the file's units would count as a centimetre. Set it under Tracks.",
    real && !choices.tank && !real.wall && "No tank is drawn, so it is taken to be what the tracks fill.",
    real && outsideNote(real.tracks, real.wall),
  ].filter((line) => typeof line === "string");
  showItems("rec-lacks", lacks, listItem);

  const isRunning = fit?.status === "running";
  const [start, cancel] = [byId<HTMLButtonElement>("rec-fit"), byId<HTMLButtonElement>("rec-cancel")];
  // A button that is disabled would drop the focus.
  start.setAttribute("aria-disabled", String(isRunning || problem !== undefined));
  setText(start, fit?.status === "cancelled" ? "Go on fitting" : "Fit a model");
  if (!isRunning && document.activeElement === cancel) start.focus();
  cancel.hidden = !isRunning;
  const bar = Object.assign(byId<HTMLProgressElement>("rec-progress"), { hidden: !isRunning });
  bar.value = fit?.progress ? fit.progress.done / fit.progress.runs : 0;
  showText("rec-fit-status", fit && progressText(fit));
  showText("rec-fit-problem", fit?.problem?.message);
  byId("rec-outdated").hidden = !view.fit?.isOutdated;
  showFitCommand(fit?.command);

  const result = fit?.result;
  const address = result && linkTo(view, fit.key, "fit");
  const tracks = simulated(isSeen && address ? `${address}/played` : undefined);
  byId("rec-fitted").hidden = !result;
  pictures[0].show(result && real);
  pictures[1].show(tracks && { tracks, placement: { factor: 1 }, unit: "cm", wall: tracks.wall });
  playback.update();
  showRunCommand(result?.runCommand);
  showItem("rec-estimates", result?.estimates, estimatesTable);
  const worded = (note: string): string =>
    note.replace(/\bfish\.behaviour\.(\w+)/g, (_, name: string) => inWords(name).toLowerCase());
  showItems("rec-fit-notes", result?.notes.map(worded) ?? [], listItem);
  const { distance, realDistance } = result ?? {};
  showText(
    "rec-distance",
    `The model's distance from a held-back quarter of the recording is ${distance?.toFixed(2)}, where 0 is alike. ` +
      `That of the rest of the recording is ${realDistance?.toFixed(2) ?? "not known"}.`,
  );
  showItem("rec-fit-files", address, () => downloadLink("Download the fit (zip)", `${address}/zip`));
  showReport(
    "rec-fit-report",
    "The fit's report",
    isSeen && byId<HTMLDetailsElement>("rec-fit-details").open && address,
  );
}
