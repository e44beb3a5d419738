import { servicesByGroup } from "../table/services.js";
import { type ServiceGroup, serviceGroups } from "../vocabulary.js";

const MAX_TEXT_LENGTH = 200;

/** `type` is an enumerator of the MIM's `HLAargumentType`. */
type ReportedArgument = readonly [name: string, type: string, text: string];

/** A call or a callback as the MOM reports it. */
export interface CallReport {
  readonly service: string;
  readonly supplied: readonly ReportedArgument[];
  readonly returned?: ReportedArgument;
  readonly exception?: string;
}

const STANDARD_NAMES: Record<string, string | undefined> = {
  updateBatch: "updateAttributeValues",
  registerObjectInstances: "registerObjectInstance",
  deleteObjectInstances: "deleteObjectInstance",
  registerNamedObjectInstance: "registerObjectInstance",
  requestClassAttributeValueUpdate: "requestAttributeValueUpdate",
};

export const capitalized = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

/** The standard's name for a service that fusim calls otherwise. */
export function standardName(service: string, { name }: Record<string, unknown> = {}): string {
  if (!/^[gs]etSwitch$/.test(service) || typeof name !== "string") return STANDARD_NAMES[service] ?? service;
  return `${service.slice(0, 3)}${capitalized(name)}Switch`;
}

/** For the callbacks, and the services that never reach the RTI. The first match counts. */
const GROUPS: [RegExp, ServiceGroup][] = [
  [/^(get|set|normalize)/, "SUPPORT_SERVICES"],
  [/Own|Divestiture|Transferred/, "OWNERSHIP_MANAGEMENT"],
  [/^time|Retraction|LogicalTime|Lookahead|Grant|OrderType/, "TIME_MANAGEMENT"],
  [/RegistrationForObjectClass|^turnInteractions/, "DECLARATION_MANAGEMENT"],
  [/federat|synchronization|connect/i, "FEDERATION_MANAGEMENT"],
];

export function groupOf(service: string): ServiceGroup {
  const tabled = serviceGroups.find((group) => Object.hasOwn(servicesByGroup[group], service));
  return tabled ?? GROUPS.find(([names]) => names.test(service))?.[1] ?? "OBJECT_MANAGEMENT";
}

const TYPES_BY_NAME: Record<string, string | undefined> = {
  object: "ObjectInstanceHandle",
  objectClass: "ObjectClassHandle",
  attribute: "AttributeHandle",
  attributes: "AttributeHandleSet",
  interactionClass: "InteractionClassHandle",
  interactionClasses: "InteractionClassHandleSet",
  parameter: "ParameterHandle",
  federate: "FederateHandle",
  producer: "FederateHandle",
  owner: "FederateHandle",
  federates: "FederateHandleSet",
  dimension: "DimensionHandle",
  dimensions: "DimensionHandleSet",
  region: "RegionHandle",
  regions: "RegionHandleSet",
  pairs: "AttributeSetRegionSetPairList",
  associations: "AttributeSetRegionSetPairList",
  time: "LogicalTime",
  lookahead: "LogicalTimeInterval",
  retraction: "MessageRetractionHandle",
  order: "OrderType",
  sentOrder: "OrderType",
  receivedOrder: "OrderType",
  transportation: "TransportationTypeHandle",
  action: "ResignAction",
  tag: "UserSuppliedTag",
  names: "StringSet",
};

function typeOf(service: string, name: string, value: unknown): string {
  if (name === "values") return `${service.includes("Interaction") ? "Parameter" : "Attribute"}HandleValueMap`;
  const plain = typeof value === "boolean" ? "Boolean" : typeof value === "number" ? "Number" : "String";
  return TYPES_BY_NAME[name] ?? plain;
}

function show(value: unknown): string {
  if (value instanceof Uint8Array) {
    return `[${Array.from(value.subarray(0, MAX_TEXT_LENGTH), (byte) => `0x${byte.toString(16).padStart(2, "0")}`)}]`;
  }
  if (value instanceof Map) return `{${Array.from(value, ([handle, bytes]) => `${handle}:${show(bytes)}`)}}`;
  if (value instanceof Object && "columns" in value) return "a batch";
  return value instanceof Object ? JSON.stringify(value instanceof Set ? [...value] : value) : String(value);
}

/** What a service returns, by the name that such an argument has. */
function resultName(service: string): string {
  if (/^register|ObjectInstanceHandle$/.test(service)) return "object";
  if (/^(update|send|delete)/.test(service)) return "retraction";
  if (/^query(GALT|LITS|LogicalTime)$/.test(service)) return "time";
  const [, kind = "Result"] = /^(?:get(?:Known)?|query|create)(\w+?)(?:Type)?(?:Handle)?$/.exec(service) ?? [];
  return kind[0].toLowerCase() + kind.slice(1);
}

export function describeCall(name: string, args: Record<string, unknown>, result?: unknown, error?: Error): CallReport {
  const service = standardName(name, args);
  const describe = ([key, value]: [string, unknown]): ReportedArgument => [
    key,
    typeOf(service, key, value),
    show(value).slice(0, MAX_TEXT_LENGTH),
  ];
  const isSwitch = name.endsWith("etSwitch");
  const given = Object.entries(args).filter(([key, value]) => value !== undefined && !(isSwitch && key === "name"));
  return {
    service,
    supplied: given.map(describe),
    returned: result === undefined ? undefined : describe([resultName(service), result]),
    exception: error && `${error.name}: ${error.message}`,
  };
}
