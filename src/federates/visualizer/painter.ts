import type { Columns, LayerHead, Picture, Topics, Vector3 } from "../../web/protocol.js";
import type { AnyObjects } from "../onlooker/onlooker.js";
import type { Layer, View } from "../onlooker/view.js";
import { Colouring } from "./colouring.js";
import { describe, type AnyObject } from "./inspection.js";

/** Keys travel as 32-bit floats, which hold whole numbers up to here. */
const KEYS = 2 ** 24;
const AXES = ["x", "y", "z"] as const;

/** Turns the objects that a view draws into columns of numbers. */
export class Painter {
  readonly #layers: LayerPainter[];
  readonly #bounds: Picture["bounds"];
  /** The axes whose extent the view does not give. */
  readonly #open: number[];

  constructor({ layers, world }: View, classes: ReadonlyMap<string, AnyObjects>) {
    this.#layers = layers.map((layer) => new LayerPainter(layer, classes.get(layer.className)!));
    this.#bounds = world
      ? { least: [world.x, world.y, 0], most: [world.x + world.width, world.y + world.height, world.depth] }
      : { least: [Infinity, Infinity, Infinity], most: [-Infinity, -Infinity, -Infinity] };
    this.#open = !world ? [0, 1, 2] : world.depth > 0 ? [] : [2];
  }

  get changed(): boolean {
    return this.#layers.some(({ objects }) => objects.changed);
  }

  paint(time: number): [Picture, Float32Array[]] {
    const painted = this.#layers.map((layer) => layer.paint());
    for (const [, columns] of painted) for (const axis of this.#open) this.#widen(axis, columns[AXES[axis]]);
    const finite = (corner: Vector3): Vector3 => corner.map((each) => (Number.isFinite(each) ? each : 0)) as Vector3;
    const bounds = { least: finite(this.#bounds.least), most: finite(this.#bounds.most) };
    return [
      { time, bounds, layers: painted.map(([head]) => head) },
      painted.flatMap(([head, columns]) => head.columns.map((name) => columns[name]!)),
    ];
  }

  inspect({ layer, key }: { layer: number; key: number }): Topics["inspected"] {
    return this.#layers[layer]?.inspect(key) ?? null;
  }

  #widen(axis: number, values: Float32Array | undefined): void {
    const { least, most } = this.#bounds;
    for (const value of values ?? []) {
      if (!Number.isFinite(value)) continue;
      least[axis] = Math.min(least[axis], value);
      most[axis] = Math.max(most[axis], value);
    }
  }
}

class LayerPainter {
  readonly #colouring?: Colouring;
  readonly #keyOf = new WeakMap<AnyObject, number>();
  #keyed = { all: [] as readonly AnyObject[], keys: new Float32Array() };
  #nextKey = 0;

  constructor(
    private readonly layer: Layer,
    readonly objects: AnyObjects,
  ) {
    if (!layer.colour.startsWith("#")) this.#colouring = new Colouring();
  }

  paint(): [LayerHead, Columns] {
    const { position, size, colour } = this.layer;
    const { all } = this.objects;
    const [x, y, z] = position.flatMap((attribute) => this.#lanes(attribute));
    const coloured = this.#colouring?.colour(all.map((object) => object[colour]));
    const sizes = typeof size === "string" ? this.#lanes(size)[0] : undefined;
    const columns: Columns = { key: this.#keys, x, y, z, ...this.#directions(), size: sizes, colour: coloured?.places };
    const head = {
      count: all.length,
      columns: (Object.keys(columns) as (keyof Columns)[]).filter((each) => columns[each]),
      palette: coloured?.palette ?? [colour],
      legend: coloured?.legend ?? [],
    };
    return [head, columns];
  }

  inspect(key: number): Topics["inspected"] {
    const object = this.objects.all[this.#keys.indexOf(key)];
    return object ? describe(this.layer.name, this.objects, object) : null;
  }

  get #keys(): Float32Array {
    const { all } = this.objects;
    if (all !== this.#keyed.all) {
      for (const object of all) if (!this.#keyOf.has(object)) this.#keyOf.set(object, this.#nextKey++ % KEYS);
      this.#keyed = { all, keys: Float32Array.from(all, (object) => this.#keyOf.get(object)!) };
    }
    return this.#keyed.keys;
  }

  #directions(): Pick<Columns, "heading" | "pitch"> {
    if (!this.layer.heading) return {};
    const [x, y, z] = this.#lanes(this.layer.heading);
    if (!y) return { heading: x };
    return {
      heading: x.map((_, row) => Math.atan2(y[row], x[row])),
      pitch: z?.map((up, row) => Math.atan2(up, Math.hypot(x[row], y[row]))),
    };
  }

  /** A column for each number of an attribute. */
  #lanes(attribute: string): Float32Array[] {
    const { lanes } = this.objects.type.fom.members.find(({ property }) => property === attribute)!.codec.packed!;
    const numbers = this.objects.read(attribute);
    return Array.from({ length: lanes }, (_, lane) => {
      const column = new Float32Array(numbers.length / lanes);
      for (let row = 0; row < column.length; row++) column[row] = Number(numbers[row * lanes + lane]);
      return column;
    });
  }
}
