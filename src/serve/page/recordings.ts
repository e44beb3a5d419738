import "./recordings.css";
import { brief, byId, make, setText } from "../../ui/web/page/dom.js";
import { onThemeChange } from "../../ui/web/page/theme.js";
import { addressOf, type PageSection } from "./address.js";
import { call, latest } from "./connection.js";
import { askUser, complain, markCurrent, showItems, showText } from "./elements.js";
import { counted, dateOf } from "./labels.js";
import { setUpAdding } from "./recordings/adding.js";
import { showChoices } from "./recordings/choices.js";
import { picture, setUpDrawing, showDrawing } from "./recordings/drawing.js";
import { setUpFit, showFit } from "./recordings/fit.js";
import { outsideNote, wallOf } from "./recordings/geometry.js";
import { RecordingPlayback } from "./recordings/playback.js";
import type { RecordingEntry, RecordingView } from "./recordings/protocol.js";
import { showResults } from "./recordings/results.js";
import { linkTo, opened, tracksLoader, unitOf } from "./recordings/state.js";

const tabs = [...byId("rec-tabs").querySelectorAll("button")];
const playback = new RecordingPlayback([picture]);
const realTracks = tracksLoader(showOpened);
/** The recording and the tab that the address names. */
let wanted: { entry?: RecordingEntry; tab: string } = { tab: "" };

const isWanted = ({ id, added }: RecordingEntry): boolean => id === wanted.entry?.id && added === wanted.entry.added;

const ask = latest(async () => {
  // A recording that is gone leaves the next overview, and a server that is gone is shown in the header.
  const view = wanted.entry && (await call("recording", { id: wanted.entry.id }).catch(() => undefined));
  if (!view || !isWanted(view)) return;
  opened.view = view;
  showOpened();
});

function factsLine({ facts, problem }: RecordingView): string {
  if (!facts) return problem ? "It cannot be read yet." : "Reading…";
  const { animals, frames, seconds, rate, rateAssumed, unit } = facts;
  const lengths = unit ? `in ${unit}` : "no scale";
  const pace = `${brief(rate)} frames per second${rateAssumed ? " (assumed)" : ""}`;
  return [counted(animals, "animal"), counted(frames, "frame"), `${brief(seconds)} s`, pace, lengths].join(" · ");
}

function showOpened(): void {
  const { view } = opened;
  byId("rec-open").hidden = !view;
  if (!view) return;
  const { facts, problem, choices } = view;
  setText(byId("rec-name"), view.name);
  setText(byId("rec-facts"), factsLine(view));
  showText("rec-problem", problem?.message);
  for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.value === wanted.tab));
  for (const part of document.querySelectorAll<HTMLElement>("[data-recording-tab]"))
    part.hidden = part.dataset.recordingTab !== wanted.tab;
  byId("rec-player").hidden = problem !== undefined;
  byId("rec-read").hidden = !facts;

  const tracks = (opened.tracks = realTracks(facts && linkTo(view, view.tracksKey, "real/played")));
  const wall = choices.tank ? wallOf(choices.tank) : tracks?.wall;
  const scene = tracks && facts && { tracks, wall, placement: facts.placement, unit: unitOf(facts.unit) };
  picture.show(scene);
  picture.element.ariaBusy = String(!scene);
  playback.update();
  showText("rec-outside", scene && outsideNote(scene.tracks, wall));
  const { every = 1 } = tracks ?? {};
  showText("rec-thinned", every > 1 ? `The picture has one frame in ${every}. The results use all.` : "");
  const one = `One ${facts?.fileUnit ?? "unit"} of the file`;
  const known = facts?.unit === "cm" ? `${one} is ${brief(facts.placement.factor)} cm.` : "";
  setText(byId("rec-scale-meaning"), known || "The length of one pixel, or other unit of the file.");
  showChoices(view);
  showDrawing(view);
  showResults(view, wanted.tab === "description");
  showFit(view, scene, wanted.tab === "model");
}

function linkOf({ id, name, added, isFitting }: RecordingEntry): HTMLAnchorElement {
  const link = make("a", { href: addressOf("recordings", id), title: name }, make("b", {}, name));
  if (isFitting) link.append(make("span", { className: "badge" }, "Fitting"));
  link.append(make("small", {}, dateOf(added)));
  link.dataset.status = isFitting ? "running" : "";
  return link;
}

async function askToRemove(): Promise<void> {
  const { id, name } = opened.view!;
  const text =
    "Its settings and fits go too, and the scenarios that you saved from those. Their open runs are closed. Your own file and the studies stay.";
  if (!(await askUser(`Remove ${name}?`, text, "Remove it"))) return;
  location.hash = addressOf("recordings");
  await call("removeRecording", { id }).catch(complain);
}

byId("rec-picture").append(picture.element);
byId("rec-picture").after(playback.element);
byId("rec-remove").onclick = askToRemove;
for (const tab of tabs)
  tab.onclick = () => (location.hash = addressOf("recordings", opened.view!.id) + (tab.value && `/${tab.value}`));
setUpAdding();
setUpDrawing();
setUpFit(showOpened);
onThemeChange(showOpened);

export const recordings: PageSection = {
  show(overview, place) {
    const [id, tab] = place.split("/");
    const [entry, before] = [overview.recordings.find((each) => each.id === id), wanted];
    wanted = { entry, tab: tabs.some(({ value }) => value === tab) ? tab : "" };
    const listed = overview.recordings.map((each) => ({ ...each, revision: 0 }));
    markCurrent(showItems("rec-list", listed, linkOf), addressOf("recordings", id));
    byId("rec-welcome").hidden = entry !== undefined;
    if (opened.view && !isWanted(opened.view)) opened.view = opened.tracks = undefined;
    if (!opened.view || wanted.tab !== before.tab) showOpened();
    if (entry && entry.revision !== opened.view?.revision) ask();
    return entry?.name ?? "Recordings";
  },
  refresh: ask,
};
