import { make, setText } from "../../../ui/web/page/dom.js";
import { addressOf } from "../address.js";
import { markCurrent, showItems } from "../elements.js";
import { STATUSES, type ExperimentView, type WorkerView } from "./protocol.js";
import { dateOf, whole } from "../labels.js";

const SHOWN_RUNS = 4;

/** Links are changed in place, so that a click or the focus outlasts an update. */
export function showList(experiments: readonly ExperimentView[], chosen: string): void {
  const ids = experiments.map(({ id }) => id);
  const links = showItems("list", ids, newLink);
  markCurrent(links, addressOf("studies", chosen));
  for (const [at, { name, status, runs, done, failed, priority, submitted }] of experiments.entries()) {
    const [title, badge, progress, counts] = links[at].children;
    links[at].dataset.status = status;
    setText(title, name);
    setText(badge, STATUSES[status]);
    Object.assign(progress, { max: runs, value: done });
    const parts = [
      `${whole(done)} of ${whole(runs)}`,
      failed && `${whole(failed)} failed`,
      status !== "finished" && priority && `priority ${priority}`,
      dateOf(submitted),
    ];
    setText(counts, parts.filter(Boolean).join(" · "));
  }
}

function newLink(id: string): HTMLAnchorElement {
  const [badge, progress] = [make("span", { className: "badge" }), make("progress", { ariaHidden: "true" })];
  return make("a", { href: addressOf("studies", id), title: id }, make("b"), badge, progress, make("small"));
}

export function workerItem({ host, state, processes, runs, reason }: WorkerView): HTMLElement {
  const load = state === "busy" || state === "idle" ? `${runs.length} of ${processes} busy` : state;
  const lines = runs.slice(0, SHOWN_RUNS).map((run) => run.replaceAll(",", ", "));
  if (runs.length > SHOWN_RUNS) lines.push(`and ${runs.length - SHOWN_RUNS} more`);
  const notes = lines.map((line) => make("small", { className: "run", title: line }, line));
  if (reason) notes.push(make("small", {}, reason));
  return make("li", { className: state }, make("b", {}, host), make("span", {}, load), ...notes);
}
