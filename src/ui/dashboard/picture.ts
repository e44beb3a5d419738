import { isKindOf } from "../../federate/store/classes.js";
import type { AnyObject, AnyObjects } from "../viewer/objects.js";
import { commonestFirst, nearestLine, type Polyline, type ScreenPoint } from "../web/lines.js";
import { finiteRange } from "../viewer/finite-range.js";
import type { HeatImage } from "../viewer/heat-map.js";
import type { LayerStyle } from "../viewer/layers.js";
import { ViewReader, type ShownClass, type ShownPoints } from "../viewer/view-reader.js";
import type { Viewer } from "../viewer/viewer.js";
import { Braille } from "./braille.js";
import { brief, clamp, COLOUR, type TextRow, type Size, type Style, type StyledText } from "./text.js";

interface Box extends Size {
  readonly x: number;
  readonly y: number;
}

/** From the world, whose y points up, to the canvas. */
interface Projection {
  readonly scale: number;
  x(x: number): number;
  y(y: number): number;
}

type StyleOf = (index: number) => Style;

const SCENERY: Style = { dim: true };
const CHOSEN: Style = { colour: COLOUR.warning, bold: true };
/** With more dots than this for each object there is room for tails, which show the heading. */
const DOTS_FOR_A_TAIL = 20;
const LEAST_TAIL = 2;
const MARGIN = 0.1;
const MOST_ZOOM = 1000;
/** A click reaches this many dots from the middle of its cell. */
const PICK_DOTS = 4;
/** The level above which each dot of a cell shows a field, row by row. */
const DITHER = [0, 4, 6, 2, 1, 5, 7, 3].map((rank) => 32 * rank + 16);

