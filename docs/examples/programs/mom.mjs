import { decode, hla } from "fusim";
import { boatHandles, hear, openHarbour } from "./harbour.mjs";

const harbour = await openHarbour();
const [skipper, monitor] = [await harbour.join("skipper"), await harbour.join("monitor")];
const { Boat, x } = boatHandles(skipper);
await skipper.publishObjectClassAttributes(Boat, [x]);
for (const name of ["Ada", "Bea"]) skipper.registerNamedObjectInstance(Boat, name);

// The RTI keeps one object for each federate.
const Federate = monitor.getObjectClassHandle("HLAmanager.HLAfederate");
const attributes = ["HLAfederateName", "HLAobjectInstancesRegistered", "HLAfederateHandle"];
const [name, registered, handle] = attributes.map((each) => monitor.getAttributeHandle(Federate, each));
await monitor.subscribeObjectClassAttributes(Federate, [name, registered, handle]);
await monitor.requestClassAttributeValueUpdate(Federate, [name, registered, handle]);
const handles = new Map();
while (handles.size < 2) {
  const [, values] = await hear(monitor, "reflectAttributeValues");
  if (!values.has(registered)) continue; // Names and handles also come unasked, with the discovery.
  const who = decode(hla.unicodeString, values.get(name));
  handles.set(who, values.get(handle));
  console.log(`the ${who} has registered ${decode(hla.int32BE, values.get(registered))} objects`);
}

// A request about one federate is answered with a report.
const interaction = (path) => monitor.getInteractionClassHandle(`HLAmanager.HLAfederate.${path}`);
const Request = interaction("HLArequest.HLArequestPublications");
const Report = interaction("HLAreport.HLAreportObjectClassPublication");
await monitor.publishInteractionClass(Request);
await monitor.subscribeInteractionClass(Report);
monitor.sendInteraction(
  Request,
  new Map([[monitor.getParameterHandle(Request, "HLAfederate"), handles.get("skipper")]]),
);
const [, report] = await hear(monitor, "receiveInteraction");
const classes = decode(hla.int32BE, report.get(monitor.getParameterHandle(Report, "HLAnumberOfClasses")));
console.log(`the skipper publishes ${classes} object class`);

await harbour.close();
