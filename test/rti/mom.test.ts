import { hostname } from "node:os";
import { expect, test } from "vitest";
import { decode, dynamicCodecs, encode } from "../../src/encoding/index.js";
import {
  handleBytes,
  handleFrom,
  resignActionFrom,
  resignActionName,
  timeBytes,
} from "../../src/rti/core/mom/values.js";
import { pond } from "./pond.js";
import { federation, quiet, refused, timeManaged } from "./rig.js";

const FEDERATE = "HLAmanager.HLAfederate";
const FEDERATION = "HLAmanager.HLAfederation";

/** Ann and Bob, and a monitor that decodes what the MOM sends it. */
async function monitored() {
  const [ann, bob, watcher, rig] = await federation("ann bob monitor");
  const { rti, handlers } = watcher;
  const codecs = dynamicCodecs(rti.model);
  const classes = [...rti.model.objectClasses, ...rti.model.interactionClasses];
  const codecOf = (className, name) => {
    const lineage = classes.filter((known) => `${className}.`.startsWith(`${known.name}.`));
    return codecs(lineage.flatMap(({ members }) => members).find((member) => member.name === name).dataType);
  };
  const decoded = (className, values, nameOf) =>
    Object.fromEntries(
      [...values].map(([key, value]) => [nameOf(key), decode(codecOf(className, nameOf(key)), value)]),
    );
  const seen = [];
  handlers.reflectAttributeValues = (object, values) => {
    const handle = rti.getKnownObjectClassHandle(object);
    seen.push(decoded(rti.getObjectClassName(handle), values, (key) => rti.getAttributeName(handle, key)));
  };
  handlers.receiveInteraction = (handle, values) => {
    const name = rti.getInteractionClassName(handle);
    seen.push({ report: name.split(".").at(-1), ...decoded(name, values, (key) => rti.getParameterName(handle, key)) });
  };
  const news = async () => (await quiet(), seen.splice(0));
  const send = async (name, parameters = {}) => {
    const values = Object.entries(parameters).map(([key, value]) => [
      key,
      encode(codecOf(`HLAinteractionRoot.${name}`, key), value),
    ]);
    await watcher.speak(name);
    watcher.send(name, Object.fromEntries(values));
    return news();
  };
  const about = (federate, name, parameters) =>
    send(`${FEDERATE}.${name}`, { HLAfederate: handleBytes(federate.handle), ...parameters });
  const listenToReports = async () => {
    for (const { name } of rti.model.interactionClasses) if (name.includes(".HLAreport.")) await watcher.listen(name);
  };
  return { ann, bob, watcher, rig, news, send, about, listenToReports };
}

test("the MOM's objects give their values on request, on change and periodically", async () => {
  const { ann, watcher, rig, news, about } = await monitored();
  const namesOf = (name) => watcher.rti.model.objectClasses.find((known) => known.name.endsWith(name)).members;
  const [ofFederate, ofFederation] = [FEDERATE, FEDERATION].map((name) =>
    watcher.attributes(
      name,
      namesOf(name)
        .map((member) => member.name)
        .join(" "),
    ),
  );
  for (const all of [ofFederate, ofFederation]) await watcher.rti.subscribeObjectClassAttributes(...all);
  await news();
  await watcher.rti.requestClassAttributeValueUpdate(...ofFederate);
  await watcher.rti.requestClassAttributeValueUpdate(...ofFederation);
  const values = await news();
  expect(values.map((value) => value.HLAfederateName ?? value.HLAfederationName)).toEqual([
    "ann",
    "bob",
    "monitor",
    "pond",
  ]);
  expect(Object.keys(values[0])).toHaveLength(ofFederate[1].length);
  expect(values[0].HLAfederateHost).toBe(hostname());
  expect(values[3].HLAcurrentFDD).toContain("<name>Animal</name>");
  expect(values[3].HLAfederatesInFederation.map(handleFrom)).toEqual([1, 2, 3]);

  await timeManaged([ann]);
  expect(await news()).toEqual([{ HLAtimeRegulating: true }, { HLAtimeConstrained: true }]);
  await about(ann, "HLAadjust.HLAsetTiming", { HLAreportPeriod: 2 });
  ann.rti.timeAdvanceRequest(7);
  await quiet();
  for (const now of [0, 1000, 2000, 3000]) rig.tick(now);
  const [periodic, ...more] = await news();
  expect([Buffer.from(periodic.HLAlogicalTime).readDoubleBE(), periodic.HLAtimeGrantedTime, more]).toEqual([
    7,
    2000,
    [],
  ]);

  const { object } = watcher.last.discoverObjectInstance;
  await watcher.rti.queryAttributeOwnership(object, ofFederation[1][0]);
  await ann.rti.resignFederationExecution("NO_ACTION");
  expect((await watcher.heard()).slice(-2).map((line) => line.split(" ")[0])).toEqual([
    "attributeIsOwnedByRTI",
    "removeObjectInstance",
  ]);
});

