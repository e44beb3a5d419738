import { leafName } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";
import { BadKey } from "../../settings/bad-key.js";
import type { HeatHead } from "../web/protocol.js";
import { finiteRange } from "./finite-range.js";
import { colourNamed, rangeIn } from "./layers.js";
import { classWith, type ObjectValues } from "./objects.js";

const COLOURS = ["#3fb27f", "#c86bd8", "#e0b528", "#e5566d"];

/** A number per cell over the view's whole box, from the one object of a class with `columns`, `rows` and `values`. */
export interface HeatLayer {
  readonly className: string;
  readonly name: string;
  /** That of the range's high end. The low end is clear. */
  readonly colour: string;
  readonly range?: readonly [number, number];
  readonly isHex: boolean;
}

/** `levels` go from 0 to 255, row by row from the top, as an image's do. */
export interface HeatImage extends HeatHead {
  readonly levels: Uint8Array;
}

export function heatLayerOf(
  model: ObjectModel,
  field: Record<"class" | "colour" | "range", string>,
  index: number,
  isHex: boolean,
): HeatLayer {
  const className = classWith(model, field.class, "field", ["columns", "rows", "values"]);
  const colour = field.colour ? colourNamed(field.colour) : COLOURS[index % COLOURS.length];
  if (!colour) throw new BadKey("colour", `"${field.colour}" is no colour. Write #rrggbb, or a name such as green`);
  return { className, name: leafName(className), colour, range: rangeIn(field.range), isHex };
}

/** Turns a field into an image. Without a range of its own, the scale spans 0 and all values so far. */
export class FieldPainter {
  #seen = [0, 0];

  constructor(readonly layer: HeatLayer) {}

  /** Where there are more than `maxSide` cells to a side, a pixel shows the highest of its cells. */
  image(field: ObjectValues = {}, maxSide: number): HeatImage {
    const values = (field.values ?? []) as ArrayLike<number>;
    const isWhole = values.length > 0 && values.length === Number(field.columns) * Number(field.rows);
    const [across, up] = isWhole ? [Number(field.columns), Number(field.rows)] : [0, 0];
    const [least, most] = this.layer.range ?? (this.#seen = finiteRange(values, this.#seen));
    const stride = Math.ceil(Math.max(across, up, 1) / maxSide);
    // A hexagonal cell is two pixels wide, so that odd rows can start half a cell in.
    const isShifted = this.layer.isHex && 2 * across < maxSide && stride === 1;
    const [columns, rows] = [isShifted ? 2 * across + 1 : Math.ceil(across / stride), Math.ceil(up / stride)];
    const levels = new Uint8ClampedArray(columns * rows);
    const scale = 255 / (most - least || 1);
    for (let y = 0; y < up; y++) {
      const start = (rows - 1 - Math.floor(y / stride)) * columns;
      for (let x = 0; x < across; x++) {
        const level = (values[y * across + x] - least) * scale;
        const at = start + (isShifted ? 2 * x + (y & 1) : stride === 1 ? x : (x / stride) | 0);
        if (level > levels[at]) levels[at] = level;
        if (isShifted) levels[at + 1] = level;
      }
    }
    return { columns, rows, least, most, levels: new Uint8Array(levels.buffer) };
  }
}
