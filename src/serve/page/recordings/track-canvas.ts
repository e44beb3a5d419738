import { bisectRight } from "d3-array";
import { colourOf } from "../../../analysis/plot/figure.js";
import { make } from "../../../ui/web/page/dom.js";
import { colours, FONT, onThemeChange } from "../../../ui/web/page/theme.js";
import { boundsOf, placed, unplaced } from "./geometry.js";
import type { FilePlacement, PlayedTracks, TrackPoint } from "./protocol.js";

const MARGIN = 0.1;
const TRAIL_SECONDS = 1;
const MAX_PATH_POINTS = 60_000;

/** All points are in the file's coordinates. */
export interface TrackScene {
  readonly tracks: PlayedTracks;
  readonly placement: FilePlacement;
  readonly unit: string;
  readonly wall?: readonly TrackPoint[];
}

/** What the user is drawing, and the points that can be dragged. */
export interface TrackOverlay {
  readonly wall?: readonly TrackPoint[];
  readonly mark?: readonly TrackPoint[];
  readonly handles?: readonly TrackPoint[];
}

/** Animals seen from above, moving. Under them may lie the faint lines of their whole tracks. */
export class TrackCanvas {
  readonly element = make("canvas", { className: "rec-canvas", role: "img" });
  readonly #paths = make("canvas");
  readonly #showsPaths: boolean;
  #scene?: TrackScene;
  #overlay: TrackOverlay = {};
  #time = 0;
  /** The placed point at the picture's middle, and the pixels per placed unit. */
  #view = { x: 0, y: 0, zoom: 1 };

