import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { addressOf } from "../address.js";
import { STATUSES, type ExperimentView, type WorkerView } from "./protocol.js";
import { startOf, whole } from "../labels.js";

const SHOWN_RUNS = 4;
const links = new Map<string, HTMLAnchorElement>();

/** Links are kept and changed in place, so that a click or the focus outlasts an update. */
export function showList(experiments: readonly ExperimentView[], chosen: string): void {
  const list = byId("list");
  const wanted = experiments.map((view) => {
    const { id, name, status, runs, done, failed, priority } = view;
    const link = links.get(id) ?? newLink(id);
    const [title, badge, progress, counts] = link.children;
    link.ariaCurrent = id === chosen ? "page" : null;
    link.dataset.status = status;
    setText(title, name);
    setText(badge, STATUSES[status]);
    Object.assign(progress, { max: runs, value: done });
    const parts = [
      `${whole(done)} of ${whole(runs)}`,
      failed && `${whole(failed)} failed`,
      status !== "finished" && priority && `priority ${priority}`,
      startOf(view),
    ];
    setText(counts, parts.filter(Boolean).join(" · "));
    return link;
  });
  if (wanted.length !== list.children.length || wanted.some((link, index) => link !== list.children[index]))
    list.replaceChildren(...wanted);
}

function newLink(id: string): HTMLAnchorElement {
  const parts = [
    make("b"),
    make("span", { className: "badge" }),
    make("progress", { ariaHidden: "true" }),
    make("small"),
  ];
  const link = make("a", { href: addressOf("studies", id), title: id }, ...parts);
  links.set(id, link);
  return link;
}

export function showWorkers(workers: readonly WorkerView[]): void {
  const items = workers.map(({ host, state, processes, runs, reason }) => {
    const load = state === "busy" || state === "idle" ? `${runs.length} of ${processes} busy` : state;
    const lines = [
      ...runs.slice(0, SHOWN_RUNS).map((run) => run.replaceAll(",", ", ")),
      ...(runs.length > SHOWN_RUNS ? [`and ${runs.length - SHOWN_RUNS} more`] : []),
    ];
    const notes = lines.map((line) => make("small", { className: "run", title: line }, line));
    return make(
      "li",
      { className: state },
      make("b", {}, host),
      make("span", {}, load),
      ...notes,
      reason ? make("small", {}, reason) : "",
    );
  });
  const none = make("li", { className: "faint" }, "None has joined the queue yet. Experiments wait for one.");
  byId("workers").replaceChildren(...(items.length > 0 ? items : [none]));
}
