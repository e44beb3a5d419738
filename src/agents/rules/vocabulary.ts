import { UserError } from "../../diagnostics/diagnostic.js";
import { PLAIN, type Operation, type Phrases, type Term, type Vocabulary } from "../../settings/expression/index.js";
import { measureOf } from "../../settings/units.js";
import type { Perception } from "../behaviour.js";
import type { Neighbours, Zone } from "../crowd.js";
import { Vector } from "../vector.js";

export const PHRASES: Phrases = {
  prefixes: ["flee", "approach", "align with", "number of", "distance to"],
  infixes: ["within", "between .. and"],
};

/** What a model's agents can perceive: the kinds that they see, and what they feel, each with its unit. */
export interface Senses {
  readonly lengthUnit: string;
  readonly sees: readonly string[];
  readonly feels: readonly (readonly [name: string, unit: string])[];
}

type Get<T> = (me: Perception) => T;
/** A kind that the model does not show, such as predators that are switched off, gives no group. */
type Group = Get<Zone | undefined>;
type Kind = Get<Neighbours | undefined>;

/** The words of rules. A "kind" is all things of one sort, and a "group" those of them at some distance. */
export function vocabularyOf({ lengthUnit, sees, feels }: Senses): Vocabulary<Perception> {
  const term = (type: Term<Perception>["type"], evaluate: Get<unknown>): Term<Perception> => ({ type, evaluate });
  const length = measureOf(lengthUnit);
  const names = new Map([
    ["neighbours", term("kind", (me) => me.neighbours)],
    ...sees.map((kind) => [kind, term("kind", (me) => me.sees?.[kind])] as const),
    ...feels.map(([name, unit]) => [name, term(measureOf(unit), (me) => felt(me, name))] as const),
    ...(["x", "y", "z"] as const).map((axis) => [axis, term(length, (me) => me.position[axis])] as const),
    ["speed", term(measureOf(`${lengthUnit}/s`), (me) => me.speed)],
    ["time", term(measureOf("s"), (me) => me.time)],
    ["ahead", term("direction", (me) => me.heading)],
    ["wander", term("direction", anyDirection)],
  ]);
  const hints = { kind: 'Say how far the agent looks, as in "neighbours within 20 cm".' };
  return { names, hints, operations: [...groupOperations(lengthUnit), ...directionOperations(lengthUnit)] };
}

function groupOperations(lengthUnit: string): Operation<Perception>[] {
  const length = measureOf(lengthUnit);
  const ofGroup = <T>(
    name: string,
    gives: Operation<Perception>["gives"],
    none: T,
    some: (zone: Zone, me: Perception) => T,
  ): Operation<Perception> => ({
    name,
    takes: ["group"],
    gives,
    build: (group: Group) => (me) => {
      const zone = group(me);
      return zone && zone.count > 0 ? some(zone, me) : none;
    },
  });
  return [
    {
      name: "within",
      takes: ["kind", length],
      gives: "group",
      build: (kind: Kind, radius: Get<number>) => (me) => kind(me)?.within(Math.max(0, radius(me))),
    },
    {
      name: "between .. and",
      takes: ["kind", length, length],
      gives: "group",
      build: (kind: Kind, inner: Get<number>, outer: Get<number>) => (me) =>
        kind(me)?.between(inner(me), Math.max(0, outer(me))),
    },
    ofGroup("", "truth", false, () => true),
    ofGroup("number of", PLAIN, 0, (zone) => zone.count),
    ofGroup("distance to", length, Infinity, (zone) =>
      [...zone].reduce((least, { distance }) => Math.min(least, distance), Infinity),
    ),
    ofGroup("flee", "direction", Vector.zero, (zone) => zone.away()),
    ofGroup("approach", "direction", Vector.zero, (zone) => zone.towards()),
    ofGroup("align with", "direction", Vector.zero, (zone, me) => zone.heading(me.heading)),
    {
      name: "chance",
      takes: [PLAIN],
      gives: "truth",
      build: (probability) => (me) => me.random.chance(probability(me)),
    },
  ];
}

function directionOperations(lengthUnit: string): Operation<Perception>[] {
  const length = measureOf(lengthUnit);
  const gives = "direction";
  const sum = (a: Get<Vector>, b: Get<Vector>) => (me: Perception) => a(me).plus(b(me));
  const scaled = (a: Get<Vector>, weight: Get<number>) => (me: Perception) => a(me).times(weight(me));
  const towards = (x: Get<number>, y: Get<number>, z?: Get<number>) => (me: Perception) =>
    new Vector(x(me), y(me), z?.(me) ?? me.position.z).minus(me.position).unit();
  return [
    { name: "and", takes: [gives, gives], gives, build: sum },
    { name: "+", takes: [gives, gives], gives, build: sum },
    { name: "*", takes: [gives, PLAIN], gives, build: scaled },
    { name: "*", takes: [PLAIN, gives], gives, build: (weight, a) => scaled(a, weight) },
    { name: "towards", takes: [length, length], gives, build: towards },
    { name: "towards", takes: [length, length, length], gives, build: towards },
  ];
}

function felt({ feels }: Perception, name: string): number {
  if (feels && Object.hasOwn(feels, name)) return feels[name];
  const known = Object.keys(feels ?? {}).join(", ") || "nothing";
  throw new UserError(`A rule asks for "${name}", but in this scenario an agent feels ${known}.`);
}

/** An agent that is in the plane stays there. */
function anyDirection({ random, position }: Perception): Vector {
  return new Vector(random.normal(), random.normal(), position.z === 0 ? 0 : random.normal()).unit();
}
