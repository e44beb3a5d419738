import { getOrInsert } from "../../system/get-or-insert.js";
import type { Polyline } from "../web/lines.js";
import type { LineLayer, PointLayer } from "./layers.js";
import type { ObjectValues } from "./objects.js";

/** More would be one grey patch. */
const MAX_EDGES = 50_000;

/** A value of an array attribute stays the same object until it is updated. */
const knownCorners = new WeakMap<object, Polyline>();

const rounded = (value: unknown): number => Number(Number(value).toPrecision(7));
const numbersIn = (value: unknown = []): ArrayLike<number> => value as ArrayLike<number>;

/** Where the objects with these positions are drawn: at their nodes, at the centres of their cells, or just there. */
export function drawnPlaces(layer: PointLayer, position: Float64Array[], network?: ObjectValues): Float64Array[] {
  const [x, y, ...z] = position;
  const places = numbersIn(network?.places);
  if (layer.network) return [0, 1].map((axis) => x.map((node) => places[2 * node + axis] ?? NaN));
  if (!layer.cells || layer.cells === "points") return position;
  const shift = layer.cells === "hex" ? 0.5 : 0;
  return [x.map((cell, row) => cell + 0.5 + shift * (y[row] & 1)), y.map((cell) => cell + 0.5), ...z];
}

/** The corners of an object's line, seen from above. An unchanged array gives the same list again. */
export function polylineOf({ points }: LineLayer, object: ObjectValues): Polyline {
  const parts = points.map((attribute) => {
    const value = object[attribute] as object;
    return getOrInsert(knownCorners, value, () => cornersOf(value));
  });
  return parts.length === 1 ? parts[0] : parts.flat();
}

/** A value is one point, or a list of points, or x, y, x, y, ... */
function cornersOf(value: object): number[] {
  const parts: unknown[] = Object.values(value);
  const numbers = parts.flatMap((part) => (typeof part === "object" && part ? Object.values(part).slice(0, 2) : part));
  return numbers.slice(0, numbers.length & ~1).map(rounded);
}

/** A line for each edge of a network, or for an even sample of very many. */
export function edgeLines(network?: ObjectValues): Polyline[] {
  const [places, edges] = [numbersIn(network?.places), numbersIn(network?.edges)];
  const lines: Polyline[] = [];
  for (let at = 0, every = 2 * Math.ceil(edges.length / 2 / MAX_EDGES); at + 1 < edges.length; at += every) {
    const [from, to] = [2 * edges[at], 2 * edges[at + 1]];
    const line = [places[from], places[from + 1], places[to], places[to + 1]];
    if (line.every(Number.isFinite)) lines.push(line.map(rounded));
  }
  return lines;
}
