import { getOrInsert } from "../../system/get-or-insert.js";
import { finiteRange } from "../viewer/finite-range.js";
import { GREY, type LayerStyle } from "../viewer/layers.js";
import type { AnyObject, AnyObjects } from "../viewer/objects.js";
import { ViewReader } from "../viewer/view-reader.js";
import type { Viewer } from "../viewer/viewer.js";
import type { LayerColumns, LayerHead, PictureHead, PageTopics, Vector3 } from "../web/protocol.js";

const AXES = ["x", "y", "z"] as const;
/** A screen shows no more of a field. */
const MAX_FIELD_SIDE = 1024;
/** Keys travel as 32-bit floats, which hold whole numbers up to here. */
const KEYS = 2 ** 24;

export interface PaintedObject {
  readonly layer: LayerStyle;
  readonly objects: AnyObjects;
  readonly object: AnyObject;
  readonly key: number;
}

/** Turns what a view draws into a page's topics. */
export class Painter {
  readonly #viewer: Viewer;
  readonly #reader: ViewReader;
  readonly #bounds: PictureHead["bounds"];
  /** The axes whose extent the view does not give. */
  readonly #open: number[];
  readonly #keyOfObject = new WeakMap<AnyObject, number>();
  readonly #keysOfList = new WeakMap<readonly AnyObject[], Float32Array>();
  #nextKey = 0;

  constructor(viewer: Viewer) {
    const { world } = viewer.view;
    this.#viewer = viewer;
    this.#reader = new ViewReader(viewer);
    this.#bounds = world
      ? { least: [world.x, world.y, 0], most: [world.x + world.width, world.y + world.height, world.depth] }
      : { least: [Infinity, Infinity, Infinity], most: [-Infinity, -Infinity, -Infinity] };
    this.#open = !world ? [0, 1, 2] : world.depth > 0 ? [] : [2];
  }

  get changed(): boolean {
    const { view, shown } = this.#viewer;
    return [...view.layers, ...view.fields].some(({ className }) => shown.get(className)!.changed);
  }

  get linesChanged(): boolean {
    const { view, shown } = this.#viewer;
    return [view.network ?? "", ...view.lines.map(({ className }) => className)].some(
      (name) => shown.get(name)?.changed,
    );
  }

  /** Call it before `paint`, whose bounds then hold the lines too. */
  paintLines(): Pick<PageTopics, "courses" | "tints"> {
    const lines = this.#reader.lines();
    const courses = lines.map(({ layer: { size }, objects, corners }) => ({
      keys: [...this.#keysOf(objects)],
      corners,
      widths: objects.all.map((object) => (typeof size === "number" ? size : Number(object[size]))),
    }));
    const tints = lines.map(({ colours }) => ({ ...colours, places: colours.places && [...colours.places] }));
    if (this.#viewer.view.network) {
      const corners = this.#reader.edges();
      courses.push({ corners, keys: corners.map((_, key) => key), widths: corners.map(() => 0) });
      tints.push({ palette: [GREY], legend: [], places: undefined });
    }
    for (const axis of this.#open.filter((each) => each < 2)) {
      const coordinates = courses.flatMap(({ corners }) => corners.flat()).filter((_, at) => at % 2 === axis);
      this.#widen(axis, coordinates);
    }
    return { courses, tints };
  }

  paint(time: number): [PictureHead, ArrayBufferView[]] {
    const numbers: ArrayBufferView[] = [];
    const layers = this.#reader.points().map(({ objects, columns, colours: { places, ...colours } }): LayerHead => {
      const named = Object.entries({ key: this.#keysOf(objects), ...columns, colour: places }).filter(
        ([, each]) => each,
      );
      numbers.push(...named.map(([, column]) => new Float32Array(column!)));
      for (const axis of this.#open) this.#widen(axis, columns[AXES[axis]] ?? []);
      return { ...colours, count: objects.all.length, columns: named.map(([name]) => name as keyof LayerColumns) };
    });
    const fields = this.#reader.fields(MAX_FIELD_SIDE).map(({ levels, ...head }) => {
      numbers.push(levels);
      return head;
    });
    const finite = (corner: Vector3): Vector3 => corner.map((each) => (Number.isFinite(each) ? each : 0)) as Vector3;
    const bounds = { least: finite(this.#bounds.least), most: finite(this.#bounds.most) };
    return [{ time, bounds, layers, fields }, numbers];
  }

  /** The object that a page means, unless it is gone. One that has left and come back has its id, but a new key. */
  find(index: number, which: { key: number } | { id: string }): PaintedObject | undefined {
    const { view, shown } = this.#viewer;
    const layer = [...view.layers, ...view.lines][index];
    if (!layer) return undefined;
    const objects = shown.get(layer.className)!;
    const keys = this.#keysOf(objects);
    const row = "id" in which ? objects.indexOf(which) : keys.indexOf(which.key);
    return row < 0 ? undefined : { layer, objects, object: objects.all[row], key: keys[row] };
  }

  /** Gives each object a number that stays with it. */
  #keysOf({ all }: AnyObjects): Float32Array {
    const keyOf = (object: AnyObject): number => getOrInsert(this.#keyOfObject, object, () => this.#nextKey++ % KEYS);
    return getOrInsert(this.#keysOfList, all, () => Float32Array.from(all, keyOf));
  }

  #widen(axis: number, values: ArrayLike<number>): void {
    const { least, most } = this.#bounds;
    [least[axis], most[axis]] = finiteRange(values, [least[axis], most[axis]]);
  }
}
