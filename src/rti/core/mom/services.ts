import { type ServiceName, services } from "../../services.js";
import { madeHandle, RECEIVE, TIMESTAMP, TRANSPORTATION_NAMES } from "../../vocabulary.js";
import { message } from "../federation.js";
import type { JoinedFederate } from "../state.js";
import { type MomRequest, ParameterError } from "./request.js";
import { handleFrom, resignActionFrom, timeFrom } from "./values.js";

function readTime({ get }: MomRequest, parameter: string, { clock }: JoinedFederate): number {
  const bytes = get(parameter) as Uint8Array;
  if (bytes.length !== 8) throw new ParameterError(`${parameter} has ${bytes.length} bytes, and a time has 8.`);
  return timeFrom(clock, bytes);
}

/** How the interactions give each argument of the service table. */
const readers: Record<string, ((request: MomRequest, member: JoinedFederate) => unknown) | undefined> = {
  action: ({ get }) => resignActionFrom(get("HLAresignAction")),
  label: ({ get }) => get("HLAlabel"),
  object: ({ get }) => handleFrom(get("HLAobjectInstance")),
  objectClass: ({ get }) => handleFrom(get("HLAobjectClass")),
  interactionClass: ({ get }) => handleFrom(get("HLAinteractionClass")),
  attributes: ({ get }) => (get("HLAattributeList") as unknown[]).map(handleFrom),
  interactionClasses: ({ get }) => (get("HLAinteractionClassList") as unknown[]).map(handleFrom),
  passively: ({ has, get }) => (has("HLAactive") ? !get("HLAactive") : undefined),
  tag: ({ has, get }) => (has("HLAtag") ? Uint8Array.from(get("HLAtag") as Uint8Array) : undefined),
  time: (request, member) => readTime(request, "HLAtimeStamp", member),
  lookahead: (request, member) => readTime(request, "HLAlookahead", member),
  // The standard discards it. No ambassador makes this one.
  retraction: (_, member) => madeHandle(member.handle, 0),
  order: ({ get }) => (get("HLAsendOrder") === "TimeStamp" ? TIMESTAMP : RECEIVE),
  transportation({ get }) {
    const value = get("HLAtransportation");
    return typeof value === "string" ? TRANSPORTATION_NAMES.indexOf(value) + 1 : handleFrom(value);
  },
};

/** Calls the service that an `HLAservice` interaction names, as if the member had. */
export function callService(request: MomRequest, member: JoinedFederate, interaction: string): void {
  const { federation, sender, has, get } = request;
  let service = interaction.slice("HLA".length) as ServiceName;
  if (/^federate\w+Complete$/.test(service) && !get("HLAsuccessIndicator")) {
    service = service.replace("Complete", "NotComplete") as ServiceName;
  }
  const args = Object.entries(services[service].args).map(([name, kind]) =>
    name === "time" && kind.endsWith("?") && !has("HLAtimeStamp") ? undefined : readers[name]?.(request, member),
  );

  // The ambassador must hear of the call before the callbacks that it causes, and not at all if it fails.
  const client = federation.clients[member.slot];
  const isTimed = /^(time|lookahead)$/.test(Object.keys(services[service].args).join());
  const handlesOnly = isTimed ? [] : args.slice(0, service === "deleteObjectInstance" ? 1 : undefined);
  const notice =
    service === "resignFederationExecution"
      ? message("federateResigned", `"${sender.name}" resigned it through the MOM.`)
      : message("calledOnBehalf", service, handlesOnly, isTimed ? (args[0] as number) : undefined);
  client.send(notice);
  try {
    federation.host.callFor(federation, member, service, args);
  } catch (error) {
    client.reliable.splice(client.reliable.indexOf(notice), 1);
    throw error;
  }
}
