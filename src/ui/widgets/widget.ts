import type { Mark, WidgetContent } from "../web/protocol.js";

const MAX_LABEL_LENGTH = 10_000;
const MAX_MARKS = 10_000;

/** Draws on a canvas widget. (0, 0) is the lower left corner. A colour is as in CSS, and defaults to that of text. */
export interface Pen {
  circle(x: number, y: number, radius: number, colour?: string): void;
  rectangle(x: number, y: number, width: number, height: number, colour?: string): void;
  line(x: number, y: number, toX: number, toY: number, colour?: string): void;
  text(x: number, y: number, text: string, colour?: string): void;
}

interface Slider {
  /** Gives its value. */
  readonly slider: () => number;
  readonly range: readonly [number, number];
  readonly step?: number;
  readonly onChange: (value: number) => void;
}

interface Canvas {
  readonly canvas: (pen: Pen) => void;
  /** In the units that the pen takes. */
  readonly width: number;
  readonly height: number;
  readonly onClick?: (point: { x: number; y: number }) => void;
}

/** One line of a panel. A button's function is called on a click. The others' say what to show, after each step. */
export type Widget =
  | { readonly button: () => void }
  | { readonly label: () => string | number | boolean }
  | { readonly chart: () => number }
  | Slider
  | Canvas;

export type WidgetEvent = Readonly<Record<"value" | "x" | "y", number>>;

/** What is wrong with a declaration, if anything. Nothing has checked its types. */
export function faultOf(widget: Widget): string | undefined {
  const kinds = ["button", "label", "slider", "chart", "canvas"];
  const given = kinds.filter((kind) => kind in Object(widget));
  if (given.length !== 1 || typeof Reflect.get(widget, given[0]) !== "function")
    return `must have one function of ${kinds.join(", ")}`;
  if ("slider" in widget) {
    const { range, step = 1, onChange } = widget;
    if (!isLength(range?.[1] - range?.[0])) return "needs a range from a lower number to a higher, such as [0, 10]";
    if (!isLength(step)) return "needs a step above 0";
    if (typeof onChange !== "function") return "needs an onChange function";
  }
  if ("canvas" in widget && !(isLength(widget.width) && isLength(widget.height)))
    return "needs a width and a height above 0";
  return undefined;
}

/** What a widget shows now. A chart gives its latest point only. */
export function contentOf(widget: Widget, time: number): WidgetContent {
  if ("button" in widget) return { kind: "button" };
  if ("label" in widget) return { kind: "label", text: String(widget.label()).slice(0, MAX_LABEL_LENGTH) };
  if ("chart" in widget) return { kind: "chart", history: [[time], [Number(widget.chart())]] };
  if ("slider" in widget) return { kind: "slider", value: widget.slider(), range: widget.range, step: widget.step };
  const { width, height, onClick } = widget;
  return { kind: "canvas", width, height, clickable: onClick !== undefined, marks: marksOf(widget.canvas) };
}

/** Calls a widget's callback. Anyone can send an event, so its numbers are brought into the declared bounds. */
export function deliver(widget: Widget, { value, x, y }: WidgetEvent): void {
  if ("button" in widget) widget.button();
  else if ("slider" in widget) widget.onChange(clamp(snap(value, widget), ...widget.range));
  else if ("canvas" in widget) widget.onClick?.({ x: clamp(x, 0, widget.width), y: clamp(y, 0, widget.height) });
}

function marksOf(draw: (pen: Pen) => void): Mark[] {
  const marks: Mark[] = [];
  const add = (...mark: Mark): void => {
    if (marks.push(mark) > MAX_MARKS) throw new RangeError(`A canvas holds at most ${MAX_MARKS} shapes.`);
  };
  draw({
    circle: (x, y, radius, colour) => add("circle", colour ?? null, x, y, radius),
    rectangle: (x, y, width, height, colour) => add("rectangle", colour ?? null, x, y, width, height),
    line: (x, y, toX, toY, colour) => add("line", colour ?? null, x, y, toX, toY),
    text: (x, y, text, colour) => add("text", colour ?? null, x, y, String(text)),
  });
  return marks;
}

function snap(value: number, { range: [least], step }: Slider): number {
  return step ? Number((least + step * Math.round((value - least) / step)).toPrecision(15)) : value;
}

function clamp(value: number, least: number, most: number): number {
  return value > least ? Math.min(value, most) : least;
}

function isLength(value: number): boolean {
  return value > 0 && value < Infinity;
}
