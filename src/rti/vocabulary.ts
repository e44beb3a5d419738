import type { ObjectModel } from "../omt/model.js";

export const RECEIVE = 1;
export const TIMESTAMP = 2;
export const RELIABLE = 1;
export const BEST_EFFORT = 2;
/** In the order of their handles. */
export const TRANSPORTATION_NAMES = ["HLAreliable", "HLAbestEffort"];

/** The federate handle of the RTI itself, which produces and owns the MOM's objects. */
export const RTI = 0;

export const NO_TAG: Uint8Array = new Uint8Array(0);

/** What each resign action does, and its name in a FOM's switches table. */
export const resignActions = {
  UNCONDITIONALLY_DIVEST_ATTRIBUTES: { inFom: "UnconditionallyDivestAttributes", steps: ["divest"] },
  DELETE_OBJECTS: { inFom: "DeleteObjects", steps: ["delete"] },
  CANCEL_PENDING_OWNERSHIP_ACQUISITIONS: { inFom: "CancelPendingOwnershipAcquisitions", steps: ["cancel"] },
  DELETE_OBJECTS_THEN_DIVEST: { inFom: "DeleteObjectsThenDivest", steps: ["delete", "divest"] },
  CANCEL_THEN_DELETE_THEN_DIVEST: { inFom: "CancelThenDeleteThenDivest", steps: ["cancel", "delete", "divest"] },
  NO_ACTION: { inFom: "NoAction", steps: [] },
} satisfies Record<string, { inFom: string; steps: ("cancel" | "delete" | "divest")[] }>;

export type ResignAction = keyof typeof resignActions;
export type TimeImplementation = "HLAfloat64Time" | "HLAinteger64Time";

/** In the order of the MIM's `HLAnormalizedServiceGroup`. */
export const serviceGroups = [
  "FEDERATION_MANAGEMENT",
  "DECLARATION_MANAGEMENT",
  "OBJECT_MANAGEMENT",
  "OWNERSHIP_MANAGEMENT",
  "TIME_MANAGEMENT",
  "DATA_DISTRIBUTION_MANAGEMENT",
  "SUPPORT_SERVICES",
] as const;

export type ServiceGroup = (typeof serviceGroups)[number];

/** The switches that hold for a whole federation, from its creation on. */
export const fixedSwitches = [
  "delaySubscriptionEvaluation",
  "advisoriesUseKnownClass",
  "allowRelaxedDDM",
  "nonRegulatedGrant",
] as const;

export type FixedSwitch = (typeof fixedSwitches)[number];

/** The switches that the RTI acts on, by their names in a FOM. */
export const switchNames = [
  "objectClassRelevanceAdvisory",
  "attributeRelevanceAdvisory",
  "attributeScopeAdvisory",
  "interactionRelevanceAdvisory",
  "conveyRegionDesignatorSets",
  "conveyProducingFederate",
  "serviceReporting",
  "exceptionReporting",
  "autoProvide",
  ...fixedSwitches,
] as const;

export type SwitchName = (typeof switchNames)[number];

export type SaveFailure =
  | "RTI_UNABLE_TO_SAVE"
  | "FEDERATE_REPORTED_FAILURE_DURING_SAVE"
  | "FEDERATE_RESIGNED_DURING_SAVE"
  | "SAVE_TIME_CANNOT_BE_HONORED"
  | "SAVE_ABORTED";

export type RestoreFailure =
  "FEDERATE_REPORTED_FAILURE_DURING_RESTORE" | "FEDERATE_RESIGNED_DURING_RESTORE" | "RESTORE_ABORTED";

export type SaveStatus =
  "NO_SAVE_IN_PROGRESS" | "FEDERATE_INSTRUCTED_TO_SAVE" | "FEDERATE_SAVING" | "FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE";

export type RestoreStatus =
  "NO_RESTORE_IN_PROGRESS" | "FEDERATE_RESTORING" | "FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE";

export type HandleList = readonly number[];

export interface Range {
  readonly dimension: number;
  readonly lower: number;
  readonly upper: number;
}

export interface AttributeRegions {
  readonly attributes: readonly number[];
  readonly regions: readonly number[];
}

/** The names of each kind of thing, where a name's handle is its position plus one. */
export type HandleNames = Readonly<
  Record<"objectClasses" | "attributes" | "interactionClasses" | "parameters" | "dimensions", readonly string[]>
>;

/** A federation's FOM Document Data. */
export interface Fdd {
  readonly model: ObjectModel;
  /** The handles given out before the last modules were added. They never change. */
  readonly earlier?: HandleNames;
}

/** The RTI's answer to a join. */
export interface JoinResult {
  readonly federate: number;
  readonly fdd: Fdd;
  readonly timeImplementation: TimeImplementation;
  readonly federates: readonly (readonly [handle: number, name: string])[];
}

const SERIALS = 2 ** 32;

/** A handle that a federate makes by itself, for an instance, a region or a retraction. */
export function madeHandle(federate: number, serial: number): number {
  return federate * SERIALS + (serial % SERIALS);
}

export function makerOf(handle: number): number {
  return Math.floor(handle / SERIALS);
}

/** The name of an instance that was registered without one. */
export function defaultName(object: number): string {
  return `HLAobject${object}`;
}

export function nameOf({ name, handle }: { readonly name: string | undefined; readonly handle: number }): string {
  return name ?? defaultName(handle);
}

/** No federate can choose such a name. */
export function isDefaultName(name: string): boolean {
  return name.startsWith("HLA");
}
