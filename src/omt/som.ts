import { leafName, membersOf, withoutRoot } from "./lookup.js";
import { encodesAlike } from "./merge/data-types.js";
import { byName } from "./merge/repeats.js";
import { isInMom } from "./mim/classes.js";
import { type ClassDefinition, OBJECT_ROOT, type ObjectModel, PRIVILEGE, type Sharing } from "./model.js";
import type { ClassDraft, MemberDraft, Module } from "./read/module.js";
import type { DiagnosticCollector } from "./report.js";

/** The part of the FOM that one federate publishes or subscribes to. Class names are qualified. */
export interface Som {
  file: string;
  /** The name that the SOM gives itself, or else that of its file. */
  name: string;
  /** `publish` and `subscribe` hold attribute names, inherited ones included, in the FOM's order. */
  objectClasses: { name: string; publish: string[]; subscribe: string[] }[];
  interactionClasses: { name: string; publish: boolean; subscribe: boolean }[];
}

type ClassList = readonly ClassDefinition[];
type Direction = "Publish" | "Subscribe";

/** A class of the SOM that the FOM has too. */
interface Match {
  readonly definition: ClassDefinition;
  readonly sharing?: Sharing;
  readonly own: readonly MemberDraft[];
  /** What the SOM lists in this class and its ancestors. A subclass's listing overrides its parent's. */
  readonly listed: ReadonlyMap<string, MemberDraft>;
}

/** Checks that a SOM is a subset of the model, and works out what it shares. */
export function resolveSom(module: Module, model: ObjectModel, report: DiagnosticCollector): Som {
  checkTypes(module, model, report);
  const objectClasses = matchClasses(module.objectRoot, model.objectClasses, report)
    .filter(({ sharing, own }) =>
      sharing ? sharing !== "Neither" : own.some((member) => member.sharing && member.sharing !== "Neither"),
    )
    .map((match) => {
      warnOfBlockedAttributes(match, report);
      const shared = (direction: Direction): string[] => sharedAttributes(match, model, direction);
      return { name: match.definition.name, publish: shared("Publish"), subscribe: shared("Subscribe") };
    });
  const interactionClasses = matchClasses(module.interactionRoot, model.interactionClasses, report)
    .map(({ definition, sharing = "Neither" }) => ({
      name: definition.name,
      publish: sharing.includes("Publish"),
      subscribe: sharing.includes("Subscribe"),
    }))
    .filter(({ publish, subscribe }) => publish || subscribe);
  return { file: module.source.file, name: module.name, objectClasses, interactionClasses };
}

/** An attribute without sharing follows its class. A class that lists no attribute means all of them. */
function sharedAttributes({ definition, sharing, listed }: Match, model: ObjectModel, direction: Direction): string[] {
  if (sharing && !sharing.includes(direction)) return [];
  const isShared = (name: string): boolean => {
    if (!listed.size) return name !== PRIVILEGE;
    return listed.has(name) && (listed.get(name)?.sharing ?? sharing ?? "Neither").includes(direction);
  };
  return membersOf(model.objectClasses, definition.name)
    .map(({ name }) => name)
    .filter(isShared);
}

function warnOfBlockedAttributes({ definition, sharing: allowed, own }: Match, report: DiagnosticCollector): void {
  for (const { name, sharing } of own) {
    if (!allowed || !sharing || sharing === "Neither" || allowed.includes(sharing) || sharing.includes(allowed))
      continue;
    const owner = leafName(definition.name);
    const message = `${owner}.${name.text} is not shared: it says ${sharing}, but its class says ${allowed}`;
    report.warn(name, message, `Give ${owner} the sharing PublishSubscribe.`);
  }
}

function matchClasses(root: ClassDraft | undefined, classes: ClassList, report: DiagnosticCollector): Match[] {
  const definitions = new Map(classes.map((definition) => [definition.name, definition]));
  const matches: Match[] = [];

  const visit = (name: string, drafts: ClassDraft[], inherited: Match["listed"]): void => {
    const definition = definitions.get(name);
    if (!definition) {
      if (isInMom(name)) return;
      return report.error(
        drafts[0].name,
        `the FOM has no class ${withoutRoot(name)}`,
        classHint(name, classes, report),
      );
    }
    const members = drafts.flatMap((draft) => draft.members);
    if (!isInMom(name)) checkMembers(members, definition, classes, report);
    // SOMs often hold a copy of the MIM, whose sharing describes the RTI and not this federate.
    const stated = drafts.find((draft) => draft.sharing)?.sharing;
    const sharing = isInMom(name) && stated === definition.sharing ? "Neither" : stated;
    const own = name === OBJECT_ROOT ? members.filter((member) => member.name.text !== PRIVILEGE) : members;
    const listed = own.length
      ? new Map([...inherited, ...own.map((member) => [member.name.text, member] as const)])
      : inherited;
    matches.push({ definition, sharing, own, listed });
    for (const [leaf, group] of byName(drafts.flatMap((draft) => draft.subclasses)))
      visit(`${name}.${leaf}`, group, listed);
  };
  if (root) visit(root.name.text, [root], new Map());
  return matches;
}

function classHint(name: string, classes: ClassList, report: DiagnosticCollector): string | undefined {
  if (report.isFull) return undefined;
  const leaf = leafName(name);
  const parent = name.slice(0, -leaf.length - 1);
  const elsewhere = classes.find((definition) => definition.name.endsWith(`.${leaf}`));
  if (elsewhere) return `The FOM has ${withoutRoot(elsewhere.name)}. Nest the classes in the same way.`;
  const siblings = classes.filter((definition) => definition.parent === parent).map(({ name }) => leafName(name));
  return report.suggest(leaf, siblings);
}

function checkMembers(
  drafts: MemberDraft[],
  owner: ClassDefinition,
  classes: ClassList,
  report: DiagnosticCollector,
): void {
  if (!drafts.length) return;
  const members = new Map([...membersOf(classes, owner.name), ...owner.members].map((member) => [member.name, member]));
  const kind = owner.name.startsWith(OBJECT_ROOT) ? "attribute" : "parameter";
  for (const { name, dataType, order } of drafts) {
    const member = members.get(name.text);
    const subject = `${leafName(owner.name)}.${name.text}`;
    if (!member) report.error(name, `the FOM has no ${kind} ${subject}`, report.suggest(name.text, members.keys()));
    if (!member || member.standard) continue;
    if (dataType && member.dataType && dataType.text !== member.dataType) {
      report.error(dataType, `${subject} has the type ${dataType.text} here, but ${member.dataType} in the FOM`);
    }
    if (order && order.text !== member.order) {
      report.warn(order, `${subject} has the order ${member.order} in the FOM, which is used instead`);
    }
  }
}

/** Code is generated from the FOM's types, so a different type in a SOM is reported. */
function checkTypes(module: Module, model: ObjectModel, report: DiagnosticCollector): void {
  const types = new Map(model.dataTypes.map((type) => [type.name, type]));
  for (const draft of module.dataTypes) {
    const type = types.get(draft.name.text);
    if (!type || type.standard || encodesAlike(draft, type, (name) => types.get(name))) continue;
    report.warn(draft.name, `${type.name} differs from the FOM's type of that name, which is used instead`);
  }
}
