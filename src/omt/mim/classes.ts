import {
  type ClassDefinition,
  type Delivery,
  type Dimension,
  INTERACTION_ROOT,
  OBJECT_ROOT,
  PRIVILEGE,
  type Sharing,
} from "../model.js";
import * as mom from "./mom.js";
import type { InteractionGroups, Members } from "./mom.js";

/** How something travels when no module says. */
export const DEFAULT_DELIVERY: Delivery = { order: "Receive", transportation: "HLAreliable", dimensions: [] };

export const STANDARD_TRANSPORTATIONS = ["HLAreliable", "HLAbestEffort"];

export const STANDARD_DIMENSIONS: readonly Dimension[] = [
  { name: "HLAfederate", standard: true },
  { name: "HLAserviceGroup", upperBound: 7, standard: true },
];

/** Whether a qualified name lies in the MOM, the branch through which the RTI describes itself. */
export function isInMom(qualified: string): boolean {
  return /^[^.]+\.HLAmanager(\.|$)/.test(qualified);
}

type Traits = Partial<Delivery> & { sharing?: Sharing };

function define(name: string, members: Members = {}, traits: Traits = {}, memberTraits = traits): ClassDefinition {
  const usual = { ...DEFAULT_DELIVERY, sharing: "Neither", standard: true } as const;
  return {
    name,
    ...(name.includes(".") && { parent: name.slice(0, name.lastIndexOf(".")) }),
    ...usual,
    ...traits,
    members: Object.entries(members).map(([name, dataType]) => ({ name, dataType, ...usual, ...memberTraits })),
  };
}

/** Sharing is seen from the RTI's side: it publishes the reports, and subscribes to the rest. */
function defineGroups(parent: string, groups: InteractionGroups, reportDimensions: string[]): ClassDefinition[] {
  const traitsOf = (group: string, name: string): Traits => {
    if (group !== "HLAreport") return { sharing: "Subscribe" };
    const byService = name === "HLAreportServiceInvocation" ? ["HLAserviceGroup"] : [];
    return { sharing: "Publish", dimensions: [...reportDimensions, ...byService] };
  };
  return Object.entries(groups).flatMap(([group, classes]) => [
    define(`${parent}.${group}`),
    ...Object.entries(classes).map(([name, members]) =>
      define(`${parent}.${group}.${name}`, members, traitsOf(group, name)),
    ),
  ]);
}

/** The MOM's two object classes, with these attributes. */
export function momObjects(federate: Members, federation: Members): ClassDefinition[] {
  const published = { sharing: "Publish" } as const;
  return [
    define(`${OBJECT_ROOT}.HLAmanager.HLAfederate`, federate, published, { ...published, dimensions: ["HLAfederate"] }),
    define(`${OBJECT_ROOT}.HLAmanager.HLAfederation`, federation, published),
  ];
}

/** The MOM's two branches of interaction classes, with these groups. */
export function momInteractions(federate: InteractionGroups, federation: InteractionGroups): ClassDefinition[] {
  return [
    define(`${INTERACTION_ROOT}.HLAmanager.HLAfederate`, { HLAfederate: "HLAhandle" }),
    ...defineGroups(`${INTERACTION_ROOT}.HLAmanager.HLAfederate`, federate, ["HLAfederate"]),
    define(`${INTERACTION_ROOT}.HLAmanager.HLAfederation`),
    ...defineGroups(`${INTERACTION_ROOT}.HLAmanager.HLAfederation`, federation, []),
  ];
}

export const STANDARD_OBJECT_CLASSES: readonly ClassDefinition[] = [
  define(OBJECT_ROOT, { [PRIVILEGE]: "HLAtoken" }, {}, { sharing: "PublishSubscribe", order: "TimeStamp" }),
  define(`${OBJECT_ROOT}.HLAmanager`),
  ...momObjects(mom.FEDERATE_ATTRIBUTES, mom.FEDERATION_ATTRIBUTES),
];

export const STANDARD_INTERACTION_CLASSES: readonly ClassDefinition[] = [
  define(INTERACTION_ROOT, {}, { order: "TimeStamp" }),
  define(`${INTERACTION_ROOT}.HLAmanager`),
  ...momInteractions(mom.FEDERATE_INTERACTIONS, mom.FEDERATION_INTERACTIONS),
];