test("the MOM answers requests about a federate", async () => {
  const { ann, bob, about, listenToReports } = await monitored();
  await listenToReports();
  await Promise.all([
    ann.publish("Animal", "mood"),
    ann.speak("Note"),
    bob.subscribe("Animal", "mood"),
    bob.listen("Note"),
  ]);
  const nemo = ann.register("Animal", "nemo");
  for (const mood of ["a", "b"]) ann.update("nemo", { mood });
  ann.send("Note", {});
  const ask = (federate, name, parameters) => about(federate, `HLArequest.HLArequest${name}`, parameters);
  const plain = (value) => JSON.parse(JSON.stringify(value, (_, it) => (it?.length === 8 ? handleFrom(it) : it)));
  const answers = async (federate, name, ...expected) =>
    expect(plain(await ask(federate, name))).toMatchObject(expected);
  const [animal, [mood]] = ann.attributes("Animal", "mood");
  const [note] = ann.interaction("Note");
  const animals = (HLAcount) => [{ HLAobjectClass: animal, HLAcount }];
  const notes = { HLAinteractionCounts: [{ HLAinteractionClass: note, HLAinteractionCount: 1 }] };
  const bestEffort = { HLAtransportation: "HLAbestEffort" };

  await answers(ann, "Publications", { HLAobjectClass: animal }, { HLAinteractionClassList: [note] });
  await answers(
    bob,
    "Subscriptions",
    { HLAattributeList: [mood], HLAactive: true },
    { HLAinteractionClassList: [{ HLAinteractionClass: note }] },
  );
  await answers(ann, "ObjectInstancesThatCanBeDeleted", { HLAobjectInstanceCounts: animals(1) });
  await answers(ann, "ObjectInstancesUpdated", { HLAobjectInstanceCounts: animals(1) });
  await answers(bob, "ObjectInstancesReflected", { HLAobjectInstanceCounts: animals(1) });
  await answers(ann, "UpdatesSent", { HLAupdateCounts: animals(2) }, bestEffort);
  await answers(bob, "ReflectionsReceived", { HLAreflectCounts: animals(2) }, bestEffort);
  await answers(ann, "InteractionsSent", notes, bestEffort);
  await answers(bob, "InteractionsReceived", notes, bestEffort);
  expect(plain(await ask(bob, "ObjectInstanceInformation", { HLAobjectInstance: handleBytes(nemo) }))).toMatchObject([
    { HLAobjectInstance: nemo, HLAknownClass: animal, HLAownedInstanceAttributeList: [] },
  ]);
  await answers(ann, "FOMmoduleData", { report: "HLAreportMOMexception", HLAparameterError: true });
});

test("the MOM answers requests about the federation, and reports a lost federate", async () => {
  const { ann, bob, rig, send, news, listenToReports } = await monitored();
  await listenToReports();
  await ann.rti.registerFederationSynchronizationPoint("start", undefined, [ann.handle, bob.handle]);
  await ann.rti.synchronizationPointAchieved("start");
  const ask = async (name, parameters) => (await send(`${FEDERATION}.HLArequest.HLArequest${name}`, parameters))[0];
  expect((await ask("SynchronizationPoints")).HLAsyncPoints).toEqual(["start"]);
  expect((await ask("SynchronizationPointStatus")).HLAsyncPointFederates).toMatchObject([
    { HLAfederateSynchStatus: "WaitingForRestOfFederation" },
    { HLAfederateSynchStatus: "MovingToSynchPoint" },
  ]);
  expect((await ask("FOMmoduleData", { HLAFOMmoduleIndicator: 0 })).HLAFOMmoduleData).toMatch("<name>Fish</name>");
  rig.crash(bob);
  expect(await news()).toMatchObject([{ HLAfederateName: "bob", HLAfaultDescription: "it crashed" }]);
});

