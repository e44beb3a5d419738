import type { LayerColumns, LayerHead, PictureHead, Scene, MarkerShape, PageTopics } from "../../web/protocol.js";
import { DrawnHeat } from "./heat-layer.js";
import { DrawnLines } from "./line-layer.js";

export const TRAIL_LENGTH = 50;
export const MAX_TRAILS = 400;
/** A stroke is two points of x, y and z, and a place in the palette. */
export const STROKE = 7;
/** Over more steps than this, a straight line says nothing of the way that an object took. */
const MAX_TRAIL_STEPS = 25;
/** A move over this share of the world is a jump, as across a wrapping edge. */
const JUMP = 0.2;
/** With more objects, the browser's time is better spent on new pictures than on those between. */
const MAX_INTERPOLATED = 2000;
const MAX_INTERPOLATION_MILLISECONDS = 120;
const AXES = ["x", "y", "z"] as const;
const INTERPOLATED = [...AXES, "heading"] as const;

export interface DrawnLayer extends LayerHead {
  readonly shape: MarkerShape;
  /** Whether its objects are at cells or nodes. */
  readonly jumps?: boolean;
  /** The length of an object that has none of its own. */
  readonly size: number;
  /** The objects as they are drawn now, on the way to the latest picture. */
  readonly objects: LayerColumns;
  /** The strokes of each recent picture, newest first. */
  readonly trail: readonly (readonly number[])[];
}

interface Moving extends DrawnLayer {
  readonly latest: LayerColumns;
  readonly start?: LayerColumns;
}

/** What there is to draw. It smooths the motion between pictures, which come less often than a screen refreshes. */
export class SceneState {
  layers: readonly Moving[] = [];
  lines: readonly DrawnLines[] = [];
  readonly fields: readonly DrawnHeat[];
  time = 0;
  played?: number;
  bounds: PictureHead["bounds"] = { least: [0, 0, 0], most: [0, 0, 0] };
  showsTrails = true;
  #arrived = 0;
  #interval = 0;

  constructor(readonly scene: Scene) {
    this.fields = scene.fields.map(({ name, colour }) => new DrawnHeat(name, colour));
  }

  /** The world's longest side. */
  get span(): number {
    return Math.max(...this.bounds.most.map((most, axis) => most - this.bounds.least[axis])) || 1;
  }

  /** The keys of the objects of each layer, and then of each class of lines. */
  get keys(): (Float32Array | readonly number[])[] {
    return [...this.layers.map(({ objects }) => objects.key), ...this.lines.map(({ polylines }) => polylines.keys)];
  }

  take(
    { time, played, jumpedAt = -Infinity, bounds, layers, fields }: PictureHead,
    columns: readonly LayerColumns[],
    levels: readonly Uint8Array[],
  ): void {
    levels.forEach((each, index) => this.fields[index].take(fields[index], each));
    const now = performance.now();
    const { stepSeconds } = this.scene;
    // A picture of a jump's own time may have come before the player's update.
    const continues = time - this.time <= MAX_TRAIL_STEPS * stepSeconds && this.time > jumpedAt + stepSeconds / 2;
    const isLater = time > this.time;
    this.#interval = Math.min(MAX_INTERPOLATION_MILLISECONDS, 0.8 * this.#interval + 0.25 * (now - this.#arrived));
    [this.#arrived, this.time, this.played, this.bounds] = [now, time, played, bounds];

    this.layers = layers.map((head, index): Moving => {
      const { shape, size, jumps } = this.scene.layers[index];
      const [before, latest] = [continues && !jumps ? this.layers[index] : undefined, columns[index]];
      const interpolates = before && head.count <= MAX_INTERPOLATED;
      const strokes = before ? this.#strokes(before.latest, latest) : [];
      const newest = isLater || strokes.length > 0 ? [strokes] : [];
      return {
        ...head,
        shape,
        jumps,
        size: size || this.span * Math.min(0.025, 0.5 / Math.sqrt(head.count)),
        latest,
        start: interpolates ? this.#startOf(before.objects, latest) : undefined,
        objects: interpolates ? copyOf(latest) : latest,
        trail: [...newest, ...(before?.trail ?? [])].slice(0, TRAIL_LENGTH),
      };
    });
  }

  /** What is not given stays as it was. */
  takeLines(courses?: PageTopics["courses"], tints?: PageTopics["tints"]): void {
    this.lines = this.scene.lines.map(
      (_, index) =>
        new DrawnLines(courses?.[index] ?? this.lines[index].polylines, tints?.[index] ?? this.lines[index].tints),
    );
  }

  /** Moves the objects to where they are at this moment. Returns whether they have further to go. */
  advance(): boolean {
    const share = Math.min(1, (performance.now() - this.#arrived) / this.#interval);
    for (const { start, latest, objects } of this.layers) {
      for (const name of start ? INTERPOLATED : []) {
        objects[name]?.forEach((_, row, values) => {
          const way = latest[name]![row] - start![name]![row];
          const shortest = name === "heading" ? Math.atan2(Math.sin(way), Math.cos(way)) : way;
          values[row] = latest[name]![row] - (1 - share) * (shortest || 0);
        });
      }
    }
    return share < 1 && this.layers.some(({ start }) => start);
  }

  /** The latest objects, each at the place where it was drawn last. */
  #startOf(drawn: LayerColumns, latest: LayerColumns): LayerColumns {
    const start = copyOf(latest);
    this.#eachMove(drawn, latest, 1, (from, to) => {
      for (const name of INTERPOLATED) if (start[name]) start[name][to] = drawn[name]![from];
    });
    return start;
  }

  #strokes(before: LayerColumns, latest: LayerColumns): number[] {
    const strokes: number[] = [];
    const pointOf = (columns: LayerColumns, row: number): number[] => AXES.map((axis) => columns[axis]?.[row] ?? 0);
    this.#eachMove(before, latest, Math.ceil(latest.key.length / MAX_TRAILS), (from, to) => {
      const [start, end] = [pointOf(before, from), pointOf(latest, to)];
      if (start.some((value, axis) => value !== end[axis])) strokes.push(...start, ...end, latest.colour?.[to] ?? 0);
    });
    return strokes.slice(0, STROKE * MAX_TRAILS);
  }

  /** Visits the rows of one in `every` of the objects that are in both pictures and have not jumped. */
  #eachMove(before: LayerColumns, after: LayerColumns, every: number, visit: (from: number, to: number) => void): void {
    const jump = JUMP * this.span;
    let rows: Map<number, number> | undefined;
    after.key.forEach((key, to) => {
      if (key % every !== 0) return;
      const from =
        before.key[to] === key ? to : (rows ??= new Map(Array.from(before.key, (each, row) => [each, row]))).get(key);
      if (from !== undefined && Math.hypot(after.x[to] - before.x[from], after.y[to] - before.y[from]) < jump)
        visit(from, to);
    });
  }
}

function copyOf(columns: LayerColumns): LayerColumns {
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.slice()])) as LayerColumns;
}

/** How strongly the strokes of a picture show, by their place in the trail. */
export function trailOpacity(age: number): number {
  return 0.5 * (1 - age / TRAIL_LENGTH) ** 1.5;
}
