import type { Scene, Update } from "../../web/protocol.js";
import { byId, toggle } from "../../web/page/dom.js";
import { drawCaptions } from "./captions.js";
import { Renderer2d } from "./renderer-2d.js";
import { listenForGestures, type Gestures } from "./gestures.js";
import { discOf, pick, type PickedObject } from "./picking.js";
import type { VideoRecording } from "./recording.js";
import type { Renderer, Pixel } from "./renderer.js";
import { SceneState } from "./scene-state.js";
import { colours, onThemeChange } from "../../web/page/theme.js";

/** The picture: the world, with its time, its legend and a ring round the chosen object. */
export class Stage {
  readonly canvas = byId<HTMLCanvasElement>("picture");
  readonly state: SceneState;
  chosen?: PickedObject;
  /** They get each frame, even while nothing moves. */
  readonly videos = new Set<VideoRecording>();

  readonly #context = this.canvas.getContext("2d", { alpha: false })!;
  readonly #flat: Renderer;
  #space?: Renderer;
  #renderer: Renderer;
  #isDue = false;

  constructor(scene: Scene, click: Gestures["click"]) {
    this.state = new SceneState(scene);
    this.#renderer = this.#flat = new Renderer2d(this.state);
    const fit = (): void => this.#change(() => this.#renderer.fit());
    listenForGestures(this.canvas, {
      drag: (by, pans) => this.#change(() => this.#renderer.drag(by, pans)),
      zoom: (factor, at) => this.#change(() => this.#renderer.zoom(factor, at)),
      click,
      fit,
    });
    byId("fit").onclick = fit;
    byId("full").onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : byId("stage").requestFullscreen();
    toggle("trails", (on) => this.#change(() => (this.state.showsTrails = on)));
    toggle("space", async (on) => {
      this.#renderer = on ? (this.#space ??= await this.#load3d()) : this.#flat;
      this.redraw();
    });
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    onThemeChange(() => this.redraw());
  }

  show({ courses, tints, picture, columns, levels = [] }: Update): void {
    if (courses || tints) this.#change(() => this.state.takeLines(courses, tints));
    if (picture) this.#change(() => this.state.take(picture, columns, levels));
  }

  /** The object at a pixel. With `only`, that of one layer. */
  pick(at: Pixel, only?: number): PickedObject | undefined {
    return pick(this.state, this.#renderer, at, only);
  }

  placeAt(at: Pixel): ReturnType<Renderer["placeAt"]> {
    return this.#renderer.placeAt(at);
  }

  redraw(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.state.advance() || this.videos.size > 0) this.redraw();
      this.#draw();
      for (const video of this.videos) video.add(this.canvas);
    });
  }

  #change(change: () => unknown): void {
    change();
    this.redraw();
  }

  async #load3d(): Promise<Renderer> {
    try {
      const { Renderer3d } = await import("./renderer-3d.js");
      return new Renderer3d(this.state);
    } catch (error) {
      throw new Error(`The 3D view needs WebGL, and the visualizer to load from. ${(error as Error).message}`);
    }
  }

  #draw(): void {
    const { canvas } = this;
    const size = [canvas.clientWidth, canvas.clientHeight] as const;
    // Video codecs want even sides.
    const [width, height] = size.map((side) => 2 * Math.round((side * devicePixelRatio) / 2));
    if (width * height === 0) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = this.#context;
    context.setTransform(width / size[0], 0, 0, height / size[1], 0, 0);
    context.textBaseline = "middle";
    this.#renderer.draw(context, size);
    this.#markChosen(context);
    drawCaptions(context, this.state, size);
  }

  /** A ring round the chosen object, or dashes along the chosen line. */
  #markChosen(context: CanvasRenderingContext2D): void {
    if (!this.chosen) return;
    const { layer, key } = this.chosen;
    const { layers, lines, keys } = this.state;
    const row = keys[layer]?.indexOf(key) ?? -1;
    if (row < 0) return;
    context.save();
    Object.assign(context, { strokeStyle: colours.text, lineWidth: 1.5 }).beginPath();
    if (layer < layers.length) {
      const { centre, radius } = discOf(this.#renderer, layers[layer], row);
      context.arc(...centre, radius + 5, 0, 2 * Math.PI);
    } else {
      const corners = lines[layer - layers.length].polylines.corners[row];
      for (let at = 0; at < corners.length; at += 2)
        context.lineTo(...this.#renderer.project(corners[at], corners[at + 1], 0));
      context.setLineDash([4, 4]);
    }
    context.stroke();
    context.restore();
  }
}
