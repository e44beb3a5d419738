import type { Polyline } from "../web/lines.js";
import { Colouring, type ObjectColours } from "./colouring.js";
import { numberColumns } from "./fields.js";
import { drawnPlaces, edgeLines, polylineOf } from "./geometry.js";
import { FieldPainter, type HeatImage } from "./heat-map.js";
import type { LayerStyle, LineLayer, PointLayer } from "./layers.js";
import type { AnyObjects, ObjectValues } from "./objects.js";
import type { Viewer } from "./viewer.js";

export interface ShownClass<Layer = LayerStyle> {
  readonly layer: Layer;
  readonly objects: AnyObjects;
  readonly colours: ObjectColours;
}

export interface ShownPoints extends ShownClass<PointLayer> {
  /** One number per object in each. Angles are radians. An object that has been sent no position is at NaN. */
  readonly columns: Record<"x" | "y", Float64Array> & Partial<Record<"z" | "heading" | "pitch" | "size", Float64Array>>;
}

export interface ShownLines extends ShownClass<LineLayer> {
  readonly corners: Polyline[];
}

/** Reads from a viewer's objects what its view draws now. */
export class ViewReader {
  readonly #viewer: Viewer;
  readonly #colourings: ReadonlyMap<LayerStyle, Colouring>;
  readonly #fields: readonly FieldPainter[];

  constructor(viewer: Viewer) {
    const { layers, lines, fields } = viewer.view;
    this.#viewer = viewer;
    this.#colourings = new Map([...layers, ...lines].map((layer) => [layer, new Colouring(layer)]));
    this.#fields = fields.map((layer) => new FieldPainter(layer));
  }

  points(): ShownPoints[] {
    return this.#viewer.view.layers.map((layer) => {
      const shown = this.#shown(layer);
      const [x, y, z] = this.#places(shown);
      const [size] = typeof layer.size === "string" ? numberColumns(shown.objects, layer.size) : [];
      const direction = layer.heading ? numberColumns(shown.objects, layer.heading) : [];
      return { ...shown, columns: { x, y, z, ...anglesOf(direction), size } };
    });
  }

  lines(): ShownLines[] {
    return this.#viewer.view.lines.map((layer) => {
      const shown = this.#shown(layer);
      return { ...shown, corners: shown.objects.all.map((object) => polylineOf(layer, object)) };
    });
  }

  edges(): Polyline[] {
    return edgeLines(this.#soleObject(this.#viewer.view.network));
  }

  fields(maxSide: number): HeatImage[] {
    return this.#fields.map((field) => field.image(this.#soleObject(field.layer.className), maxSide));
  }

  #soleObject(className = ""): ObjectValues | undefined {
    return this.#viewer.shown.get(className)?.all[0];
  }

  #shown<Layer extends LayerStyle>(layer: Layer): ShownClass<Layer> {
    const objects = this.#viewer.shown.get(layer.className)!;
    return { layer, objects, colours: this.#colourings.get(layer)!.coloursOf(objects.all) };
  }

  #places({ layer, objects }: ShownClass<PointLayer>): Float64Array[] {
    let position = layer.position.flatMap((source) => numberColumns(objects, source));
    for (const source of layer.position) {
      const lacks = this.#viewer.lacksValue(objects, typeof source === "string" ? source : source.paths[0][0]);
      if (lacks) position = position.map((column) => column.map((value, row) => (lacks(row) ? NaN : value)));
    }
    return drawnPlaces(layer, position, this.#soleObject(layer.network));
  }
}

/** A direction is an angle or a vector. */
function anglesOf([x, y, z]: Float64Array[]): Pick<ShownPoints["columns"], "heading" | "pitch"> {
  if (!y) return { heading: x };
  return {
    heading: x.map((_, row) => Math.atan2(y[row], x[row])),
    pitch: z?.map((up, row) => Math.atan2(up, Math.hypot(x[row], y[row]))),
  };
}
