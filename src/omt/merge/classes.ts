import { leafName, withoutRoot } from "../lookup.js";
import { DEFAULT_DELIVERY, isInMom } from "../mim/classes.js";
import {
  type ClassDefinition,
  type Delivery,
  type ClassMember,
  OBJECT_ROOT,
  type Order,
  type Sharing,
} from "../model.js";
import { type ClassDraft, type DeliveryDraft, type MemberDraft, respell, type LocatedText } from "../read/module.js";
import type { DiagnosticCollector, Severity } from "../report.js";
import type { DefinedNames } from "./names.js";
import { byName, defined, Repeats } from "./repeats.js";

/** Merges the modules' trees of object classes, or of interaction classes, on top of the standard one. */
export function mergeClasses(
  standardClasses: readonly ClassDefinition[],
  roots: ClassDraft[],
  names: DefinedNames,
  report: DiagnosticCollector,
  /** Gives the qualified name of an interaction class that is directed at an object class. */
  findInteraction?: (name: LocatedText, user: string) => string | undefined,
): ClassDefinition[] {
  /** The members of the current class and of its ancestors, with the class that declares each. */
  const inScope = new Map<string, { owner: string; member: ClassMember }>();
  const classes = new Map(standardClasses.map((definition) => [definition.name, definition]));

  function mergeClass(name: string, parent: string | undefined, drafts: ClassDraft[]): void {
    const repeats = new Repeats(withoutRoot(name), drafts, report).warnOfDuplicates();
    const standard = classes.get(name);
    const inMom = isInMom(name);
    const own: ClassDefinition =
      standard ??
      defined({
        name,
        parent,
        semantics: repeats.semantics,
        standard: inMom || undefined,
        sharing: sharingOf(drafts),
        ...deliveryOf(repeats, DEFAULT_DELIVERY, inMom ? "warning" : "error"),
        members: [],
      });
    const members = [...own.members, ...addedMembers(own, drafts)];
    const directed = drafts
      .flatMap((draft) => draft.directedInteractions)
      .flatMap((word) => findInteraction?.(word, repeats.subject) ?? []);
    classes.set(name, {
      ...own,
      members,
      ...(directed.length > 0 && { directedInteractions: [...new Set(directed)] }),
    });

    const fresh = members.filter((member) => !inScope.has(member.name));
    for (const member of fresh) inScope.set(member.name, { owner: name, member });
    for (const [leaf, subclasses] of byName(drafts.flatMap((draft) => draft.subclasses))) {
      const hint = "Dots separate a class from its parent. Nest the classes instead.";
      if (leaf.includes(".")) report.error(subclasses[0].name, `the class name "${leaf}" has a dot`, hint);
      else mergeClass(`${name}.${leaf}`, name, subclasses);
    }
    for (const member of fresh) inScope.delete(member.name);
  }

  /** What the standard defines stays as it is, since files carry MOM copies from any edition. */
  function addedMembers(owner: ClassDefinition, drafts: ClassDraft[]): ClassMember[] {
    // The members from the module that describes the class come before those from modules that extend it.
    const ordered = [...drafts.filter((draft) => draft.sharing), ...drafts.filter((draft) => !draft.sharing)];
    const groups = byName(ordered.flatMap((draft) => draft.members));
    for (const { name } of owner.members) groups.delete(name);
    return [...groups].map(([name, group]) =>
      mergeMember(owner, new Repeats(`${leafName(owner.name)}.${name}`, group, report).warnOfDuplicates()),
    );
  }

  function mergeMember(owner: ClassDefinition, repeats: Repeats<MemberDraft>): ClassMember {
    const inMom = isInMom(owner.name);
    const severity = inMom ? "warning" : "error";
    const type = repeats.agreed("type", (draft) => draft.dataType);
    const { order, transportation, dimensions } = owner;
    const isAttribute = owner.name.startsWith(OBJECT_ROOT);
    const member: ClassMember = defined({
      name: repeats.name.text,
      semantics: repeats.semantics,
      standard: inMom || undefined,
      dataType: type && names.check("type", type, repeats.subject, severity) ? type.text : undefined,
      ...(isAttribute
        ? { sharing: sharingOf(repeats.drafts), ...deliveryOf(repeats, owner, severity) }
        : { sharing: owner.sharing, order, transportation, dimensions }),
    });
    const inherited = inScope.get(member.name);
    if (inherited && !inMom) {
      const kept = inherited.member.dataType;
      const hint = `It keeps the inherited type, ${kept ?? "NA"}. Rename it to give it the type ${member.dataType}.`;
      const message = `${repeats.subject} is already inherited from ${withoutRoot(inherited.owner)}`;
      report.warn(repeats.name, message, member.dataType && member.dataType !== kept ? hint : undefined);
    }
    return member;
  }

  function deliveryOf(repeats: Repeats<DeliveryDraft>, usual: Delivery, severity: Severity): Delivery {
    const transportation = repeats.agreed("transportation", (draft) => draft.transportation);
    const isKnown = transportation && names.check("transportation", transportation, repeats.subject, severity);
    repeats.agreed(
      "set of dimensions",
      ({ dimensions }) => dimensions[0] && respell(dimensions[0], textsOf(dimensions).sort().join(", ")),
    );
    const dimensions = repeats.drafts
      .find((draft) => draft.dimensions.length)
      ?.dimensions.filter((word) => names.check("dimension", word, repeats.subject, severity));
    return {
      order: (repeats.agreed("order", (draft) => draft.order)?.text as Order | undefined) ?? usual.order,
      transportation: isKnown ? transportation.text : usual.transportation,
      dimensions: dimensions ? textsOf(dimensions) : usual.dimensions,
    };
  }

  if (roots.length) mergeClass(roots[0].name.text, undefined, roots);
  return [...classes.values()];
}

function textsOf(words: readonly LocatedText[]): string[] {
  return [...new Set(words.map(({ text }) => text))];
}

/** Sharing says what a module's own federates do, so the merged model has it all. */
function sharingOf(drafts: readonly DeliveryDraft[]): Sharing {
  const parts = ["Publish", "Subscribe"].filter((part) => drafts.some(({ sharing }) => sharing?.includes(part)));
  return (parts.join("") || "Neither") as Sharing;
}
