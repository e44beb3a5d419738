import { UserError } from "../../diagnostics/diagnostic.js";
import { withGuess } from "../../diagnostics/suggest.js";
import { MEASURE_CLASS } from "../../federate/measure.js";
import type { DeclaredMeasure } from "../../federate/run/plan.js";
import type { ObjectModel } from "../../omt/model.js";
import { about } from "../../settings/bad-key.js";
import { sameName, wordsOf } from "../../settings/section.js";
import { shownClass, valuesOf } from "./layers.js";
import { attribute } from "./objects.js";

/** One number to follow over time. Without `count` or `measure`, it is an attribute's mean over a class's objects. */
export interface ChartSource {
  readonly className: string;
  readonly attribute: string;
  /** It counts all objects, or those whose attribute has this value. */
  readonly count?: true | string;
  /** It follows the measure that `attribute` names. */
  readonly measure?: { readonly unit: string };
}

export function classCharts(model: ObjectModel, name: string, attributes: string): ChartSource[] {
  const { name: className, members } = about("class", () => shownClass(model, name));
  const numeric = members
    .filter(({ codec }) => typeof codec.initial() === "number" && codec.packed)
    .map((each) => each.name);
  return (attributes.trim() ? wordsOf(attributes) : numeric).flatMap((each): ChartSource[] => {
    if (sameName(each, "count") && !members.some(({ name }) => sameName(name, each)))
      return [{ className, attribute: "", count: true }];
    const property = attribute(members, each);
    const { codec } = members.find((member) => member.property === property)!;
    const values = valuesOf(model, className, each);
    // A truth that is stored as a number has its share as its mean.
    if (values.length === 0 || (codec.packed && typeof codec.initial() !== "string"))
      return [{ className, attribute: attribute(members, each, [1]) }];
    return values.map((count) => ({ className, attribute: property, count }));
  });
}

/** Without `names`, one for each measure. */
export function measureCharts(measures: readonly DeclaredMeasure[], names?: string): ChartSource[] {
  const known = measures.map(({ name }) => name);
  return (names ? wordsOf(names) : known).map((name) => {
    const found = measures.find((each) => sameName(each.name, name));
    if (!found) throw new UserError(withGuess(`there is no measure "${name}"`, name, known));
    return { className: `HLAobjectRoot.${MEASURE_CLASS}`, attribute: found.name, measure: { unit: found.unit } };
  });
}
