import type { Scene, PageTopics, Update } from "../../web/protocol.js";
import { setUpCapture } from "./capture.js";
import { TimeChart } from "./chart.js";
import { controlBar } from "./controls.js";
import { byId, inWords, make, setText, tell } from "../../web/page/dom.js";
import { InspectorPanel } from "./inspector.js";
import { isOver } from "./outcome.js";
import { showPanels } from "./panels.js";
import { settingsPanel } from "./settings.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";

export interface ShownRun {
  show(update: Update): void;
  /** Saves the video that is being recorded, if any. After that, the page can go. */
  finishVideo(): Promise<void>;
}

/** Builds all that the page shows of one run. */
export function buildPage(scene: Scene): ShownRun {
  document.title = `${scene.name} – fusim`;
  setText(byId("name"), scene.name);
  const showControls = controlBar(scene);
  const stage = new Stage(scene, (at, isSecond) => {
    if (!tools.use) inspector.choose(stage.pick(at));
    else if (!isSecond) tools.use(at);
  });
  const tools = new Tools(scene, stage);
  const inspector = new InspectorPanel(scene, stage);
  const charts = scene.charts.map(({ title, colour, unit }) => new TimeChart(inWords(title), colour, unit));
  const showSettings = settingsPanel(scene);
  byId("charts").append(...charts.map(({ element }) => make("section", {}, element)));
  byId("forget").onclick = () => {
    inspector.choose(undefined);
    tools.putAway();
  };

  function show(update: Update): void {
    const { run, panels, log, inspected, answer } = update;
    // The scene comes once per connection, and a new connection knows nothing of the choice.
    if (update.scene && stage.chosen) inspector.ask();
    if (run) showControls(run);
    if (isOver(run?.status)) tools.putAway();
    showSettings(update);
    stage.show(update);
    update.charts?.forEach((history, index) => {
      charts[index].element.parentElement!.hidden = history[0].length === 0;
      charts[index].show(history);
    });
    if (panels) showPanels(panels);
    if (log) showLog(log);
    if (inspected) inspector.show(inspected);
    if (answer) tell(answer.text, answer.failed);
  }
  return { show, finishVideo: setUpCapture(stage) };
}

function showLog(lines: PageTopics["log"]): void {
  byId("events").hidden = lines.length === 0;
  const items = lines.map(({ source, text }) => make("li", {}, make("span", {}, source), text));
  byId("log").replaceChildren(...items.reverse());
}
