import { decode, DecodeError, type Codec } from "../../encoding/index.js";
import { unitOfPart } from "../../federate/store/flat-columns.js";
import { membersOf } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";
import { unlessThrown } from "../../system/unless-thrown.js";
import type { ObjectValues } from "./objects.js";
import type { ViewConfig } from "./view.js";

const SHOWN_ELEMENTS = 100;
const SHOWN_CHARACTERS = 1000;
const MAX_DEPTH = 8;

/** A value, or nothing if its bytes do not fit its type. */
export function decodeIfAble(codec: Codec<unknown>, bytes: Uint8Array): unknown {
  return unlessThrown(() => decode(codec, bytes), DecodeError);
}

/** Values as `fish=7 place.x=3`. */
export function valuesText(values: ObjectValues): string {
  return Object.entries(values)
    .flatMap(([name, value]) => flatten(name, value).map((pair) => pair.join("=")))
    .join(" ");
}

/** A value of any data type as rows of a dotted name and a text. Elements count from 1, as in the logs. */
export function flatten(name: string, value: unknown, depth = 0): [name: string, text: string][] {
  if (typeof value === "number")
    return [[name, Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(6)))]];
  if (typeof value === "string") return [[name, value.slice(0, SHOWN_CHARACTERS)]];
  if (typeof value !== "object" || value === null) return [[name, String(value)]];
  if (value instanceof Uint8Array)
    return [[name, `${value.length} bytes ${Buffer.from(value.subarray(0, SHOWN_ELEMENTS)).toString("hex")}`]];
  if (depth >= MAX_DEPTH) return [[name, "…"]];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, part]) => flatten(`${name}.${key}`, part, depth + 1));

  const shown = value.slice(0, depth > 1 ? SHOWN_ELEMENTS / 10 : SHOWN_ELEMENTS);
  const rows = shown.flatMap((part, index) => flatten(`${name}.${index + 1}`, part, depth + 1));
  return shown.length > 0 && shown.length === value.length ? rows : [[name, `${value.length} elements`], ...rows];
}

/** One of the FOM's units as it holds for the numbers: `cm/s` is `px/s` in a recording without a scale. */
export function shownUnit(text: string, { unit, fomUnit }: ViewConfig): string {
  return text.replace(/\p{L}+/gu, (word) => (word === fomUnit ? unit || "units" : word));
}

/** The unit of an attribute, or of a field of it such as `position.x`. It is empty where the FOM gives none. */
export function unitOf(model: ObjectModel, className: string, path: string): string {
  const [attribute, ...fields] = path.split(".");
  const member = membersOf(model.objectClasses, className).find(({ name }) => name === attribute);
  return unitOfPart(model, member?.dataType, fields);
}
