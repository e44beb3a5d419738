import { decode } from "../../../encoding/index.js";
import { buildModel } from "../../../omt/index.js";
import { hasHla4Mom, HLA4_SERVICES, withHla4Mom } from "../../../omt/mim/hla4.js";
import { FEDERATE_INTERACTIONS as MOM_INTERACTIONS } from "../../../omt/mim/mom.js";
import { writeModel } from "../../../omt/write.js";
import { groupBy } from "../../../system/group-by.js";
import { reasonOf, refuse, RtiException } from "../../exceptions.js";
import { DEFAULT_UPDATE_RATE } from "../../shared/catalogue.js";
import { ownedBy } from "../../shared/holdings.js";
import { publicationOf } from "../../shared/publications.js";
import { NO_TAG, RTI, switchNames, TRANSPORTATION_NAMES } from "../../vocabulary.js";
import type { Federation } from "../federation.js";
import { review } from "../interest.js";
import { knownAttributes, ownedAttributes } from "../objects.js";
import { assign, disown, divest } from "../ownership.js";
import type { FederateCounts, JoinedFederate } from "../state.js";
import type { InteractionValues } from "../subscriptions.js";
import { checkResignAction, setSwitch } from "../support.js";
import { deletable, sendManagementChanges } from "./objects.js";
import { report } from "./reports.js";
import { type MomRequest, ParameterError } from "./request.js";
import { callService } from "./services.js";
import {
  codecOf,
  countOf,
  FEDERATE_INTERACTIONS,
  FEDERATION_INTERACTIONS,
  handleBytes,
  handleFrom,
  resignActionFrom,
} from "./values.js";

type FederateHandler = (request: MomRequest, member: JoinedFederate) => void;
type Tally = Extract<keyof FederateCounts, `${string}${"Sent" | "Received"}`>;

const handles = (list: Iterable<number>): Uint8Array[] => Array.from(list, handleBytes);

function byClass(counts: readonly number[] = [], classField = "HLAobjectClass", countField = "HLAcount"): unknown[] {
  return counts.flatMap((count, handle) => [{ [classField]: handleBytes(handle), [countField]: countOf(count) }]);
}

/** Answers with one of the member's counts, once for each transportation. */
function tallied(name: string, tally: Tally, parameter = "HLAinteractionCounts"): FederateHandler {
  const fields = parameter === "HLAinteractionCounts" ? ["HLAinteractionClass", "HLAinteractionCount"] : [];
  return ({ reply }, { counts }) =>
    TRANSPORTATION_NAMES.forEach((transportation, index) =>
      reply(name, (isHla4) => ({
        HLAtransportation: isHla4 ? Uint8Array.of(0, 0, 0, index + 1) : transportation,
        [parameter]: byClass(counts[tally]?.[index + 1], ...fields),
      })),
    );
}

function replyModule({ get, reply }: MomRequest, modules: JoinedFederate["modules"]): void {
  const HLAFOMmoduleIndicator = get("HLAFOMmoduleIndicator") as number;
  const module = modules[HLAFOMmoduleIndicator];
  if (!module) throw new ParameterError(`There is no module with the index ${HLAFOMmoduleIndicator}.`);
  reply("HLAreportFOMmoduleData", { HLAFOMmoduleIndicator, HLAFOMmoduleData: module.text });
}

/** Replies once per class, or once with no class if there is none. */
function replyClasses({ reply }: MomRequest, name: string, rows: Record<string, unknown>[], classes: number): void {
  for (const row of rows.length > 0 ? rows : [{}]) reply(name, { HLAnumberOfClasses: classes, ...row });
}

function replyDirected(request: MomRequest, name: string, byClass: Map<number, { keys(): Iterable<number> }>): void {
  const { federation, sender } = request;
  if (!federation.clients[sender.slot].isHla4 && byClass.size === 0) return;
  if (!hasHla4Mom(federation.catalogue.model)) return;
  const rows = Array.from(byClass, ([objectClass, interactions]) => ({
    HLAobjectClass: handleBytes(objectClass),
    HLAinteractionClassList: handles(interactions.keys()),
  }));
  for (const row of rows.length > 0 ? rows : [{ HLAinteractionClassList: [] }])
    request.reply(name, { HLAnumberOfClasses: rows.length, ...row });
}

