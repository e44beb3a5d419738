import { UserError } from "../../diagnostics/diagnostic.js";
import { toJson } from "../../encoding/index.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import { leafName } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";
import { sameName } from "../../settings/section.js";
import { encodeInteraction } from "../../builtins/master/commands.js";
import { attribute, type ObjectValues } from "./objects.js";

/** The interaction that a click on an object sends. */
export interface Click {
  readonly interaction: string;
  /** Each parameter takes one of the object's properties, or a value in its JSON form. */
  readonly parameters: readonly (readonly [name: string, source: { property: string } | { value: unknown }])[];
}

/** The interaction that a click on a place in the world sends. */
export interface PlaceTool {
  readonly name: string;
  readonly click: Click;
}

/** What a tool's parameters can take. */
export const placeValues = (x: number, y: number): Record<string, unknown> => ({ position: { x, y }, x, y });

/** Reads `Feed fish=id place=position amount=3 kind='flakes'`. */
export function readClick(model: ObjectModel, className: string, text: string): Click | undefined {
  const { members } = classInfo(model, model.objectClasses, className);
  const blank = Object.fromEntries(members.map(({ property, codec }) => [property, codec.initial()]));
  const propertyOf = (source: string): string => (sameName(source, "id") ? "id" : attribute(members, source));
  return parseClick(model, text, propertyOf, { ...blank, id: "id" });
}

/** Reads `AddFish position=position species='guppy'`. */
export function readTool(model: ObjectModel, name: string, text: string): PlaceTool {
  const blank = placeValues(0.5, 0.5);
  const propertyOf = (source: string): string => {
    const property = Object.keys(blank).find((each) => sameName(each, source));
    if (!property) throw new UserError(`"${source}" is not position, x or y. Put a text in single quotes`);
    return property;
  };
  const click = parseClick(model, text, propertyOf, blank);
  if (!click) throw new UserError('a tool needs an interaction to send, such as "AddFish position=position"');
  return { name: name || leafName(click.interaction), click };
}

/** A trial with the `blank` values finds the parameters that are unknown, or of another type. */
function parseClick(
  model: ObjectModel,
  text: string,
  propertyOf: (source: string) => string,
  blank: Record<string, unknown>,
): Click | undefined {
  const [name, ...words] = text.match(/(?:'[^']*'|\S)+/g) ?? [];
  if (!name) return undefined;
  const type = classInfo(model, model.interactionClasses, name);
  const parameters = words.map((word): Click["parameters"][number] => {
    const [, key, source] = /^([^=]+)=(.+)$/.exec(word) ?? [];
    if (!key) throw new UserError(`write "${word}" as PARAMETER=id, PARAMETER=ATTRIBUTE or PARAMETER=VALUE`);
    const parameter = type.members.find((each) => sameName(each.name, key))?.name ?? key;
    if (/^'.*'$/.test(source)) return [parameter, { value: source.slice(1, -1) }];
    if (source === "true" || source === "false") return [parameter, { value: source === "true" }];
    if (Number.isFinite(Number(source))) return [parameter, { value: Number(source) }];
    return [parameter, { property: propertyOf(source) }];
  });
  const click = { interaction: type.name, parameters };
  encodeInteraction(model, type.name, parametersOf(click, blank));
  return click;
}

export function parametersOf({ parameters }: Click, object: ObjectValues): Record<string, unknown> {
  return Object.fromEntries(
    parameters.map(([name, source]) => [name, "value" in source ? source.value : toJson(object[source.property])]),
  );
}
