import { brief } from "../../web/page/dom.js";
import type { Corners } from "../../web/protocol.js";
import { multiples, roundLength, type Renderer, type Pixel } from "./renderer.js";
import { fillCell, fillShape } from "./shapes.js";
import { STROKE, trailOpacity, type DrawnLayer, type SceneState } from "./scene-state.js";
import { colours, FONT } from "../../web/page/theme.js";

const MARGIN = 44;
const ZOOM_RANGE = [0.2, 10_000];
const GRID_PIXELS = 110;
/** A smaller object could not be told from the line that it is on. */
const LEAST_PIXELS_ON_LINES = 8;

/** The world from above, with y upwards. */
export class Renderer2d implements Renderer {
  #zoom = 1;
  /** From the world's centre to the picture's, in the world's unit. */
  #offset = [0, 0];
  #size: Pixel = [1, 1];
  /** Pixels per unit, and the pixel of the world's origin. */
  #scale = 1;
  #origin: Pixel = [0, 0];
  readonly #backdrop = document.createElement("canvas");
  #backdropShows: unknown[] = [];
  readonly #state: SceneState;

  constructor(state: SceneState) {
    this.#state = state;
  }

  draw(context: CanvasRenderingContext2D, size: Pixel): void {
    this.#size = size;
    this.#aim();
    if (this.#state.lines.length > 0) context.drawImage(this.#backdropFor(context), 0, 0, ...size);
    else this.#drawGround(context);
    this.#drawFields(context);
    if (this.#state.showsTrails) for (const layer of this.#state.layers) this.#drawTrail(context, layer);
    for (const layer of this.#state.layers) this.#drawObjects(context, layer);
    this.#drawRuler(context);
  }

  project(x: number, y: number): Pixel {
    return [this.#origin[0] + x * this.#scale, this.#origin[1] - y * this.#scale];
  }

  placeAt([x, y]: Pixel): [number, number] {
    return [(x - this.#origin[0]) / this.#scale, (this.#origin[1] - y) / this.#scale];
  }

  drag([x, y]: Pixel): void {
    this.#offset = [this.#offset[0] - x / this.#scale, this.#offset[1] + y / this.#scale];
    this.#aim();
  }

  zoom(factor: number, [x, y]: Pixel): void {
    const toCentre = [this.#size[0] / 2 - x, this.#size[1] / 2 - y] as const;
    this.drag(toCentre);
    this.#zoom = Math.min(ZOOM_RANGE[1], Math.max(ZOOM_RANGE[0], this.#zoom * factor));
    this.#aim();
    this.drag([-toCentre[0], -toCentre[1]]);
  }

  fit(): void {
    [this.#zoom, this.#offset] = [1, [0, 0]];
  }

  #aim(): void {
    const { bounds, span } = this.#state;
    const { least, most } = bounds;
    const fits = this.#size.map(
      (side, axis) => Math.max(side - 2 * MARGIN, side / 2) / (most[axis] - least[axis] || span),
    );
    const scale = (this.#scale = this.#zoom * Math.min(...fits));
    const [x, y] = this.#offset.map((offset, axis) => offset + (least[axis] + most[axis]) / 2);
    this.#origin = [this.#size[0] / 2 - x * scale, this.#size[1] / 2 + y * scale];
  }

  /** Thousands of lines are slow to draw, so the picture of them is kept for as long as it holds. */
  #backdropFor(front: CanvasRenderingContext2D): HTMLCanvasElement {
    const { width, height } = front.canvas;
    const shows = [this.#state.lines, this.#scale, ...this.#origin, width, height, colours.world];
    if (shows.every((each, index) => each === this.#backdropShows[index])) return this.#backdrop;
    this.#backdropShows = shows;
    const context = Object.assign(this.#backdrop, { width, height }).getContext("2d", { alpha: false })!;
    context.setTransform(front.getTransform());
    this.#drawGround(context);
    context.transform(this.#scale, 0, 0, -this.#scale, ...this.#origin);
    for (const lines of this.#state.lines) lines.stroke(context, this.#scale);
    return this.#backdrop;
  }

  #drawGround(context: CanvasRenderingContext2D): void {
    const { bounds, scene } = this.#state;
    const [width, height] = this.#size;
    context.fillStyle = colours.outside;
    context.fillRect(0, 0, width, height);
    const [left, bottom] = scene.walled ? this.project(bounds.least[0], bounds.least[1]) : [-9, height + 9];
    const [right, top] = scene.walled ? this.project(bounds.most[0], bounds.most[1]) : [width + 9, -9];
    const wall = scene.outline ? this.#pathThrough(scene.outline) : new Path2D();
    if (!scene.outline) wall.rect(left, top, right - left, bottom - top);
    context.save();
    context.clip(wall);
    context.fillStyle = colours.world;
    context.fillRect(left, top, right - left, bottom - top);

    const spacing = roundLength(GRID_PIXELS / this.#scale) * this.#scale;
    const lines = (origin: number, from: number, to: number): number[] =>
      multiples(spacing, from - origin, to - origin).map((each) => Math.round(origin + each));
    context.fillStyle = colours.grid;
    for (const x of lines(this.#origin[0], Math.max(left, 0), Math.min(right - 1, width)))
      context.fillRect(x, top, 1, bottom - top);
    for (const y of lines(this.#origin[1], Math.max(top, 0), Math.min(bottom - 1, height)))
      context.fillRect(left, y, right - left, 1);
    context.restore();

    context.strokeStyle = colours.wall;
    context.lineWidth = 1.5;
    context.stroke(wall);
    context.fillStyle = colours.scenery;
    for (const barrier of scene.barriers.map((corners) => this.#pathThrough(corners))) {
      context.fill(barrier);
      context.stroke(barrier);
    }
    for (const { x, y, radius } of scene.scenery) {
      context.beginPath();
      context.arc(...this.project(x, y), radius * this.#scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  #drawFields(context: CanvasRenderingContext2D): void {
    const { least, most } = this.#state.bounds;
    const [[left, top], [right, bottom]] = [this.project(least[0], most[1]), this.project(most[0], least[1])];
    for (const { canvas } of this.#state.fields.filter(({ isEmpty }) => !isEmpty)) {
      context.imageSmoothingEnabled = canvas.width > right - left;
      context.drawImage(canvas, left, top, right - left, bottom - top);
    }
    context.imageSmoothingEnabled = true;
  }

  #pathThrough(corners: Corners): Path2D {
    const path = new Path2D();
    for (const { x, y } of corners) path.lineTo(...this.project(x, y));
    path.closePath();
    return path;
  }

  #drawTrail(context: CanvasRenderingContext2D, { trail, palette, size }: DrawnLayer): void {
    // The trails of tiny objects would only blur the picture.
    if (size * this.#scale < 3) return;
    context.lineWidth = Math.min(3, Math.max(1, 0.09 * size * this.#scale));
    // The newest strokes reach ahead of objects that are still on their way.
    trail.slice(1).forEach((strokes, age) => {
      const paths: Path2D[] = [];
      for (let at = 0; at < strokes.length; at += STROKE) {
        const from = this.project(strokes[at], strokes[at + 1]);
        if (!this.#shows(from, MARGIN)) continue;
        const path = (paths[strokes[at + 6]] ??= new Path2D());
        path.moveTo(...from);
        path.lineTo(...this.project(strokes[at + 3], strokes[at + 4]));
      }
      context.globalAlpha = trailOpacity(age);
      paths.forEach((path, place) => {
        context.strokeStyle = palette[place];
        context.stroke(path);
      });
    });
    context.globalAlpha = 1;
  }

  #drawObjects(context: CanvasRenderingContext2D, { objects, count, palette, shape, size, jumps }: DrawnLayer): void {
    const least = this.#state.lines.length > 0 && !jumps ? LEAST_PIXELS_ON_LINES : 0;
    let place = -1;
    for (let row = 0; row < count; row++) {
      const pixel = this.project(objects.x[row], objects.y[row]);
      const length = (objects.size?.[row] ?? size) * this.#scale;
      if (!this.#shows(pixel, length)) continue;
      const colour = objects.colour?.[row] ?? 0;
      if (colour !== place) context.fillStyle = palette[(place = colour)];
      // Cells that fill a square each must meet with no seam, at any zoom.
      if (jumps && shape === "square" && !objects.heading) fillCell(context, pixel, length);
      else fillShape(context, shape, pixel, Math.max(least, length), objects.heading?.[row] || 0);
    }
  }

  #shows([x, y]: Pixel, margin: number): boolean {
    return x > -margin && y > -margin && x < this.#size[0] + margin && y < this.#size[1] + margin;
  }

  #drawRuler(context: CanvasRenderingContext2D): void {
    const length = roundLength(GRID_PIXELS / this.#scale);
    const [right, y, pixels] = [this.#size[0] - 16, this.#size[1] - 20, length * this.#scale];
    Object.assign(context, { fillStyle: colours.faint, font: `12px ${FONT}`, textAlign: "right" });
    context.fillRect(right - pixels, y - 1, pixels, 2);
    context.fillText(`${brief(length)} ${this.#state.scene.unit}`.trim(), right - pixels - 8, y);
  }
}
