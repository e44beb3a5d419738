import { unitOfPart } from "../../federate/store/flat-columns.js";
import { membersOf } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";

/** `fomUnit` is the FOM's unit of length, where the numbers are in `unit` instead. */
export interface ViewUnits {
  readonly unit: string;
  readonly fomUnit?: string;
}

/** One of the FOM's units as it holds for the numbers: `cm/s` is `px/s` in a recording without a scale. */
export function shownUnit(text: string, { unit, fomUnit }: ViewUnits): string {
  return text.replace(/\p{L}+/gu, (word) => (word === fomUnit ? unit || "units" : word));
}

/** The unit of an attribute, or of a field of it such as `position.x`. It is empty where the FOM gives none. */
export function unitOf(model: ObjectModel, className: string, path: string): string {
  const [attribute, ...fields] = path.split(".");
  const member = membersOf(model.objectClasses, className).find(({ name }) => name === attribute);
  return unitOfPart(model, member?.dataType, fields);
}