/** Draws the world from above, in braille dots. */
export class WorldPicture {
  /** All that has been seen of a world that has no given size. */
  #seen?: Box;
  #zoom = 1;
  /** The point of the world in the middle of a picture that is zoomed. */
  #centre: ScreenPoint = [0, 0];
  #drawn?: { readonly to: Projection; readonly size: Size };
  /** What the colours of the last picture mean. */
  legend: StyledText[] = [];
  readonly #viewer: Viewer;
  readonly #reader: ViewReader;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#reader = new ViewReader(viewer);
  }

  get box(): Box {
    return this.#viewer.view.world ?? this.#seen ?? { x: 0, y: 0, width: 1, height: 1 };
  }

  /** The part of the world that is shown. */
  get window(): Size {
    return { width: this.box.width / this.#zoom, height: this.box.height / this.#zoom };
  }

  get layers(): LayerStyle[] {
    return [...this.#viewer.view.layers, ...this.#viewer.view.lines];
  }

  get wantsMouse(): boolean {
    return this.#viewer.view.lines.length > 0 || this.layers.some(({ click }) => click);
  }

  /** How the objects of this class are drawn, if they are. */
  layerOf({ type }: AnyObjects): LayerStyle | undefined {
    return this.layers.find(({ className }) => isKindOf(type.fom.name, className));
  }

  /** The object nearest to a cell of the last picture. */
  pick(column: number, row: number): { layer: LayerStyle; object: AnyObject } | undefined {
    const spot = this.#dotAt(column, row);
    if (!spot) return undefined;
    const { to } = this.#drawn!;
    const project = (x: number, y: number): ScreenPoint => [to.x(x), to.y(y)];
    // A point is a line of no length.
    const points = this.#reader.points().map(({ columns: { x, y }, ...shown }) => ({
      ...shown,
      corners: Array.from(x, (_, at) => [x[at], y[at], x[at], y[at]]),
    }));
    const found = [...points, ...this.#reader.lines()].flatMap(({ layer, objects, corners }) => {
      const near = nearestLine(corners, project, spot, () => PICK_DOTS);
      return near ? [{ layer, object: objects.all[near.row], away: near.away }] : [];
    });
    return found.sort((a, b) => a.away - b.away)[0];
  }

  /** Zooms in or out, and keeps what is at a cell in its place. */
  zoom(factor: number, column: number, row: number): void {
    const spot = this.#dotAt(column, row);
    if (!spot) return;
    const { to, size } = this.#drawn!;
    const [x, y] = [(spot[0] - to.x(0)) / to.scale, (to.y(0) - spot[1]) / to.scale];
    const zoom = clamp(this.#zoom * factor, 1, MOST_ZOOM);
    const scale = (to.scale * zoom) / this.#zoom;
    this.#centre = [x - (spot[0] - size.width) / scale, y + (spot[1] - 2 * size.height) / scale];
    this.#zoom = zoom;
    this.#drawn = { to: this.#projection(size), size };
  }

  /** Draws the world as large as it fits, with a ring round the `chosen` object. */
  draw(size: Size, chosen?: AnyObject): TextRow[] {
    const { view } = this.#viewer;
    const [points, lines] = [this.#reader.points(), this.#reader.lines()];
    if (!view.world) {
      const corners = lines.flatMap((each) => each.corners.flat());
      const [xs, ys] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
      // Lines mostly stand still, and need no room to move in.
      this.#include(xs, ys, MARGIN / 10);
      for (const { columns } of points) this.#include(columns.x, columns.y, MARGIN);
    }

    const canvas = new Braille(size);
    const { box } = this;
    const to = this.#projection(size);
    this.#drawn = { to, size };
    this.legend = [];
    this.#reader.fields(Math.ceil(Math.max(box.width, box.height) * to.scale) || 1).forEach((image, index) => {
      const { name, colour } = view.fields[index];
      drawHeat(canvas, size, to, box, image, { colour });
      const [low, high] = [`${name} ${brief(image.least)} `, ` ${brief(image.most)}  `];
      this.legend.push({ text: low, dim: true }, { text: "⠁⠕⢷⣿", colour }, { text: high, dim: true });
    });
    const walls = (view.outline ? [view.outline, ...view.barriers] : view.barriers).map((corners) =>
      [...corners, corners[0]].flatMap(({ x, y }) => [x, y]),
    );
    for (const line of [...this.#reader.edges(), ...walls]) drawPolyline(canvas, to, line, SCENERY);
    if (view.world && !view.outline)
      canvas.rectangle(to.x(box.x), to.y(box.y + box.height), box.width * to.scale, box.height * to.scale, SCENERY);
    for (const { x, y, radius } of view.scenery) canvas.circle(to.x(x), to.y(y), radius * to.scale, SCENERY);
    for (const shown of lines) {
      const styleOf = this.#stylesOf(shown);
      for (const row of commonestFirst(shown.corners.length, styleOf).flat())
        drawPolyline(canvas, to, shown.corners[row], styleOf(row));
    }
    const count = points.reduce((sum, { objects }) => sum + objects.all.length, 0);
    const hasRoom = box.width * box.height * to.scale ** 2 > DOTS_FOR_A_TAIL * count;
    for (const shown of points) drawPoints(canvas, to, shown, this.#stylesOf(shown), hasRoom ? LEAST_TAIL : 0);

    for (const { objects, columns } of points) {
      const index = indexIn(objects, chosen);
      if (index >= 0) canvas.circle(to.x(columns.x[index]), to.y(columns.y[index]), 4, CHOSEN);
    }
    for (const { objects, corners } of lines) drawPolyline(canvas, to, corners[indexIn(objects, chosen)] ?? [], CHOSEN);
    return canvas.lines;
  }

  /** Also adds the class's colours to the legend. */
  #stylesOf({ layer, colours: { palette, places, legend } }: ShownClass): StyleOf {
    const entries = legend.flatMap(({ text, colour }) => [
      { text: "■", colour },
      { text: `${text} `, dim: true },
    ]);
    if (entries.length > 0) this.legend.push({ text: `${layer.colour} `, dim: true }, ...entries, { text: " " });
    const styles = palette.map((colour) => ({ colour }));
    return (index) => styles[places?.[index] ?? 0];
  }

  #projection(size: Size): Projection {
    const whole = projection(this.box, size);
    if (this.#zoom <= 1) return whole;
    const [scale, [centreX, centreY]] = [whole.scale * this.#zoom, this.#centre];
    return { scale, x: (x) => size.width + (x - centreX) * scale, y: (y) => 2 * size.height - (y - centreY) * scale };
  }

  /** The middle of a cell in dots, if it is in the last picture. */
  #dotAt(column: number, row: number): ScreenPoint | undefined {
    const { width = 0, height = 0 } = this.#drawn?.size ?? {};
    return column >= 0 && column < width && row >= 0 && row < height ? [2 * column + 0.5, 4 * row + 1.5] : undefined;
  }

  /** The box only grows, and then with a margin, so that the picture holds still. */
  #include(x: ArrayLike<number>, y: ArrayLike<number>, share: number): void {
    const seen = this.#seen;
    const [xs, ys] = [finiteRange(x), finiteRange(y)];
    if (xs[0] > xs[1] || ys[0] > ys[1]) return;
    const margin = share * (Math.max(xs[1] - xs[0], ys[1] - ys[0], seen?.width ?? 0, seen?.height ?? 0) || 1);
    const grown = ([low, high]: number[], start = Infinity, length = 0): [number, number] => {
      const from = low < start ? low - margin : start;
      return [from, (!seen || high > start + length ? high + margin : start + length) - from];
    };
    const [[left, width], [bottom, height]] = [grown(xs, seen?.x, seen?.width), grown(ys, seen?.y, seen?.height)];
    this.#seen = { x: left, y: bottom, width, height };
  }
}

