import type { TrackBounds } from "../../tracks/recording.js";
import { boundsAround, pointsIn, roundTank, tankOutline } from "../../tracks/tank.js";
import { Colouring } from "../../ui/viewer/colouring.js";
import { numbersOf } from "../../ui/viewer/fields.js";
import { drawnPlaces, edgeLines, polylineOf } from "../../ui/viewer/geometry.js";
import { FieldPainter, type HeatImage } from "../../ui/viewer/heat-map.js";
import { GREY, type LayerStyle, type PointLayer } from "../../ui/viewer/layers.js";
import type { ObjectValues } from "../../ui/viewer/objects.js";
import type { ViewConfig } from "../../ui/viewer/view.js";
import { encodePng } from "../plot/png.js";
import type { FilmFrame, FilmMark, FilmScene } from "./scene.js";

const MAX_FIELD_SIDE = 1024;

interface ViewRow {
  readonly id: string;
  readonly values: ObjectValues;
}

type StyledRow = ViewRow & { readonly colour: string; readonly size: number };

/** Turns objects, from logs or from a live run, into frames as a `<view>` says. */
export class ViewFrames {
  readonly #view: ViewConfig;
  readonly #colourings: Map<LayerStyle, Colouring>;
  readonly #heatMaps: FieldPainter[];

  constructor(view: ViewConfig) {
    this.#view = view;
    const styles = [...view.layers, ...view.lines];
    this.#colourings = new Map(styles.map((style) => [style, new Colouring(style)]));
    this.#heatMaps = view.fields.map((layer) => new FieldPainter(layer));
  }

  get isEmpty(): boolean {
    return this.#colourings.size + this.#heatMaps.length === 0;
  }

  frame(time: number, objectsOf: (className: string) => readonly ViewRow[] | undefined): FilmFrame {
    const view = this.#view;
    const rowsOf = (style: LayerStyle): StyledRow[] =>
      styled(objectsOf(style.className) ?? [], style, this.#colourings.get(style)!);
    const network = view.network ? objectsOf(view.network)?.[0]?.values : undefined;
    const lines = view.lines.flatMap((layer) =>
      rowsOf(layer).map((row) => ({ ...row, corners: pointsIn(polylineOf(layer, row.values)) })),
    );
    const edges = edgeLines(network).map((ends) => ({ corners: pointsIn(ends), size: 0, colour: GREY }));
    return {
      time,
      marks: view.layers.flatMap((layer) => marksOf(rowsOf(layer), layer, network)),
      lines: [...lines, ...edges],
      images: this.#heatMaps.flatMap((map) => {
        const image = map.image(objectsOf(map.layer.className)?.[0]?.values, MAX_FIELD_SIDE);
        return image.levels.length > 0 ? [pngOf(image, map.layer.colour)] : [];
      }),
    };
  }

  /** What stands still. A world with no given size is as large as these frames need. */
  scenery(frames: Iterable<FilmFrame>): Pick<FilmScene, "bounds" | "wall" | "obstacles" | "unit" | "credit"> {
    const { world, scenery, outline, barriers, unit, credit } = this.#view;
    const bounds = world
      ? { left: world.x, right: world.x + world.width, bottom: world.y, top: world.y + world.height }
      : boundsOf(frames);
    const discs = scenery.map(({ x, y, radius }) => tankOutline(roundTank(x, y, radius)));
    const wall = outline ?? (world && tankOutline(bounds));
    return { bounds, wall, obstacles: [...barriers, ...discs], unit, credit };
  }
}

function pngOf({ columns, rows, levels }: HeatImage, colour: string): Buffer {
  const pixels = Buffer.alloc(4 * levels.length, `${colour.slice(1)}00`, "hex");
  levels.forEach((level, at) => (pixels[4 * at + 3] = level));
  return encodePng(pixels, columns, rows);
}

function styled(rows: readonly ViewRow[], { size }: LayerStyle, colouring: Colouring): StyledRow[] {
  const { palette, places } = colouring.coloursOf(rows.map(({ values }) => values));
  return rows.map((row, at) => ({
    ...row,
    colour: palette[places?.[at] ?? 0],
    size: typeof size === "number" ? size : Number(row.values[size]),
  }));
}

function marksOf(rows: readonly StyledRow[], layer: PointLayer, network?: ObjectValues): FilmMark[] {
  const { className, position, heading, shape } = layer;
  const points = rows.map(({ values }) => position.flatMap((source) => numbersOf(values, source)));
  const columns = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
  const [xs, ys] = drawnPlaces(layer, columns, network);
  return rows.flatMap(({ id, values, colour, size }, at) => {
    const [x, y, direction] = [xs[at], ys[at], heading ? numbersOf(values, heading) : []];
    const angle = direction.length > 1 ? Math.atan2(direction[1], direction[0]) : direction[0];
    return Number.isFinite(x + y) ? { key: `${className} ${id}`, x, y, heading: angle || 0, shape, size, colour } : [];
  });
}

function boundsOf(frames: Iterable<FilmFrame>): TrackBounds {
  let bounds = boundsAround([]);
  for (const { marks, lines } of frames)
    bounds = boundsAround([...marks, ...lines.flatMap(({ corners }) => corners)], bounds);
  return bounds.left <= bounds.right ? bounds : { left: 0, right: 1, bottom: 0, top: 1 };
}