test("the MOM adjusts ownership and switches", async () => {
  const { ann, bob, send, about } = await monitored();
  await Promise.all([ann.publish("Animal", "mood"), bob.publish("Animal", "mood")]);
  const nemo = ann.register("Animal", "nemo");
  await send(`${FEDERATION}.HLAadjust.HLAsetSwitches`, { HLAautoProvide: "Enabled" });
  await bob.subscribe("Animal", "mood");
  await ann.hears("provideAttributeValueUpdate nemo mood");

  await about(bob, "HLAadjust.HLAmodifyAttributeState", {
    HLAobjectInstance: handleBytes(nemo),
    HLAattribute: handleBytes(ann.of("nemo", "mood")[1][0]),
    HLAattributeState: "Owned",
  });
  await refused(() => ann.update("nemo", { mood: "mine" }), "AttributeNotOwned");
  bob.update("nemo", { mood: "mine" });

  await about(bob, "HLAadjust.HLAsetSwitches", { HLAconveyRegionDesignatorSets: "Enabled" });
  await Promise.all([ann.speak("Note"), bob.listen("Note")]);
  ann.rti.sendInteractionWithRegions(...ann.interaction("Note"), [await ann.region({ X: [2, 3] })]);
  await quiet();
  expect(bob.last.receiveInteraction.regions).toMatchObject([[{ lower: 2, upper: 3 }]]);
});

test("the MOM reports calls and exceptions, by federate and service group", async () => {
  const { ann, bob, watcher, news, about } = await monitored();
  const { rti } = watcher;
  const point = (at) => [at, at + 1];
  const region = await watcher.region({
    HLAfederate: point(rti.normalizeFederateHandle(ann.handle)),
    HLAserviceGroup: point(rti.normalizeServiceGroup("TIME_MANAGEMENT")),
  });
  const [invocations] = watcher.interaction(`${FEDERATE}.HLAreport.HLAreportServiceInvocation`);
  await rti.subscribeInteractionClassWithRegions(invocations, [region]);
  await watcher.listen(`${FEDERATE}.HLAreport.HLAreportException`);
  for (const federate of [ann, bob])
    await about(federate, "HLAadjust.HLAsetServiceReporting", { HLAreportingState: true });
  await about(bob, "HLAadjust.HLAsetExceptionReporting", { HLAreportingState: true });
  await refused(ann.rti.subscribeInteractionClass(invocations), "FederateServiceInvocationsAreBeingReportedViaMOM");
  for (const federate of [ann, bob]) federate.rti.timeAdvanceRequest(4);
  await refused(bob.rti.synchronizationPointAchieved("none"), "SynchronizationPointLabelNotAnnounced");
  expect(await news()).toMatchObject([
    { HLAservice: "timeAdvanceRequest", HLAsuppliedArguments: ["4"], HLAsuccessIndicator: true, HLAserialNumber: 1 },
    { report: "HLAreportException", HLAservice: "synchronizationPointAchieved" },
  ]);
});

test("a call's report names its arguments, whether the caller or the ambassador makes the handles", async () => {
  const { ann, about } = await monitored();
  await ann.publish("Animal", "mood");
  await about(ann, "HLAadjust.HLAsetServiceReporting", { HLAreportingState: true });
  const reported = async () => (
    await quiet(),
    ann.link.sent
      .at(-1)
      .at(-1)
      .args[0].supplied.map(([name]) => name)
  );
  const animal = ann.rti.getObjectClassHandle("Animal");
  ann.rti.registerNamedObjectInstance(animal, "nemo");
  expect(await reported()).toEqual(["objectClass", "name"]);
  ann.rti.registerObjectInstances(ann.rti.reserveObjectInstanceHandles(1), animal, ["dory"]);
  expect(await reported()).toEqual(["objects", "objectClass", "names"]);
});

test.each([
  ["UNCONDITIONALLY_DIVEST_ATTRIBUTES", "DivestOwnership"],
  ["DELETE_OBJECTS", "DeleteObjectInstances"],
  ["CANCEL_PENDING_OWNERSHIP_ACQUISITIONS", "CancelPendingAcquisitions"],
  ["DELETE_OBJECTS_THEN_DIVEST", "DeleteObjectInstancesThenDivestOwnership"],
  ["CANCEL_THEN_DELETE_THEN_DIVEST", "CancelPendingAcquisitionsThenDeleteObjectInstancesThenDivestOwnership"],
  ["NO_ACTION", "NoAction"],
])("the MOM calls the resign action %s %s", (action, name) => {
  expect([resignActionFrom(name), resignActionName(action)]).toEqual([action, name]);
});

