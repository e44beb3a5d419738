import "./style.css";
import "./stage.css";
import { connect } from "./connection.js";
import { showConnection, showRunState } from "./outcome.js";
import { buildPage, type ShownRun } from "./page.js";
import { setUpTheme } from "../../web/page/theme.js";

let page: ShownRun | undefined;

setUpTheme();
connect({
  update: (update) => {
    if (update.scene) page ??= buildPage(update.scene);
    page?.show(update);
    showRunState(update);
  },
  leaving: () => page?.finishVideo(),
  changed: showConnection,
});

/** A button's `data-key` is its shortcut. */
document.onkeydown = (event) => {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  const isTaken =
    target.matches("select, input:not([type=range])") || (key === " " && target.matches("button, summary"));
  const buttons = [...document.querySelectorAll<HTMLElement>("[data-key]")];
  const button = buttons.find(({ dataset }) => dataset.key === key.toLowerCase());
  if (!button || (isTaken && key !== "Escape") || ctrlKey || metaKey || altKey) return;
  event.preventDefault();
  button.click();
};

// A clicked button would keep the focus, and take the space bar from Play. A canvas would show its crosshair.
document.onclick = ({ target, detail }) => {
  if (detail > 0 && (target instanceof HTMLButtonElement || target instanceof HTMLCanvasElement)) target.blur();
};
