import { PALETTE, type Layer, type Look } from "../onlooker/layers.js";
import type { AnyObjects } from "../onlooker/onlooker.js";
import { clamp, type Style } from "./text.js";

/** Reads one number of the object at an index. */
export type Lane = (index: number) => number;

const CATEGORIES = PALETTE.map((colour): Style => ({ colour }));
const RAMP = ["#3b6fe0", "#36c2c2", "#3fb27f", "#e0b528", "#f2793d", "#e5566d"].map((colour): Style => ({ colour }));

export function lanesOf(objects: AnyObjects, attribute: string): Lane[] {
  const numbers = objects.read(attribute);
  const { lanes } = objects.type.fom.members.find(({ property }) => property === attribute)!.codec.packed!;
  return Array.from({ length: lanes }, (_, lane) => (index) => Number(numbers[index * lanes + lane]));
}

export function positionOf({ position }: Layer, objects: AnyObjects): Lane[] {
  return position.flatMap((attribute) => lanesOf(objects, attribute));
}

export function headingLane(objects: AnyObjects, attribute: string): Lane {
  const [first, second] = lanesOf(objects, attribute);
  return second ? (index) => Math.atan2(second(index), first(index)) : first;
}

/** Fractions go from blue to red over their range. Any other value picks a colour of the palette. */
export function stylesOf({ colour, colours }: Look, { all }: AnyObjects): (index: number) => Style {
  if (colour.startsWith("#")) {
    const style = { colour };
    return () => style;
  }
  const values = all.map((object) => object[colour]);
  const given = new Map(colours.map(([value, colour]) => [value.toLowerCase(), { colour }]));
  if (given.size > 0 || !values.some((value) => typeof value === "number" && !Number.isInteger(value))) {
    return (index) => {
      const text = String(values[index]);
      return given.get(text.toLowerCase()) ?? CATEGORIES[hash(text) % CATEGORIES.length];
    };
  }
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
