import { byId } from "../../../ui/web/page/dom.js";
import { latest } from "../connection.js";
import { showText } from "../elements.js";
import { showCompare } from "./compare.js";
import { showFiles } from "./files.js";
import { keyOf } from "../labels.js";
import { showReport } from "./report.js";
import { showPlot } from "./plot.js";
import type { ExperimentView } from "./protocol.js";
import { showTable } from "./table.js";

const REFRESH_MILLISECONDS = 2000;

const PANELS = { plot: showPlot, compare: showCompare, table: showTable, report: showReport, files: showFiles };
type Tab = keyof typeof PANELS;
const TABS = Object.keys(PANELS) as Tab[];

let tab: Tab = "plot";
let view: ExperimentView | undefined;
let timer: number | undefined;

/** A large table takes a while, so each tab asks by itself. */
const refreshers = new Map(
  TABS.map((own) => {
    const refresh: () => void = latest(async () => {
      const asked = view!;
      const isWanted = (): boolean => tab === own && keyOf(view!) === keyOf(asked);
      if (!isWanted()) return;
      if (asked.done === 0 && own !== "files") return showNote("No run has ended yet.");
      try {
        const show = await PANELS[own](asked, refresh);
        if (!isWanted()) return;
        showNote("");
        show();
      } catch (error) {
        if (isWanted()) showNote((error as Error).message);
      }
    });
    byId(`tab-${own}`).onclick = () => open(own);
    return [own, refresh];
  }),
);

function showNote(note: string): void {
  showText("waiting", note);
  for (const each of TABS) byId(each).hidden = each !== tab || note !== "";
  byId("filter").hidden = note !== "" || (tab !== "plot" && tab !== "compare") || !byId("filter-lists").firstChild;
}

function open(chosen: Tab): void {
  tab = chosen;
  for (const each of TABS) byId(`tab-${each}`).ariaPressed = String(each === tab);
  showNote("Reading the results…");
  refreshers.get(tab)!();
}

/** Shows an experiment's results, and keeps up with them. */
export function explore(next: ExperimentView): void {
  const before = view;
  view = next;
  if (!before || keyOf(before) !== keyOf(next)) return open(tab === "report" || next.done === 0 ? "plot" : tab);
  if (before.name !== next.name) refreshResults();
  if (before.done === next.done && before.failed === next.failed && before.status === next.status) return;
  // The tables are up to a second behind the count, so even a change that is shown at once is looked at again.
  if (before.status !== next.status || before.done === 0) refreshResults();
  timer ??= setTimeout(() => {
    timer = undefined;
    refreshResults();
  }, REFRESH_MILLISECONDS);
}

export function refreshResults(): void {
  if (view && !byId("experiment").hidden) refreshers.get(tab)!();
}