function modifyAttributeState({ federation, get }: MomRequest, member: JoinedFederate): void {
  const object = handleFrom(get("HLAobjectInstance"));
  const attribute = handleFrom(get("HLAattribute"));
  if (get("HLAattributeState") === "Unowned") return divest(ownedAttributes(federation, member, object, [attribute]));
  const subject = knownAttributes(federation, member, object, [attribute]);
  const { instance } = subject;
  const owner = instance.holdings.get(attribute)?.owner;
  if (owner === RTI || instance.deleted) throw new ParameterError("That attribute cannot change its owner.");
  if (!publicationOf(member, federation.knownClass(member, instance)).has(attribute)) {
    refuse("AttributeNotPublished", `"${member.name}" does not publish that attribute.`);
  }
  if (owner === member.handle) return;
  if (owner !== undefined) disown({ ...subject, member: federation.member(owner)! });
  assign(subject, NO_TAG);
  review(federation, [instance]);
}

const aboutFederate: Record<string, FederateHandler> = {
  HLAsetTiming({ get }, member) {
    const seconds = get("HLAreportPeriod") as number;
    if (seconds < 0) throw new ParameterError("HLAreportPeriod is negative.");
    member.reportPeriod = seconds;
  },
  HLAmodifyAttributeState: modifyAttributeState,
  HLAsetServiceReporting: ({ federation, get }, member) =>
    setSwitch(federation, member, "serviceReporting", get("HLAreportingState") as boolean),
  HLAsetExceptionReporting: ({ federation, get }, member) =>
    setSwitch(federation, member, "exceptionReporting", get("HLAreportingState") as boolean),
  HLAsetSwitches({ federation, has, get }, member) {
    const isOn = (name: string): boolean => has(`HLA${name}`) && get(`HLA${name}`) === "Enabled";
    if (isOn("sendServiceReportsToFile")) throw new Error("This RTI writes no service reports to a file.");
    for (const name of switchNames) if (has(`HLA${name}`)) setSwitch(federation, member, name, isOn(name));
    if (!has("HLAautomaticResignAction")) return;
    const action = resignActionFrom(get("HLAautomaticResignAction"));
    checkResignAction(action);
    member.automaticResign = action;
  },

  HLArequestPublications(request, { publications, interactions }) {
    const rows = Array.from(publications, ([objectClass, attributes]) => ({
      HLAobjectClass: handleBytes(objectClass),
      HLAattributeList: handles(attributes.keys()),
    }));
    replyClasses(request, "HLAreportObjectClassPublication", rows, publications.size);
    request.reply("HLAreportInteractionPublication", { HLAinteractionClassList: handles(interactions.plain.keys()) });
    replyDirected(request, "HLAreportDirectedInteractionPublication", interactions.directed);
  },
  HLArequestSubscriptions(request, { subscriptions, interactionSubscriptions, directedSubscriptions }) {
    const rows = [...subscriptions].flatMap(([objectClass, attributes]) =>
      Array.from(groupBy(attributes, ([, { passive, rate }]) => `${passive} ${rate}`).values(), (group) => ({
        HLAobjectClass: handleBytes(objectClass),
        HLAactive: !group[0][1].passive,
        HLAmaxUpdateRate: group[0][1].rate ?? DEFAULT_UPDATE_RATE,
        HLAattributeList: group.map(([attribute]) => handleBytes(attribute)),
      })),
    );
    replyClasses(request, "HLAreportObjectClassSubscription", rows, subscriptions.size);
    const HLAinteractionClassList = Array.from(interactionSubscriptions, ([handle, { passive }]) => ({
      HLAinteractionClass: handleBytes(handle),
      HLAactive: !passive,
    }));
    request.reply("HLAreportInteractionSubscription", { HLAinteractionClassList });
    replyDirected(request, "HLAreportDirectedInteractionSubscription", directedSubscriptions);
  },
  HLArequestObjectInstancesThatCanBeDeleted: ({ federation, reply }, member) =>
    reply("HLAreportObjectInstancesThatCanBeDeleted", {
      HLAobjectInstanceCounts: byClass(deletable(federation, member)),
    }),
  HLArequestObjectInstancesUpdated: ({ reply }, { counts }) =>
    reply("HLAreportObjectInstancesUpdated", { HLAobjectInstanceCounts: byClass(counts.updated) }),
  HLArequestObjectInstancesReflected: ({ reply }, { counts }) =>
    reply("HLAreportObjectInstancesReflected", { HLAobjectInstanceCounts: byClass(counts.reflected) }),
  HLArequestUpdatesSent: tallied("HLAreportUpdatesSent", "updatesSent", "HLAupdateCounts"),
  HLArequestReflectionsReceived: tallied("HLAreportReflectionsReceived", "reflectionsReceived", "HLAreflectCounts"),
  HLArequestInteractionsSent: tallied("HLAreportInteractionsSent", "interactionsSent"),
  HLArequestInteractionsReceived: tallied("HLAreportInteractionsReceived", "interactionsReceived"),
  HLArequestDirectedInteractionsSent: tallied("HLAreportDirectedInteractionsSent", "directedSent"),
  HLArequestDirectedInteractionsReceived: tallied("HLAreportDirectedInteractionsReceived", "directedReceived"),
  HLArequestObjectInstanceInformation({ federation, get, reply }, member) {
    const HLAobjectInstance = get("HLAobjectInstance");
    const instance = federation.state.instances.get(handleFrom(HLAobjectInstance));
    const known = instance?.knownAs[member.slot] ? instance : undefined;
    reply("HLAreportObjectInstanceInformation", {
      HLAobjectInstance,
      HLAownedInstanceAttributeList: handles(known ? ownedBy(known.holdings, member.handle) : []),
      HLAregisteredClass: known && handleBytes(known.objectClass),
      HLAknownClass: known && handleBytes(known.knownAs[member.slot]),
    });
  },
  HLArequestFOMmoduleData: (request, { modules }) => replyModule(request, modules),
};

