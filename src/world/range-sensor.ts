import type { Random } from "../agents/random.js";
import { isRecord } from "./plain.js";
import { sensor, type Entity, type Fields } from "./vocabulary.js";

export function wordsOf(text: string): string[] {
  return text.match(/[^\s,]+/g) ?? [];
}

/** The sensor of an element that names no file. */
export const rangeSensor = sensor({
  parameters: {
    sees: { default: "self", fixed: true },
    fields: { default: "", fixed: true },
    range: { default: 0, range: [0, Infinity], description: "How far it sees. 0 is no limit" },
    noise: { default: 0, range: [0, Infinity], description: "The standard deviation of a position's error" },
  },

  sense({ self, all, random }, { sees, fields, range, noise }) {
    const shown = wordsOf(fields);
    return wordsOf(sees)
      .flatMap((kind) => (kind === "self" ? [self] : all(kind)))
      .filter((entity) => range === 0 || distanceBetween(self.position, entity.position) <= range)
      .map((entity) => (shown.length > 0 ? only(entity, ["id", "kind", ...shown]) : entity))
      .map((entity) => (noise > 0 ? blurred(entity, noise, random) : entity));
  },
});

/** Whatever has no position is out of every range. */
function distanceBetween(a: unknown, b: unknown): number {
  if (!isRecord(a) || !isRecord(b)) return Infinity;
  let square = 0;
  for (const axis in a) square += ((a[axis] as number) - (b[axis] as number)) ** 2;
  return Math.sqrt(square);
}

function only(entity: Entity, keys: readonly string[]): Entity {
  const copy: Fields = {};
  for (const key of keys) if (Object.hasOwn(entity, key)) copy[key] = entity[key];
  return copy as Entity;
}

function blurred(entity: Entity, noise: number, random: Random): Entity {
  if (!isRecord(entity.position)) return entity;
  const axes = Object.entries(entity.position).map(([axis, value]) => [axis, random.normal(value as number, noise)]);
  return { ...entity, position: Object.fromEntries(axes) };
}
