import type { ClassDefinition, DataType, Dimension, ObjectModel } from "../model.js";
import { momInteractions, momObjects } from "./classes.js";
import { INTERACTION_COUNTS, type Members } from "./mom.js";
import {
  enumerated,
  list,
  numbered,
  record,
  RESIGN_ACTION_NAMES,
  SERVICE_GROUP_NAMES,
  STANDARD_TYPES,
} from "./types.js";

/** A name that ends in 2025 stands for a type that the MIM of 2010 defines otherwise. */
const ADDED_TYPES: readonly DataType[] = [
  enumerated("HLAresignAction2025", numbered(RESIGN_ACTION_NAMES)),
  enumerated("HLAorderType2025", numbered("Receive TimeStamp", 1)),
  enumerated("HLAserviceTypeEnum", numbered(SERVICE_GROUP_NAMES), "HLAinteger16BE"),
  // These are the kinds that fusim's reports use.
  enumerated("HLAargumentType", {
    AttributeHandle: 0,
    AttributeHandleSet: 1,
    AttributeHandleValueMap: 2,
    AttributeSetRegionSetPairList: 4,
    Boolean: 6,
    DimensionHandle: 10,
    DimensionHandleSet: 11,
    FederateHandle: 15,
    FederateHandleSet: 18,
    InteractionClassHandle: 27,
    InteractionClassHandleSet: 28,
    LogicalTime: 31,
    LogicalTimeInterval: 32,
    MessageRetractionHandle: 33,
    Null: 34,
    Number: 35,
    ObjectClassHandle: 36,
    ObjectInstanceHandle: 37,
    OrderType: 38,
    ParameterHandle: 39,
    ParameterHandleValueMap: 40,
    RegionHandle: 42,
    RegionHandleSet: 43,
    ResignAction: 44,
    String: 53,
    StringSet: 54,
    TransportationTypeHandle: 59,
    UserSuppliedTag: 60,
  }),
  record("HLAargument", {
    HLAargumentType: "HLAargumentType",
    HLAargumentName: "HLAunicodeString",
    HLAargumentValue: "HLAunicodeString",
  }),
  list("HLAargumentList2025", "HLAargument"),
];

export const HLA4_TYPES: readonly DataType[] = [...STANDARD_TYPES, ...ADDED_TYPES];

const switches = (names: string): Members => Object.fromEntries(names.split(/\s+/).map((name) => [name, "HLAswitch"]));

const FEDERATE_SWITCHES: Members = {
  ...switches(`HLAobjectClassRelevanceAdvisory HLAattributeRelevanceAdvisory HLAattributeScopeAdvisory
    HLAinteractionRelevanceAdvisory HLAserviceReporting HLAexceptionReporting HLAsendServiceReportsToFile`),
  HLAautomaticResignAction: "HLAresignAction2025",
};
const FEDERATE_ATTRIBUTES: Members = {
  ...FEDERATE_SWITCHES,
  HLAreportServiceFile: "HLAunicodeString",
  HLAdirectedInteractionsReceived: "HLAcount",
  HLAdirectedInteractionsSent: "HLAcount",
};
const FEDERATION_ATTRIBUTES = switches(
  "HLAadvisoriesUseKnownClass HLAdelaySubscriptionEvaluation HLAnonRegulatedGrant HLAallowRelaxedDDM",
);
const INVOCATION: Members = { HLAserviceType: "HLAserviceTypeEnum", HLAreturnedArgument: "HLAargument" };
const DIRECTED: Members = { HLAobjectClass: "HLAhandle", HLAinteractionClassList: "HLAhandleList" };

export const HLA4_SERVICES: Record<string, Members> = {
  HLApublishObjectClassDirectedInteractions: DIRECTED,
  HLAunpublishObjectClassDirectedInteractions: DIRECTED,
  HLAsubscribeObjectClassDirectedInteractions: DIRECTED,
  HLAunsubscribeObjectClassDirectedInteractions: DIRECTED,
};

/** The types of the attributes and parameters that only HLA 4 has, by their names. */
export const HLA4_MEMBERS: Members = { ...FEDERATE_ATTRIBUTES, ...FEDERATION_ATTRIBUTES, ...INVOCATION };

/** The types of the parameters that HLA 4 encodes otherwise than 2010. */
export const HLA4_RETYPED: Members = {
  HLAresignAction: "HLAresignAction2025",
  HLAsendOrder: "HLAorderType2025",
  HLAsuppliedArguments: "HLAargumentList2025",
  HLAtransportation: "HLAhandle",
};

const FEDERATE_INTERACTIONS = {
  HLAadjust: { HLAsetSwitches: FEDERATE_SWITCHES },
  HLArequest: { HLArequestDirectedInteractionsSent: {}, HLArequestDirectedInteractionsReceived: {} },
  HLAreport: {
    HLAreportDirectedInteractionPublication: { HLAnumberOfClasses: "HLAcount", ...DIRECTED },
    HLAreportDirectedInteractionSubscription: { HLAnumberOfClasses: "HLAcount", ...DIRECTED },
    HLAreportDirectedInteractionsSent: INTERACTION_COUNTS,
    HLAreportDirectedInteractionsReceived: INTERACTION_COUNTS,
    HLAreportServiceInvocation: INVOCATION,
  },
  HLAservice: HLA4_SERVICES,
};
const FEDERATION_INTERACTIONS = {
  HLArequest: { HLArequestSynchronizationPointStatus: { HLAsyncPointName: "HLAunicodeString" } },
};

const DIMENSIONS = ["HLAobjectClass", "HLAinteractionClass", "HLAobjectInstance"];

function union<T extends { readonly name: string }>(items: readonly T[], more: readonly T[]): T[] {
  return [...items, ...more.filter(({ name }) => !items.some((item) => item.name === name))];
}

function extended(classes: readonly ClassDefinition[], more: readonly ClassDefinition[]): ClassDefinition[] {
  return union(classes, more).map((known) => {
    const added = more.find(({ name }) => name === known.name);
    return added ? { ...known, members: union(known.members, added.members) } : known;
  });
}

/** A model with what the MOM of IEEE 1516.1-2025 adds to that of 2010. */
export function withHla4Mom(model: ObjectModel): ObjectModel {
  const dimensions = DIMENSIONS.map((name): Dimension => ({ name, standard: true }));
  return {
    ...model,
    objectClasses: extended(model.objectClasses, momObjects(FEDERATE_ATTRIBUTES, FEDERATION_ATTRIBUTES)),
    interactionClasses: extended(
      model.interactionClasses,
      momInteractions(FEDERATE_INTERACTIONS, FEDERATION_INTERACTIONS),
    ),
    dataTypes: union(model.dataTypes, ADDED_TYPES),
    dimensions: union(model.dimensions, dimensions),
  };
}

export function hasHla4Mom({ dataTypes }: ObjectModel): boolean {
  return dataTypes.some(({ name }) => name === "HLAargumentList2025");
}
