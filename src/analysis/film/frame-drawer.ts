import { tickStep } from "d3-array";
import { pointsIn } from "../../tracks/tank.js";
import { OUTLINES } from "../../ui/web/marker-outlines.js";
import type { PlotPoint } from "../plot/figure.js";
import { element, image, line, path, text, type SvgPoint } from "../plot/svg.js";
import { rounded } from "../report.js";
import type { FilmFrame, FilmMark, FilmScene } from "./scene.js";

type DrawnScene = Omit<FilmScene, "length" | "notes" | "frames">;

const WALL = "#6b7480";
const SHARP_PIXELS = { preserveAspectRatio: "none", "image-rendering": "optimizeSpeed" };
/** With more moving objects, trails would hide them. */
const MAX_TRAILS = 500;
/** A trail is drawn in so many parts, each fainter and thinner than the last. */
const TRAIL_PARTS = 4;

/** The strip under the picture, for the time and the scale. All else is sized by it too. */
const footOf = (height: number): number => Math.max(16, height / 20);

/** A size in pixels that has the scene's shape. Video needs even numbers. */
export function sizeFor({ bounds }: Pick<FilmScene, "bounds">): [number, number] {
  const shape = (bounds.right - bounds.left) / (bounds.top - bounds.bottom) || 1;
  return [2 * Math.round(Math.max(480, Math.min(1280, 684 * shape)) / 2), 720];
}

/** Draws a scene's frames as SVG images. It remembers the trails, so it must see each frame in turn. */
export class FrameDrawer {
  readonly #scene: DrawnScene;
  readonly #size: readonly [number, number];
  readonly #trailTime: number;
  readonly #foot: number;
  /** Pixels per unit of length. */
  readonly #scale: number;
  #trails = new Map<string, { time: number; place: SvgPoint }[]>();

  constructor(scene: DrawnScene, size: readonly [number, number], trailTime: number) {
    [this.#scene, this.#size, this.#trailTime, this.#foot] = [scene, size, trailTime, footOf(size[1])];
    const { left, right, bottom, top } = scene.bounds;
    const fitting = Math.min((size[0] - this.#foot) / (right - left), (size[1] - 2 * this.#foot) / (top - bottom));
    this.#scale = Number.isFinite(fitting) ? fitting : 1;
  }

  follow({ time, marks }: FilmFrame): void {
    const movers = marks.filter(({ shape }) => shape === "fish" || shape === "arrow");
    const trails = (movers.length > MAX_TRAILS ? [] : movers).map((mark) => {
      const trail = (this.#trails.get(mark.key) ?? []).filter((each) => each.time > time - this.#trailTime);
      const [place, last = place] = [this.#place(mark), trail.at(-1)?.place];
      // It has wrapped round, or been put elsewhere.
      const jumped = Math.hypot(place[0] - last[0], place[1] - last[1]) > this.#size[1] / 4;
      return [mark.key, [...(jumped ? [] : trail), { time, place }]] as [string, typeof trail];
    });
    this.#trails = new Map(trails);
  }

  draw({ time, marks, lines, images = [] }: FilmFrame): string {
    const { wall, obstacles, bounds } = this.#scene;
    const [x, y] = this.#place({ x: bounds.left, y: bounds.top });
    const [right, bottom] = this.#place({ x: bounds.right, y: bounds.bottom });
    const box = { x, y, width: right - x, height: bottom - y, ...SHARP_PIXELS };
    const stroke = { "stroke-width": this.#foot / 20, "stroke-linejoin": "round" };
    const through = (corners: readonly PlotPoint[]): string => line(corners.map((corner) => this.#place(corner)));
    const courses = lines.map(({ corners, size, colour }) => {
      const width = Math.max(1, size * this.#scale || 0);
      return path(through(corners), colour, { "stroke-width": width, "stroke-linecap": "round" });
    });
    return image("", ...this.#size, [
      wall ? path(`${through(wall)}z`, WALL, { ...stroke, fill: "#f4f8fb" }) : "",
      ...images.map((png) => element("image", { ...box, href: `data:image/png;base64,${png.toString("base64")}` })),
      ...obstacles.map((corners) => path(`${through(corners)}z`, WALL, { ...stroke, fill: "#c9cfd7" })),
      ...courses,
      ...marks.flatMap((mark) => this.#trail(mark)),
      ...marks.map((mark) => this.#mark(mark)),
      ...this.#footer(time),
    ]);
  }

  #place({ x, y }: PlotPoint): SvgPoint {
    const { left, right, bottom, top } = this.#scene.bounds;
    const [width, height] = this.#size;
    return [
      width / 2 + (x - (left + right) / 2) * this.#scale,
      (height - this.#foot / 1.5) / 2 - (y - (bottom + top) / 2) * this.#scale,
    ];
  }

  #trail({ key, colour }: FilmMark): string[] {
    const places = this.#trails.get(key)?.map(({ place }) => place) ?? [];
    const end = (part: number): number => Math.round((part * (places.length - 1)) / TRAIL_PARTS);
    return Array.from({ length: places.length > 1 ? TRAIL_PARTS : 0 }, (_, part) =>
      path(line(places.slice(end(part), end(part + 1) + 1)), colour, {
        "stroke-width": (this.#foot * (2 + part)) / 90,
        "stroke-opacity": String((0.6 * (part + 1)) / TRAIL_PARTS),
        "stroke-linejoin": "round",
      }),
    );
  }

  #mark(mark: FilmMark): string {
    const [[cx, cy], outline] = [this.#place(mark), OUTLINES.get(mark.shape)];
    const length = mark.size > 0 ? Math.max(this.#foot / 6, mark.size * this.#scale) : this.#foot / (outline ? 1.4 : 4);
    if (!outline) return element("circle", { cx, cy, r: length / 2, fill: mark.colour });
    const [cos, sin] = [length * Math.cos(mark.heading), length * Math.sin(mark.heading)];
    const corners = pointsIn(outline).map(({ x, y }): SvgPoint => [cx + x * cos - y * sin, cy - x * sin - y * cos]);
    return element("path", { d: `${line(corners)}z`, fill: mark.colour });
  }

  #footer(time: number): string[] {
    const { unit, credit, rate, bounds } = this.#scene;
    const [foot, [width, height]] = [this.#foot, this.#size];
    const [left, right] = [bounds.left, bounds.right].map((x) => this.#place({ x, y: 0 })[0]);
    const [start, end] = right - left > 10 * foot ? [left, right] : [foot / 2, width - foot / 2];
    const [y, size] = [height - 0.35 * foot, { "font-size": foot / 2 }];
    const bar = tickStep(0, (end - start) / this.#scale, 7);
    const barStart = end - bar * this.#scale;
    const decimals = Math.max(0, Math.min(6, Math.ceil(Math.log10(rate))));
    return [
      text(start, y, `${time.toFixed(decimals)} s`, { ...size, "text-anchor": "start" }),
      text(barStart - foot / 4, y, `${rounded(bar)} ${unit}`, { ...size, "text-anchor": "end" }),
      path(`${line([[barStart, y - foot / 6]])}H${end}`, "currentColor", { "stroke-width": foot / 12 }),
      credit && text(width / 2, foot / 2.6, credit, { "font-size": foot / 3 }),
    ];
  }
}