function projection(box: Box, { width, height }: Size): Projection {
  const [right, bottom] = [2 * width - 1, 4 * height - 1];
  const scale = Math.min(right / box.width, bottom / box.height);
  const left = Math.floor((right - box.width * scale) / 2);
  const floor = Math.round(box.height * scale);
  return { scale, x: (x) => left + (x - box.x) * scale, y: (y) => floor - (y - box.y) * scale };
}

/** Objects of two classes can have one id. */
function indexIn(objects: AnyObjects, object?: AnyObject): number {
  const index = object ? objects.indexOf(object) : -1;
  return index >= 0 && objects.handles(objects.all[index])[0] === objects.handles(object!)[0] ? index : -1;
}

function drawPolyline(canvas: Braille, to: Projection, polyline: Polyline, style: Style): void {
  for (let at = 2; at < polyline.length; at += 2) {
    const [x, y] = [to.x(polyline[at - 2]), to.y(polyline[at - 1])];
    canvas.line(x, y, to.x(polyline[at]) - x, to.y(polyline[at + 1]) - y, style);
  }
}

/** The higher a field is, the more of its dots are set. */
function drawHeat(canvas: Braille, size: Size, to: Projection, box: Box, image: HeatImage, style: Style): void {
  const { columns, rows, levels } = image;
  const [left, top] = [to.x(box.x), to.y(box.y + box.height)];
  for (let y = 0; y < 4 * size.height; y++) {
    const row = Math.floor(((y - top) * rows) / (box.height * to.scale));
    for (let x = 0; x < 2 * size.width; x++) {
      const column = Math.floor(((x - left) * columns) / (box.width * to.scale));
      if (column >= 0 && column < columns && levels[row * columns + column] > DITHER[2 * (y & 3) + (x & 1)])
        canvas.dot(x, y, style);
    }
  }
}

function drawPoints(canvas: Braille, to: Projection, shown: ShownPoints, styleOf: StyleOf, leastTail: number): void {
  const { layer, columns } = shown;
  const { shape } = layer;
  for (let index = 0; index < columns.x.length; index++) {
    const [x, y, style] = [to.x(columns.x[index]), to.y(columns.y[index]), styleOf(index)];
    const dots = (columns.size?.[index] ?? (layer.size as number)) * to.scale;
    if (columns.heading && (shape === "fish" || shape === "arrow")) {
      const [tail, heading] = [Math.max(leastTail, dots - 1), columns.heading[index]];
      canvas.line(x, y, -tail * Math.cos(heading), tail * Math.sin(heading), style);
      canvas.dot(x, y, style);
    } else if (!(dots >= (layer.cells ? 4 : 2))) canvas.dot(x, y, style);
    else if (shape === "square") canvas.rectangle(x - dots / 2, y - dots / 2, dots, dots, style);
    else canvas.circle(x, y, dots / 2, style);
  }
}
