import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { onThemeChange } from "../../../ui/web/page/theme.js";
import { commandIn } from "../elements.js";
import type { ExperimentView, ResultsTab } from "./protocol.js";
import { counted, downloadAddress, keyOf } from "../labels.js";

const showCommand = commandIn("report");

/** What the frame shows. */
let shown: { view: ExperimentView; href: string } | undefined;
let refresh = (): void => {};
onThemeChange(() => refresh());

/** The server makes the report afresh for each request. Only while runs come in does the frame wait to be asked, so that it can be read. */
export const showReport: ResultsTab = async (view, again) => {
  const isOpening = byId("report").hidden;
  refresh = again;
  return () => {
    const href = downloadAddress(view.id, `report/${document.documentElement.dataset.theme}`);
    const markOf = (each: ExperimentView): string =>
      [keyOf(each), each.name, each.status, each.done, each.failed].join();
    const isOld = shown?.href !== href || markOf(shown.view) !== markOf(view);
    const isRead = shown?.href === href && view.status === "running" && shown.view.name === view.name && !isOpening;
    if (isOld && !isRead) {
      shown = { view, href };
      const frame = make("iframe", { title: "Report", src: href, ariaBusy: "true" });
      frame.onload = () => (frame.ariaBusy = "false");
      byId("frame").replaceChildren(frame);
    }
    const isBehind = markOf(shown!.view) !== markOf(view);
    const newer = `It is out of date: ${counted(view.done, "run")} have ended by now.`;
    setText(
      byId("basis"),
      isBehind ? newer : view.status === "running" ? "From the runs so far." : `From ${counted(view.done, "run")}.`,
    );
    Object.assign(byId("open-report"), { href });
    Object.assign(byId("save-report"), { href: downloadAddress(view.id, "files/analysis/report.html") });
    showCommand(view.analysisCommand);
    byId("renew").hidden = !isBehind;
    byId("renew").onclick = () => {
      shown = undefined;
      again();
    };
  };
};