const aboutFederation: Record<string, (request: MomRequest) => void> = {
  HLAsetSwitches: ({ federation, get }) => (federation.state.autoProvide = get("HLAautoProvide") === "Enabled"),
  HLArequestSynchronizationPoints: ({ federation, reply }) =>
    reply("HLAreportSynchronizationPoints", { HLAsyncPoints: [...federation.state.points.keys()] }),
  HLArequestSynchronizationPointStatus({ federation, has, get, reply }) {
    for (const [HLAsyncPointName, { federates, waitingFor }] of federation.state.points) {
      if (has("HLAsyncPointName") && get("HLAsyncPointName") !== HLAsyncPointName) continue;
      const HLAsyncPointFederates = Array.from(federates, (federate) => ({
        HLAfederate: handleBytes(federate),
        HLAfederateSynchStatus: waitingFor.has(federate) ? "MovingToSynchPoint" : "WaitingForRestOfFederation",
      }));
      reply("HLAreportSynchronizationPointStatus", { HLAsyncPointName, HLAsyncPointFederates });
    }
  },
  HLArequestMIMdata({ reply }) {
    const { model } = buildModel([]);
    reply("HLAreportMIMdata", (isHla4) => ({ HLAMIMdata: writeModel(isHla4 ? withHla4Mom(model) : model) }));
  },
  HLArequestFOMmoduleData: (request) => replyModule(request, request.federation.state.modules),
};

const SERVICES = new Set([...Object.keys(MOM_INTERACTIONS.HLAservice), ...Object.keys(HLA4_SERVICES)]);

const ADDRESSED_TO_RTI = /^HLAinteractionRoot\.HLAmanager\.HLAfederat(?:e|ion)\.HLA(?:adjust|request|service)\.([^.]+)/;

/** Acts on an interaction, if it is one of the MOM's. What goes wrong is reported in `HLAreportMOMexception`. */
export function handleMomInteraction(federation: Federation, sender: JoinedFederate, sent: InteractionValues): void {
  const { catalogue } = federation;
  const entry = catalogue.interactions.get(sent.handle);
  const name = ADDRESSED_TO_RTI.exec(entry.name)?.[1];
  if (name === undefined) return;
  const { isHla4 } = federation.clients[sender.slot];
  const has = (parameter: string): boolean => sent.values.has(entry.membersByName.get(parameter)?.handle ?? 0);
  const get = (parameter: string): unknown => {
    const element = entry.memberNamed(parameter);
    if (!has(parameter)) throw new ParameterError(`${parameter} is missing.`);
    try {
      return decode(codecOf(catalogue, element, isHla4), sent.values.get(element.handle)!);
    } catch (error) {
      throw new ParameterError(`${parameter} is malformed: ${reasonOf(error)}`);
    }
  };

  let about: JoinedFederate | undefined;
  const reply: MomRequest["reply"] = (...answer) => report(federation, about, ...answer);
  const request = { federation, sender, has, get, reply };
  try {
    if (entry.name.startsWith(`${FEDERATION_INTERACTIONS}.`) && Object.hasOwn(aboutFederation, name)) {
      return aboutFederation[name](request);
    }
    const isService = entry.name.startsWith(`${FEDERATE_INTERACTIONS}.HLAservice.`) && SERVICES.has(name);
    if (!isService && (!entry.name.startsWith(`${FEDERATE_INTERACTIONS}.`) || !Object.hasOwn(aboutFederate, name))) {
      throw new Error("This RTI does not support that interaction.");
    }
    about = federation.requireMember(handleFrom(get("HLAfederate")));
    if (isService) callService(request, about, name);
    else aboutFederate[name](request, about);
    sendManagementChanges(federation);
  } catch (error) {
    report(federation, about ?? sender, "HLAreportMOMexception", {
      HLAservice: entry.name,
      HLAexception: reasonOf(error),
      HLAparameterError: error instanceof ParameterError || (error instanceof RtiException && !about),
    });
  }
}
