import { isKindOf } from "../../federate/store/classes.js";
import type { AnyObjects, Onlooker } from "../onlooker/onlooker.js";
import { PALETTE, type Layer } from "../onlooker/view.js";
import { Braille } from "./braille.js";
import type { AnyObject } from "./inspector.js";
import { clamp, COLOUR, type Line, type Size, type Style } from "./text.js";

interface Box extends Size {
  readonly x: number;
  readonly y: number;
}

/** Reads one number of the object at an index. */
type Lane = (index: number) => number;

/** From the world, whose y points up, to the canvas. */
interface Projection {
  readonly scale: number;
  x(x: number): number;
  y(y: number): number;
}

const SCENERY: Style = { dim: true };
const CHOSEN: Style = { colour: COLOUR.warning, bold: true };
const CATEGORIES = PALETTE.map((colour): Style => ({ colour }));
const RAMP = ["#3b6fe0", "#36c2c2", "#3fb27f", "#e0b528", "#f2793d", "#e5566d"].map((colour): Style => ({ colour }));
/** With more dots than this for each object there is room for tails, which show the heading. */
const DOTS_FOR_A_TAIL = 20;
const LEAST_TAIL = 2;
const MARGIN = 0.1;

/** Draws the world from above, in braille dots. */
export class Picture {
  /** All that has been seen of a world that has no given size. */
  #seen?: Box;

  constructor(private readonly onlooker: Onlooker) {}

  get box(): Box {
    return this.onlooker.view.world ?? this.#seen ?? { x: 0, y: 0, width: 1, height: 1 };
  }

  /** Whether objects of this class are in the picture. */
  shows({ type }: AnyObjects): boolean {
    return this.onlooker.view.layers.some(({ className }) => isKindOf(type.fom.name, className));
  }

  /** Draws the world as large as it fits, with a ring round the `chosen` object. */
  draw(size: Size, chosen?: AnyObject): Line[] {
    const { view, classes } = this.onlooker;
    const layers = view.layers.flatMap((layer) => {
      const objects = classes.get(layer.className);
      return objects ? [{ layer, objects, position: positionOf(layer, objects) }] : [];
    });
    if (!view.world) for (const { objects, position } of layers) this.#include(objects.all.length, position);

    const canvas = new Braille(size);
    const { box } = this;
    const to = projection(box, size);
    for (const corners of view.outline ? [view.outline, ...view.barriers] : view.barriers) {
      corners.forEach(({ x, y }, index) => {
        const next = corners[(index + 1) % corners.length];
        canvas.line(to.x(x), to.y(y), to.x(next.x) - to.x(x), to.y(next.y) - to.y(y), SCENERY);
      });
    }
    if (view.world && !view.outline)
      canvas.rectangle(to.x(box.x), to.y(box.y + box.height), box.width * to.scale, box.height * to.scale, SCENERY);
    for (const { x, y, radius } of view.scenery) canvas.circle(to.x(x), to.y(y), radius * to.scale, SCENERY);
    const count = layers.reduce((sum, { objects }) => sum + objects.all.length, 0);
    const hasRoom = box.width * box.height * to.scale ** 2 > DOTS_FOR_A_TAIL * count;
    for (const { layer, objects } of layers) drawLayer(canvas, to, layer, objects, hasRoom ? LEAST_TAIL : 0);

    for (const { objects, position } of layers) {
      const index = chosen ? objects.indexOf(chosen) : -1;
      if (index >= 0 && objects.handles(objects.all[index])[0] === objects.handles(chosen!)[0])
        canvas.circle(to.x(position[0](index)), to.y(position[1](index)), 4, CHOSEN);
    }
    return canvas.lines;
  }