  constructor(label: string, { showsPaths = true } = {}) {
    this.#showsPaths = showsPaths;
    this.element.ariaLabel = label;
    new ResizeObserver(() => this.#layOut()).observe(this.element);
    onThemeChange(() => this.#layOut());
  }

  get seconds(): number {
    return this.#scene?.tracks.times.at(-1) ?? 0;
  }

  show(scene: TrackScene | undefined): void {
    const old = this.#scene;
    this.#scene = scene;
    const rest = (each?: TrackScene): string => JSON.stringify([each?.placement, each?.unit, each?.wall]);
    if (scene?.tracks !== old?.tracks || rest(scene) !== rest(old)) this.#layOut();
  }

  showOverlay(overlay: TrackOverlay): void {
    this.#overlay = overlay;
    this.#draw();
  }

  /** Tracks that are shorter than the time start again. */
  showTime(time: number): void {
    this.#time = time > this.seconds ? time % this.seconds || 0 : time;
    this.#draw();
  }

  onScreen(point: TrackPoint): [number, number] {
    const { x, y } = placed(point, this.#scene!.placement);
    const [view, { clientWidth, clientHeight }] = [this.#view, this.element];
    return [clientWidth / 2 + view.zoom * (x - view.x), clientHeight / 2 - view.zoom * (y - view.y)];
  }

  pointAt({ offsetX, offsetY }: MouseEvent): TrackPoint {
    const [{ x, y, zoom }, { clientWidth, clientHeight }] = [this.#view, this.element];
    const point = { x: x + (offsetX - clientWidth / 2) / zoom, y: y - (offsetY - clientHeight / 2) / zoom };
    return unplaced(point, this.#scene!.placement);
  }

  /** The same as `onScreen` for the tracks' own numbers, which are many. */
  #projection(): (x: number, y: number) => [number, number] {
    const { tracks, placement } = this.#scene!;
    const [[left, bottom], zoom] = [this.onScreen(tracks.origin), this.#view.zoom * placement.factor];
    const up = placement.top === undefined ? -zoom : zoom;
    return (x, y) => [left + zoom * x, bottom + up * y];
  }

  #layOut(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    for (const canvas of [this.element, this.#paths])
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    if (!this.#scene || width === 0) return;
    const { tracks, placement, unit, wall = [] } = this.#scene;
    const { origin, size, animals } = tracks;
    const corners = [origin, { x: origin.x + size.x, y: origin.y + size.y }, ...wall];
    const { left, right, bottom, top } = boundsOf(corners.map((each) => placed(each, placement)));
    const zoom = (1 - 2 * MARGIN) / (Math.max((right - left) / width, (top - bottom) / height) || 1 / width);
    this.#view = { x: (left + right) / 2, y: (bottom + top) / 2, zoom };

    const pen = this.#paths.getContext("2d")!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const positions = animals.reduce((sum, { x }) => sum + x.length, 0);
    const [project, every] = [this.#projection(), Math.ceil(positions / MAX_PATH_POINTS)];
    pen.globalAlpha = 0.25;
    for (const [index, { x, y }] of this.#showsPaths ? animals.entries() : []) {
      pen.strokeStyle = pen.fillStyle = colourOf(index);
      // A line between positions that lie far apart in time would be no path.
      if (every === 1) strokeTrack(pen, project, { x, y }, 0, x.length - 1);
      else
        for (let at = 0; at < x.length; at += every)
          if (x[at] !== null) pen.fillRect(...project(x[at]!, y[at]!), 1.5, 1.5);
    }
    const length = 10 ** Math.floor(Math.log10(width / 4 / zoom));
    Object.assign(pen, { globalAlpha: 1, fillStyle: colours.faint, font: `12px ${FONT}` });
    pen.fillRect(10, height - 10, length * zoom, 2);
    pen.fillText(`${Number(length.toPrecision(1))} ${unit}`, 10, height - 15);
    this.#draw();
  }

  #draw(): void {
    const pen = this.element.getContext("2d")!;
    pen.reset();
    if (!this.#scene || this.#paths.width === 0 || this.#paths.height === 0) return;
    pen.drawImage(this.#paths, 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { wall = this.#scene.wall, mark, handles = [] } = this.#overlay;
    const outline = (points: readonly TrackPoint[] = [], strokeStyle: string): void => {
      Object.assign(pen, { strokeStyle, lineWidth: 2 }).beginPath();
      for (const point of points) pen.lineTo(...this.onScreen(point));
      pen.closePath();
      pen.stroke();
    };
    outline(wall, colours.faint);
    outline(mark, colours.accent);
    this.#drawAnimals(pen, this.#scene.tracks);
    Object.assign(pen, { strokeStyle: colours.accent, fillStyle: colours.world, lineWidth: 2 });
    for (const point of handles) {
      pen.beginPath();
      pen.arc(...this.onScreen(point), 5, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
  }

  #drawAnimals(pen: CanvasRenderingContext2D, { times, animals }: PlayedTracks): void {
    const project = this.#projection();
    const [oldest, frame] = [TRAIL_SECONDS, 0].map((back) => Math.max(0, bisectRight(times, this.#time - back) - 1));
    const share = (this.#time - times[frame]) / (times[frame + 1] - times[frame]) || 0;
    for (const [index, { start, x, y }] of animals.entries()) {
      const at = frame - start;
      if (typeof x[at] !== "number") continue;
      const between = (values: typeof x): number =>
        values[at]! + share * ((values[at + 1] ?? values[at]!) - values[at]!);
      const head = project(between(x), between(y));
      pen.strokeStyle = pen.fillStyle = colourOf(index);
      strokeTrack(pen, project, { x, y }, Math.max(0, oldest - start), at, head);
      pen.beginPath();
      pen.arc(...head, 4.5, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

/** It draws nothing across a gap. */
function strokeTrack(
  pen: CanvasRenderingContext2D,
  project: (x: number, y: number) => [number, number],
  { x, y }: Pick<PlayedTracks["animals"][0], "x" | "y">,
  from: number,
  to: number,
  end?: [number, number],
): void {
  pen.beginPath();
  for (let at = from; at <= to; at++)
    if (x[at] !== null) pen[x[at - 1] === null ? "moveTo" : "lineTo"](...project(x[at]!, y[at]!));
  if (end) pen.lineTo(...end);
  pen.stroke();
}
