import { encode } from "../../../encoding/index.js";
import { type CallReport, capitalized, groupOf } from "../../shared/call-reports.js";
import { RECEIVE, RELIABLE, type Range, serviceGroups } from "../../vocabulary.js";
import type { Federation } from "../federation.js";
import { Sending } from "../sending.js";
import type { JoinedFederate } from "../state.js";
import { codecOf, countOf, FEDERATE_INTERACTIONS, FEDERATION_INTERACTIONS, handleBytes } from "./values.js";

/** A report's parameters, which may depend on whether their reader is of HLA 4. */
export type ReportParameters = Record<string, unknown> | ((isHla4: boolean) => Record<string, unknown>);

/** Sends one of the MOM's reports, about a member or, for none, about the federation. */
export function report(
  federation: Federation,
  about: JoinedFederate | undefined,
  name: string,
  parameters: ReportParameters,
  serviceGroup?: number,
): void {
  const { catalogue, members, clients } = federation;
  const parent = about ? FEDERATE_INTERACTIONS : FEDERATION_INTERACTIONS;
  const entry = catalogue.interactions.named(`${parent}.HLAreport.${name}`);
  const readers = members.filter((member) => entry.lineage.some((it) => member.interactionSubscriptions.has(it)));
  const point = (dimension: string, at: number | undefined): Range[] =>
    at === undefined
      ? []
      : [{ dimension: catalogue.names.dimensions.indexOf(dimension) + 1, lower: at, upper: at + 1 }];
  const regions = about && [[...point("HLAfederate", about.handle), ...point("HLAserviceGroup", serviceGroup)]];
  for (const isHla4 of new Set(readers.map(({ slot }) => clients[slot].isHla4))) {
    const given = typeof parameters === "function" ? parameters(isHla4) : parameters;
    const values = new Map<number, Uint8Array>();
    for (const [key, value] of Object.entries({ HLAfederate: about && handleBytes(about.handle), ...given })) {
      const element = entry.membersByName.get(key);
      if (element && value !== undefined)
        values.set(element.handle, encode(codecOf(catalogue, element, isHla4), value));
    }
    const isFor = ({ slot }: JoinedFederate): boolean => clients[slot].isHla4 === isHla4;
    const way = { order: RECEIVE, transportation: RELIABLE, regions, isFor };
    new Sending(federation).routeInteraction({ handle: entry.handle, values, ...way });
  }
}

/** Most calls never reach the RTI as they were made, so the ambassador reports them. This tells it which. */
export function tellReporting(federation: Federation, member: JoinedFederate): void {
  const client = federation.clients[member.slot];
  const now = [member.switches.has("serviceReporting"), member.switches.has("exceptionReporting")] as const;
  if (now.every((on, index) => on === client.reporting[index])) return;
  client.reporting = now;
  federation.tell(member, "reportingChanged", ...now);
}

const NO_ARGUMENT = ["", "Null", "null"];

export function reportException(federation: Federation, member: JoinedFederate, service: string, text: string): void {
  if (!member.switches.has("exceptionReporting")) return;
  report(federation, member, "HLAreportException", (isHla4) => ({
    HLAservice: isHla4 ? capitalized(service) : service,
    HLAexception: text,
  }));
}

/** Reports a call, or its exception, as far as the member's switches say. */
export function reportCall(federation: Federation, member: JoinedFederate, call: CallReport): void {
  const { service, supplied, returned, exception } = call;
  if (exception) reportException(federation, member, service, exception);
  if (!member.switches.has("serviceReporting")) return;
  const group = serviceGroups.indexOf(groupOf(service));
  const HLAserialNumber = countOf(member.counts.reportedCalls++);
  const typed = ([HLAargumentName, HLAargumentType, HLAargumentValue]: readonly string[]): object => ({
    HLAargumentType,
    HLAargumentName,
    HLAargumentValue,
  });
  const parameters = (isHla4: boolean): Record<string, unknown> => ({
    HLAsuccessIndicator: !exception,
    HLAexception: exception ?? "",
    HLAserialNumber,
    HLAservice: isHla4 ? capitalized(service) : service,
    HLAserviceType: isHla4 ? serviceGroups[group].toLowerCase().split("_").map(capitalized).join("") : undefined,
    HLAsuppliedArguments: isHla4 ? supplied.map(typed) : supplied.map(([, , text]) => text),
    ...(isHla4
      ? { HLAreturnedArgument: typed(returned ?? NO_ARGUMENT) }
      : { HLAreturnedArguments: returned?.slice(2) ?? [] }),
  });
  report(federation, member, "HLAreportServiceInvocation", parameters, group);
}