  /** The box only grows, and then with a margin, so that the picture holds still. */
  #include(count: number, [xOf, yOf]: Lane[]): void {
    const seen = this.#seen;
    const [xs, ys] = [rangeOf(count, xOf), rangeOf(count, yOf)];
    if (xs[0] > xs[1] || ys[0] > ys[1]) return;
    const margin = MARGIN * (Math.max(xs[1] - xs[0], ys[1] - ys[0], seen?.width ?? 0, seen?.height ?? 0) || 1);
    const grown = ([low, high]: number[], start = Infinity, length = 0): [number, number] => {
      const from = low < start ? low - margin : start;
      return [from, (!seen || high > start + length ? high + margin : start + length) - from];
    };
    const [[x, width], [y, height]] = [grown(xs, seen?.x, seen?.width), grown(ys, seen?.y, seen?.height)];
    this.#seen = { x, y, width, height };
  }
}

function projection(box: Box, { width, height }: Size): Projection {
  const [right, bottom] = [2 * width - 1, 4 * height - 1];
  const scale = Math.min(right / box.width, bottom / box.height);
  const left = Math.floor((right - box.width * scale) / 2);
  const floor = Math.round(box.height * scale);
  return { scale, x: (x) => left + (x - box.x) * scale, y: (y) => floor - (y - box.y) * scale };
}

function drawLayer(canvas: Braille, to: Projection, layer: Layer, objects: AnyObjects, leastTail: number): void {
  const { size, shape } = layer;
  const [xOf, yOf] = positionOf(layer, objects);
  const sizeOf = typeof size === "number" ? () => size : lanesOf(objects, size)[0];
  const headingOf = layer.heading ? headingLane(objects, layer.heading) : undefined;
  const styleOf = stylesOf(layer, objects);
  for (let index = 0; index < objects.all.length; index++) {
    const [x, y, dots, style] = [to.x(xOf(index)), to.y(yOf(index)), sizeOf(index) * to.scale, styleOf(index)];
    if (headingOf && (shape === "fish" || shape === "arrow")) {
      const [tail, heading] = [Math.max(leastTail, dots - 1), headingOf(index)];
      canvas.line(x, y, -tail * Math.cos(heading), tail * Math.sin(heading), style);
      canvas.dot(x, y, style);
    } else if (!(dots >= 2)) canvas.dot(x, y, style);
    else if (shape === "square") canvas.rectangle(x - dots / 2, y - dots / 2, dots, dots, style);
    else canvas.circle(x, y, dots / 2, style);
  }
}

function lanesOf(objects: AnyObjects, attribute: string): Lane[] {
  const numbers = objects.read(attribute);
  const { lanes } = objects.type.fom.members.find(({ property }) => property === attribute)!.codec.packed!;
  return Array.from({ length: lanes }, (_, lane) => (index) => Number(numbers[index * lanes + lane]));
}

function positionOf({ position }: Layer, objects: AnyObjects): Lane[] {
  return position.flatMap((attribute) => lanesOf(objects, attribute));
}

function headingLane(objects: AnyObjects, attribute: string): Lane {
  const [first, second] = lanesOf(objects, attribute);
  return second ? (index) => Math.atan2(second(index), first(index)) : first;
}

/** Fractions go from blue to red over their range. Any other value picks a colour of the palette. */
function stylesOf({ colour }: Layer, { all }: AnyObjects): (index: number) => Style {
  if (colour.startsWith("#")) {
    const style = { colour };
    return () => style;
  }
  const values = all.map((object) => object[colour]);
  if (!values.some((value) => typeof value === "number" && !Number.isInteger(value)))
    return (index) => CATEGORIES[hash(String(values[index])) % CATEGORIES.length];
  const [least, most] = rangeOf(values.length, (index) => values[index] as number);
  const rank = (value: number): number => Math.floor((RAMP.length * (value - least)) / (most - least)) || 0;
  return (index) => RAMP[clamp(rank(values[index] as number), 0, RAMP.length - 1)];
}

/** The least and the greatest of the finite values. */
export function rangeOf(count: number, valueOf: Lane): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    const value = valueOf(index);
    if (Number.isFinite(value)) [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  return [least, most];
}

function hash(text: string): number {
  return [...text].reduce((sum, character) => (31 * sum + character.charCodeAt(0)) % 65_521, 0);
}
