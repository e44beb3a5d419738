import { UserError } from "../../diagnostics/diagnostic.js";
import { withGuess } from "../../diagnostics/suggest.js";
import type { ObjectSet } from "../../federate/object-set.js";
import type { HlaObject, MemberInfo } from "../../federate/store/classes.js";
import { classInfo, type Untyped } from "../../federate/store/dynamic-classes.js";
import type { ObjectModel } from "../../omt/model.js";
import { sameName } from "../../settings/section.js";

export type AnyObjects = ObjectSet<Untyped<HlaObject>, string, string>;

export type AnyObject = AnyObjects["all"][number];

/** An object's attributes by their names in code, wherever they come from. */
export type ObjectValues = Readonly<Record<string, unknown>>;

/** The qualified name of a class whose attributes make it a `kind` of thing that a view draws. */
export function classWith(model: ObjectModel, name: string, kind: string, attributes: readonly string[]): string {
  const { name: className, members } = classInfo(model, model.objectClasses, name);
  const lacking = attributes.find((each) => !members.some(({ name }) => name === each));
  if (lacking) throw new UserError(`${name} is no ${kind}: it has no attribute "${lacking}"`);
  return className;
}

/** An attribute's name in code. With `lanes`, it must hold one of those counts of numbers. */
export function attribute(members: readonly MemberInfo[], name: string, lanes?: readonly number[]): string {
  const member = members.find((each) => sameName(each.name, name));
  if (!member) {
    const names = members.map((each) => each.name);
    throw new UserError(withGuess(`the class has no attribute "${name}"`, name, names));
  }
  if (lanes && !lanes.includes(member.codec.packed?.lanes ?? 0))
    throw new UserError(`"${name}" must hold ${lanes.join(" or ")} numbers`);
  return member.property;
}