test("the MIM is reported on request", async () => {
  const { send, listenToReports } = await monitored();
  await listenToReports();
  const [{ HLAMIMdata }] = await send(`${FEDERATION}.HLArequest.HLArequestMIMdata`);
  expect(HLAMIMdata).toContain("<name>HLAfederateName</name>");
  expect(HLAMIMdata).not.toContain("<name>Animal</name>");
});

test("the MOM reports what an ambassador answers or refuses by itself", async () => {
  const { ann, news, about, listenToReports } = await monitored();
  await listenToReports();
  const note = ann.interaction("Note");
  await about(ann, "HLAadjust.HLAsetExceptionReporting", { HLAreportingState: true });
  await refused(() => ann.rti.sendInteraction(...note), "InteractionClassNotPublished");
  await refused(() => ann.rti.getObjectClassHandle("Crab"), "NameNotFound");
  expect((await news()).map(({ HLAservice }) => HLAservice)).toEqual(["sendInteraction", "getObjectClassHandle"]);
});

test("the MOM calls services for another federate, whose ambassador follows", async () => {
  const { ann, bob, news, about, listenToReports } = await monitored();
  await listenToReports();
  const service = (name, parameters) => about(ann, `HLAservice.HLA${name}`, parameters);
  const time = (value) => timeBytes({ whole: false }, value);
  const [animal, [mood]] = ann.attributes("Animal", "mood");
  await bob.subscribe("Animal", "mood");
  await service("publishObjectClassAttributes", {
    HLAobjectClass: handleBytes(animal),
    HLAattributeList: [handleBytes(mood)],
  });
  const nemo = ann.register("Animal", "nemo");
  await service("enableTimeRegulation", { HLAlookahead: time(2) });
  await service("timeAdvanceRequest", { HLAtimeStamp: time(3) });
  await ann.hears("timeRegulationEnabled @0", "timeAdvanceGrant @3");
  expect([ann.rti.queryLogicalTime(), ann.rti.queryLookahead()]).toEqual([3, 2]);

  expect(await service("timeAdvanceRequest", { HLAtimeStamp: time(1) })).toMatchObject([
    { report: "HLAreportMOMexception", HLAexception: expect.stringContaining("lies before"), HLAparameterError: false },
  ]);
  expect(await service("modifyLookahead")).toMatchObject([{ HLAparameterError: true }]);
  await service("deleteObjectInstance", { HLAobjectInstance: handleBytes(nemo), HLAtimeStamp: time(6) });
  await bob.hears("discoverObjectInstance nemo Animal", "removeObjectInstance nemo @6");
  await refused(() => ann.rti.getObjectInstanceName(nemo), "ObjectInstanceNotKnown");

  await service("resignFederationExecution", { HLAresignAction: "NoAction" });
  expect([ann.last.federateResigned.reason, await news()]).toEqual(['"monitor" resigned it through the MOM.', []]);
  await refused(() => ann.rti.queryLogicalTime(), "FederateNotExecutionMember");
});

test("the RTI has a service for each of the MOM's service interactions", async () => {
  const { bob, watcher, about, listenToReports } = await monitored();
  await listenToReports();
  for (const { name } of watcher.rti.model.interactionClasses.filter(({ name }) => name.includes(".HLAservice."))) {
    const exceptions = (await about(bob, name.split("HLAfederate.")[1])).map(({ HLAexception }) => HLAexception);
    expect(exceptions.join(), name).not.toMatch(/does not support|undefined|not a function/);
  }
  expect(bob.log).toContain("timeConstrainedEnabled @0");
});

test("a module of 2025 brings that MOM, which moves no other handle", async () => {
  const modern = { ...pond, text: pond.text.replace("IEEE1516-2010", "IEEE1516-2025") };
  const [[ann], [bob]] = [await federation("ann"), await federation("bob", { modules: [modern] })];
  await refused(() => ann.attributes(FEDERATE, "HLAserviceReporting"), "NameNotFound");
  expect(bob.attributes(FEDERATE, "HLAserviceReporting")[1]).toHaveLength(1);
  expect(bob.attributes("Animal.Fish", "position fins")).toEqual(ann.attributes("Animal.Fish", "position fins"));
  expect(bob.interaction("Note", { text: "" })).toEqual(ann.interaction("Note", { text: "" }));
});
