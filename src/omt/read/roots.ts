import { PRIVILEGE } from "../model.js";
import type { DiagnosticCollector } from "../report.js";
import { type ClassDraft, respell } from "./module.js";

/** Puts a module's top-level classes under one root, with the names that IEEE 1516 gives it and the privilege. */
export function underRoot(tops: ClassDraft[], root: string, report: DiagnosticCollector): ClassDraft | undefined {
  if (!tops.length) return undefined;
  const spellings = [root.toLowerCase(), root.slice("HLA".length).toLowerCase()];
  const isRoot = (draft: ClassDraft): boolean => spellings.includes(draft.name.text.toLowerCase());
  const roots = tops.filter(isRoot);
  const outside = tops.filter((top) => !isRoot(top));
  for (const { name } of outside) {
    const hint = report.suggest(name.text, [root]);
    report.warn(name, `the class ${name.text} is not inside ${root}, and is read as if it were`, hint);
  }
  return {
    ...roots[0],
    name: respell((roots[0] ?? outside[0]).name, root),
    dimensions: roots.flatMap((draft) => draft.dimensions),
    directedInteractions: roots.flatMap((draft) => draft.directedInteractions),
    members: roots
      .flatMap((draft) => draft.members)
      .map((member) =>
        /^(HLA)?privilegeToDelete(Object)?$/i.test(member.name.text)
          ? { ...member, name: respell(member.name, PRIVILEGE) }
          : member,
      ),
    subclasses: [...roots.flatMap(ownSubclasses), ...outside],
  };
}

/**
 * HLA 1.3 puts two branches of the RTI's own under each root, and the built-in MOM takes their place.
 * Under an IEEE 1516 root, a `Manager` is the user's unless it has the shape of that old MOM.
 */
function ownSubclasses(root: ClassDraft): ClassDraft[] {
  const isCalled = (draft: ClassDraft, name: string): boolean => draft.name.text.toLowerCase() === name;
  const isOldMom = (draft: ClassDraft): boolean =>
    isCalled(draft, "manager") &&
    (!root.name.text.startsWith("HLA") || draft.subclasses.some((subclass) => isCalled(subclass, "federate")));
  return root.subclasses.filter((subclass) => !isCalled(subclass, "rtiprivate") && !isOldMom(subclass));
}
