import "./models.css";
import { byId, make, setText } from "../../ui/web/page/dom.js";
import { addressOf, type PageSection } from "./address.js";
import { commandIn, complain, markCurrent, showItem, showItems, showText } from "./elements.js";
import { startStudyFrom } from "./studies/compose.js";
import { call, latest } from "./connection.js";
import type { ModelOffer, ViewerView } from "./models-protocol.js";
import { openViewer } from "./viewer.js";

const STATUSES = { starting: "Starting", open: "Open", stopped: "Closed", failed: "Failed" };

const showCommand = commandIn("viewer-commands", "The command that starts this");
const showRepeat = commandIn("viewer-commands", "The command that repeats this very run, with your changes");

const isOpen = ({ status }: ViewerView): boolean => status === "starting" || status === "open";

function cardOf({ name, title = name, description }: ModelOffer): HTMLElement {
  const watch = make("button", { className: "main", ariaLabel: `Watch ${name}` }, "Watch");
  watch.onclick = () => openViewer("runModel", { scenario: name });
  const study = make("button", { ariaLabel: `Study ${name}` }, "Study");
  study.onclick = () => startStudyFrom({ scenario: name, set: {} });
  return make(
    "li",
    { className: "card" },
    make("h4", {}, title),
    make("p", { className: "faint", title: description }, description),
    make("div", { className: "bar" }, make("small", {}, title === name ? "" : name), study, watch),
  );
}

/** The folder's files may have changed since the list was last shown. */
const listModels = latest(async () => {
  const offers = await call("models", {}).catch(complain);
  if (!offers) return;
  for (const kind of ["own", "bundled"]) {
    const listed = offers.filter(({ isBundled }) => isBundled === (kind === "bundled"));
    byId(`${kind}-models`).hidden = listed.length === 0;
    showItems(`${kind}-gallery`, listed, cardOf);
  }
});

function showTabs(viewers: readonly ViewerView[], chosen = ""): void {
  const runs = viewers.filter((each) => isOpen(each) || each.id === chosen).map(({ id, title }) => [id, title]);
  const tabs = [["", "All models"], ...runs];
  const links = showItems("model-tabs", tabs, ([id, title]) =>
    make("a", { href: addressOf("models", id), title }, title),
  );
  markCurrent(links, addressOf("models", chosen));
  byId("model-tabs").hidden = runs.length === 0;
}

function showViewer(view: ViewerView | undefined): void {
  const src = view?.status === "open" ? `viewers/${view.id}/` : "";
  // A new frame each time, since a change of its address would enter the browser's history.
  showItem("viewer-frame", src, () =>
    make("iframe", { src, title: `The visualizer: ${view!.title}`, allow: "fullscreen" }),
  );
  byId("viewer").hidden = !view;
  if (!view) return;
  const { id, status, study, problem = "" } = view;
  byId("viewer").dataset.status = status;
  setText(byId("viewer-title"), view.title);
  setText(byId("viewer-status"), STATUSES[status]);
  const notes = { starting: "Starting…", open: "", stopped: `This run is closed. ${problem}`, failed: problem };
  showText("viewer-note", notes[status]);
  byId("viewer-note").className = status === "failed" ? "problem source" : "card faint";
  Object.assign(byId("viewer-back"), { hidden: !study, href: addressOf("studies", study) });
  Object.assign(byId("viewer-link"), { hidden: !src, href: src });
  byId("viewer-study").hidden = !(view.repeat && isOpen(view));
  byId("viewer-study").onclick = () => call("presentSettings", { viewer: id }).then(startStudyFrom, complain);
  const stop = byId("viewer-stop");
  setText(stop, isOpen(view) ? "Close" : "Start again");
  stop.title = isOpen(view) ? "End the run, and close its visualizer" : "";
  // The second click of a double click would find the other action.
  stop.onclick = ({ detail }) =>
    detail < 2 && call(isOpen(view) ? "stopViewer" : "reopenViewer", { viewer: id }).catch(complain);
  showCommand(view.command);
  showRepeat(view.repeat);
}

/** The place is a viewer's id, or else the section lists the models. */
export const models: PageSection = {
  show({ viewers }, place) {
    const chosen = viewers.find(({ id }) => id === place);
    showTabs(viewers, chosen?.id);
    showViewer(chosen);
    byId("model-choice").hidden = chosen !== undefined;
    byId("model-gone").hidden = !place || chosen !== undefined;
    return chosen?.title ?? "Models";
  },
  refresh() {
    if (!byId("model-choice").hidden) listModels();
  },
};
