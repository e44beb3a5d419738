import { type Advisory, refuse } from "../exceptions.js";
import type { CallReport } from "../shared/call-reports.js";
import {
  type FixedSwitch,
  fixedSwitches,
  type ResignAction,
  resignActions,
  type SwitchName,
  switchNames,
} from "../vocabulary.js";
import type { Federation, Handlers } from "./federation.js";
import { adviseClasses, adviseScope, fastestRate, review, subscribersOf } from "./interest.js";
import { reportCall, tellReporting } from "./mom/reports.js";
import { SERVICE_REPORT } from "./mom/values.js";
import { knownAttributes } from "./objects.js";
import { FEDERATE_SWITCHES, type JoinedFederate } from "./state.js";

const ADVISORIES = ["ObjectClassRelevance", "AttributeRelevance", "AttributeScope", "InteractionRelevance"] as const;

export function checkResignAction(action: ResignAction): void {
  if (Object.hasOwn(resignActions, action)) return;
  refuse("InvalidResignAction", `"${action}" is not one of ${Object.keys(resignActions).join(", ")}.`);
}

function enable(federation: Federation, member: JoinedFederate, advisory: Advisory): void {
  if (member.switches.has(advisory)) refuse(`${advisory}AdvisorySwitchIsOn`, "The switch is already on.");
  member.switches.add(advisory);
  const instances = federation.state.instances.values();
  if (advisory === "AttributeRelevance") review(federation, instances, []);
  else if (advisory !== "AttributeScope") adviseClasses(federation);
  else for (const instance of instances) adviseScope(federation, instance, member, true);
}

function disable(member: JoinedFederate, advisory: Advisory): void {
  if (!member.switches.delete(advisory)) refuse(`${advisory}AdvisorySwitchIsOff`, "The switch is already off.");
}

const isFixed = (name: string): name is FixedSwitch => fixedSwitches.includes(name as FixedSwitch);
const isAdvisory = (name: string): name is Advisory => ADVISORIES.includes(name as Advisory);

function getSwitch(federation: Federation, member: JoinedFederate, name: SwitchName): boolean {
  if (!switchNames.includes(name)) refuse("NameNotFound", `"${name}" is not one of ${switchNames.join(", ")}.`);
  if (isFixed(name)) return federation.isOn(name);
  return name === "autoProvide" ? federation.state.autoProvide : member.switches.has(FEDERATE_SWITCHES[name]);
}

export function setSwitch(federation: Federation, member: JoinedFederate, name: SwitchName, on: boolean): void {
  if (getSwitch(federation, member, name) === on) return;
  if (name === "autoProvide") refuse("RTIinternalError", "Only the FOM and the MOM can set autoProvide.");
  if (isFixed(name)) refuse("RTIinternalError", `Only the FOM that creates a federation can set ${name}.`);
  const stored = FEDERATE_SWITCHES[name];
  if (isAdvisory(stored)) return on ? enable(federation, member, stored) : disable(member, stored);
  const reports = federation.catalogue.interactions.named(SERVICE_REPORT).handle;
  if (on && name === "serviceReporting" && member.interactionSubscriptions.has(reports)) {
    refuse("ReportServiceInvocationsAreSubscribed", "This federate subscribes to the reports of service invocations.");
  }
  if (on) member.switches.add(stored);
  else member.switches.delete(stored);
  federation.replanAll();
  tellReporting(federation, member);
}

const switchHandlers = ADVISORIES.flatMap((advisory): [string, Handlers["enableAttributeScopeAdvisorySwitch"]][] => [
  [`enable${advisory}AdvisorySwitch`, (federation, member) => enable(federation, member, advisory)],
  [`disable${advisory}AdvisorySwitch`, (_, member) => disable(member, advisory)],
]);

export const supportHandlers = {
  ...(Object.fromEntries(switchHandlers) as Pick<Handlers, `${"enable" | "disable"}${Advisory}AdvisorySwitch`>),

  getSwitch,
  setSwitch,
  reportCall: (federation, member, call) => reportCall(federation, member, call as CallReport),
  getAutomaticResignDirective: (_, member) => member.automaticResign,
  setAutomaticResignDirective(_, member, action) {
    checkResignAction(action);
    member.automaticResign = action;
  },
  getUpdateRateValueForAttribute(federation, member, object, attribute) {
    const { instance } = knownAttributes(federation, member, object, [attribute]);
    return federation.catalogue.hertz(fastestRate(federation, subscribersOf(federation, instance, attribute)));
  },
} satisfies Partial<Handlers>;
