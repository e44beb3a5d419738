import { INTERACTION_ROOT, OBJECT_ROOT, PRIVILEGE } from "../mim/classes.js";
import type { Report } from "../report.js";
import { type ClassDraft, respell } from "./module.js";

/** Puts a module's top-level classes under one root, with the names that IEEE 1516 gives it and the privilege. */
export function underRoot(
  tops: ClassDraft[],
  root: typeof OBJECT_ROOT | typeof INTERACTION_ROOT,
  report: Report,
): ClassDraft | undefined {
  if (!tops.length) return undefined;
  const spellings = [root.toLowerCase(), root.slice("HLA".length).toLowerCase()];
  const isRoot = (draft: ClassDraft): boolean => spellings.includes(draft.name.text.toLowerCase());
  const roots = tops.filter(isRoot);
  const strays = tops.filter((top) => !isRoot(top));
  for (const { name } of strays) {
    report.warn(
      name.place,
      `the class ${name.text} is not inside ${root}, and is read as if it were`,
      report.suggest(name.text, [root]),
    );
  }
  return {
    ...roots[0],
    name: respell((roots[0] ?? strays[0]).name, root),
    dimensions: roots.flatMap((draft) => draft.dimensions),
    directedInteractions: roots.flatMap((draft) => draft.directedInteractions),
    members: roots
      .flatMap((draft) => draft.members)
      .map((member) =>
        /^(HLA)?privilegeToDelete(Object)?$/i.test(member.name.text)
          ? { ...member, name: respell(member.name, PRIVILEGE) }
          : member,
      ),
    subclasses: [...roots.flatMap(ownSubclasses), ...strays],
  };
}

/** An HLA 1.3 root holds two branches that belong to the RTI of that time. The built-in MOM takes their place. */
function ownSubclasses({ name, subclasses }: ClassDraft): ClassDraft[] {
  const foreign = name.text.startsWith("HLA") ? /^RTIprivate$/i : /^(RTIprivate|Manager)$/i;
  return subclasses.filter((subclass) => !foreign.test(subclass.name.text));
}
