import type { Mark, PanelState, WidgetState } from "../../web/protocol.js";
import { TimeChart } from "./chart.js";
import { send } from "./connection.js";
import { brief, byId, make, setText } from "../../web/page/dom.js";
import { Crosshair } from "./crosshair.js";
import type { Pixel } from "./renderer.js";
import { slider } from "./slider.js";
import { colours, FONT, onThemeChange } from "../../web/page/theme.js";

/** A canvas is drawn this wide, and scaled to its place. */
const CANVAS_PIXELS = 720;
const MAX_CANVAS_PIXELS = 4000;

type StateOf<Kind> = Extract<WidgetState, { kind: Kind }>;

interface Shown<State = WidgetState> {
  readonly element: HTMLElement;
  show?(state: State): void;
  destroy?(): void;
}

let layout = "";
const widgets: Shown[] = [];

/** Shows the federates' panels. They are built anew only when widgets come or go, so that a drag outlasts updates. */
export function showPanels(panels: readonly PanelState[]): void {
  const states = panels.flatMap((panel) => panel.widgets);
  const before = layout;
  layout = JSON.stringify(states.map(({ id, kind }) => [id, kind]));
  if (layout !== before) {
    for (const widget of widgets.splice(0)) widget.destroy?.();
    byId("panels").replaceChildren(...panels.map(sectionOf));
  }
  states.forEach((state, index) => widgets[index].show?.(state));
}

function sectionOf(panel: PanelState): HTMLElement {
  const shown = panel.widgets.map(widgetOf);
  widgets.push(...shown);
  const heading = make("h2", {}, panel.title, " ", make("small", {}, panel.federate));
  return make("section", {}, heading, ...shown.map(({ element }) => element));
}

function sendEvent({ id }: WidgetState, event?: { value?: number; x?: number; y?: number }): void {
  send({ type: "widget", widget: id, value: 0, x: 0, y: 0, ...event });
}

function widgetOf(state: WidgetState): Shown {
  const { caption } = state;
  const value = make("output", { ariaLive: "off" });
  switch (state.kind) {
    case "button":
      return { element: make("button", { onclick: () => sendEvent(state) }, caption) };
    case "label":
      return { element: row(caption, value), show: ({ text }: StateOf<"label">) => setText(value, text) };
    case "slider": {
      const shown = (now: number): void => setText(value, brief(now));
      const { input, show } = slider({
        ...state,
        label: caption,
        shown,
        moved: (to) => sendEvent(state, { value: to }),
      });
      return { element: row(caption, value, input), show: (now: StateOf<"slider">) => show(now.value) };
    }
    case "chart": {
      const chart = new TimeChart(caption);
      const show = ({ history }: StateOf<"chart">): void => chart.show(history);
      return { element: chart.element, show, destroy: () => chart.destroy() };
    }
    case "canvas":
      return canvasWidget(state);
  }
}

function row(caption: string, ...parts: HTMLElement[]): HTMLElement {
  return make("div", { className: "row" }, make("span", {}, caption), ...parts);
}

function canvasWidget(state: StateOf<"canvas">): Shown<StateOf<"canvas">> {
  const { caption, width, height, clickable } = state;
  const scale = Math.min(CANVAS_PIXELS / width, MAX_CANVAS_PIXELS / height);
  const canvas = make("canvas", { width: width * scale, height: Math.ceil(height * scale) });
  Object.assign(canvas, { role: "img", ariaLabel: caption });
  const frame = make("div", { className: "drawing" }, canvas);
  if (clickable) {
    const click = ([x, y]: Pixel): void =>
      sendEvent(state, { x: (width * x) / canvas.clientWidth, y: height * (1 - y / canvas.clientHeight) });
    canvas.onclick = ({ offsetX, offsetY }) => click([offsetX, offsetY]);
    frame.append(new Crosshair(canvas, click).element);
  }
  const hint = clickable ? [make("small", {}, "A click here acts on the run")] : [];
  const context = canvas.getContext("2d")!;
  const draw = (): void => {
    context.reset();
    Object.assign(context, { font: `34px ${FONT}`, lineWidth: 4, lineCap: "round" }).translate(0, height * scale);
    for (const mark of state.marks) drawMark(context, mark, scale);
  };
  const show = (now: StateOf<"canvas">): void => {
    state = now;
    draw();
  };
  return { element: row(caption, ...hint, frame), show, destroy: onThemeChange(draw) };
}

function drawMark(context: CanvasRenderingContext2D, mark: Mark, scale: number): void {
  const [x, y] = [mark[2] * scale, -mark[3] * scale];
  // A colour that the browser does not know leaves the first.
  for (const colour of [colours.text, mark[1] ?? ""]) context.fillStyle = context.strokeStyle = colour;
  context.beginPath();
  switch (mark[0]) {
    case "circle":
      context.arc(x, y, Math.abs(mark[4]) * scale, 0, 2 * Math.PI);
      return context.fill();
    case "rectangle":
      return context.fillRect(x, y, mark[4] * scale, -mark[5] * scale);
    case "line":
      context.moveTo(x, y);
      context.lineTo(mark[4] * scale, -mark[5] * scale);
      return context.stroke();
    case "text":
      return context.fillText(mark[4], x, y);
  }
}
