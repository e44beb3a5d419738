import type { ArrayType, BasicType, DataType } from "../model.js";

const standard = true;

function inBothByteOrders(stem: string, bits: number, number: BasicType["number"]): DataType[] {
  return [
    { kind: "basic", name: `${stem}BE`, bits, endian: "Big", number, standard },
    { kind: "basic", name: `${stem}LE`, bits, endian: "Little", number, standard },
  ];
}

function simple(name: string, representation: string, units?: string): DataType {
  return { kind: "simple", name, representation, ...(units && { units }), standard };
}

export function enumerated(name: string, values: Record<string, number>, representation = "HLAinteger32BE"): DataType {
  const enumerators = Object.entries(values).map(([name, value]) => ({ name, values: [String(value)] }));
  return { kind: "enumerated", name, representation, enumerators, standard };
}

/** Enumerators whose values count up from `first`. */
export function numbered(names: string, first = 0): Record<string, number> {
  return Object.fromEntries(names.split(/\s+/).map((name, index) => [name, first + index]));
}

export const RESIGN_ACTION_NAMES = `DivestOwnership DeleteObjectInstances CancelPendingAcquisitions
  DeleteObjectInstancesThenDivestOwnership CancelPendingAcquisitionsThenDeleteObjectInstancesThenDivestOwnership
  NoAction`;
export const SERVICE_GROUP_NAMES = `FederationManagement DeclarationManagement ObjectManagement OwnershipManagement
  TimeManagement DataDistributionManagement SupportServices`;

export function list(name: string, element: string): ArrayType {
  return { kind: "array", name, element, cardinality: [{ min: 0 }], encoding: "HLAvariableArray", standard };
}

export function record(name: string, types: Record<string, string>): DataType {
  const fields = Object.entries(types).map(([name, dataType]) => ({ name, dataType }));
  return { kind: "record", name, fields, encoding: "HLAfixedRecord", standard };
}

/** The data types of the IEEE 1516-2010 MIM, and the unsigned integers that HLA 4 adds. */
export const STANDARD_TYPES: readonly DataType[] = [
  ...[16, 32, 64].flatMap((bits) => inBothByteOrders(`HLAinteger${bits}`, bits, "signed")),
  ...[16, 32, 64].flatMap((bits) => inBothByteOrders(`HLAunsignedInteger${bits}`, bits, "unsigned")),
  ...[32, 64].flatMap((bits) => inBothByteOrders(`HLAfloat${bits}`, bits, "float")),
  ...inBothByteOrders("HLAoctetPair", 16, "unsigned"),
  { kind: "basic", name: "HLAoctet", bits: 8, endian: "Big", number: "unsigned", standard },

  simple("HLAASCIIchar", "HLAoctet"),
  simple("HLAunicodeChar", "HLAoctetPairBE"),
  simple("HLAbyte", "HLAoctet"),
  simple("HLAcount", "HLAinteger32BE"),
  simple("HLAseconds", "HLAinteger32BE", "s"),
  simple("HLAmsec", "HLAinteger32BE", "ms"),
  simple("HLAnormalizedFederateHandle", "HLAinteger32BE"),
  simple("HLAindex", "HLAinteger32BE"),
  simple("HLAinteger64Time", "HLAinteger64BE"),
  simple("HLAfloat64Time", "HLAfloat64BE"),

  enumerated("HLAboolean", { HLAfalse: 0, HLAtrue: 1 }),
  enumerated("HLAfederateState", { ActiveFederate: 1, FederateSaveInProgress: 3, FederateRestoreInProgress: 5 }),
  enumerated("HLAtimeState", { TimeGranted: 0, TimeAdvancing: 1 }),
  enumerated("HLAownership", { Unowned: 0, Owned: 1 }),
  enumerated("HLAresignAction", numbered(RESIGN_ACTION_NAMES, 1)),
  enumerated("HLAorderType", { Receive: 0, TimeStamp: 1 }),
  enumerated("HLAswitch", { Enabled: 1, Disabled: 0 }),
  enumerated("HLAsynchPointStatus", {
    NoActivity: 0,
    AttemptingToRegisterSynchPoint: 1,
    MovingToSynchPoint: 2,
    WaitingForRestOfFederation: 3,
  }),
  enumerated("HLAnormalizedServiceGroup", numbered(SERVICE_GROUP_NAMES)),

  list("HLAASCIIstring", "HLAASCIIchar"),
  list("HLAunicodeString", "HLAunicodeChar"),
  list("HLAopaqueData", "HLAbyte"),
  { ...list("HLAtoken", "HLAbyte"), cardinality: [{ min: 0, max: 0 }], encoding: "HLAfixedArray" },
  list("HLAhandle", "HLAbyte"),
  list("HLAtransportationName", "HLAunicodeChar"),
  list("HLAupdateRateName", "HLAunicodeChar"),
  list("HLAlogicalTime", "HLAbyte"),
  list("HLAtimeInterval", "HLAbyte"),
  list("HLAhandleList", "HLAhandle"),
  list("HLAinteractionSubList", "HLAinteractionSubscription"),
  list("HLAargumentList", "HLAunicodeString"),
  list("HLAobjectClassBasedCounts", "HLAobjectClassBasedCount"),
  list("HLAinteractionCounts", "HLAinteractionCount"),
  list("HLAsynchPointList", "HLAunicodeString"),
  list("HLAsynchPointFederateList", "HLAsynchPointFederate"),
  list("HLAmoduleDesignatorList", "HLAunicodeString"),

  record("HLAinteractionSubscription", { HLAinteractionClass: "HLAhandle", HLAactive: "HLAboolean" }),
  record("HLAobjectClassBasedCount", { HLAobjectClass: "HLAhandle", HLAcount: "HLAcount" }),
  record("HLAinteractionCount", { HLAinteractionClass: "HLAhandle", HLAinteractionCount: "HLAcount" }),
  record("HLAsynchPointFederate", { HLAfederate: "HLAhandle", HLAfederateSynchStatus: "HLAsynchPointStatus" }),
];
