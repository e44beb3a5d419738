import { expect, test } from "vitest";
import { limits } from "../../src/rti/shared/limits.js";
import { module, objectClass, objects, ordered, pond } from "./pond.js";
import { bytes, Federate, federation, refused } from "./rig.js";

test("federations are created, listed, joined, left and destroyed", async () => {
  const [ann, rig] = await federation("ann");
  const bob = new Federate(rig.link());
  const { rti } = bob;
  await refused(rti.createFederationExecution("pond", [pond]), "FederationExecutionAlreadyExists");
  await refused(rti.createFederationExecution("sea", [{ file: "sea.xml", text: "<a>" }]), "ErrorReadingFDD");
  await refused(rti.createFederationExecution("sea", [pond], "Tides"), "CouldNotCreateLogicalTimeFactory");
  await refused(rti.createFederationExecution("s".repeat(limits.nameLength + 1), [pond]), "RTIinternalError");
  await rti.createFederationExecution("sea", [pond], "HLAinteger64Time");
  await rti.listFederationExecutions();
  expect(bob.last.reportFederationExecutions.executions).toEqual([
    { name: "pond", timeImplementation: "HLAfloat64Time" },
    { name: "sea", timeImplementation: "HLAinteger64Time" },
  ]);

  await refused(() => rti.getObjectClassHandle("Animal"), "FederateNotExecutionMember");
  await refused(rti.joinFederationExecution("ann", "test", "lake"), "FederationExecutionDoesNotExist");
  await refused(rti.joinFederationExecution("ann", "test", "pond"), "FederateNameAlreadyInUse");
  await rti.joinFederationExecution("ann", "test", "sea");
  await refused(rti.joinFederationExecution("bob", "test", "pond"), "FederateAlreadyExecutionMember");
  await refused(ann.rti.destroyFederationExecution("sea"), "FederatesCurrentlyJoined");
  await refused(rti.disconnect(), "FederateIsExecutionMember");
  await refused(rti.resignFederationExecution("toString"), "InvalidResignAction");
  await rti.resignFederationExecution("NO_ACTION");
  await rti.destroyFederationExecution("sea");
  await rti.disconnect();
  await refused(rti.listFederationExecutions(), "NotConnected");
});

test("an open synchronization point takes in late joiners, and lets go of leavers", async () => {
  const [ann, bob, rig] = await federation("ann bob");
  await ann.rti.registerFederationSynchronizationPoint("start", bytes("go"));
  await ann.hears("synchronizationPointRegistrationSucceeded start", "announceSynchronizationPoint start #go");
  await bob.rti.registerFederationSynchronizationPoint("start");
  await bob.hears(
    "announceSynchronizationPoint start #go",
    "synchronizationPointRegistrationFailed start SYNCHRONIZATION_POINT_LABEL_NOT_UNIQUE",
  );
  const cat = await rig.join("cat");
  await cat.hears("announceSynchronizationPoint start #go");
  await ann.rti.synchronizationPointAchieved("start");
  await bob.rti.synchronizationPointAchieved("start", false);
  await ann.hears();
  await cat.rti.resignFederationExecution("NO_ACTION");
  await ann.hears("federationSynchronized start");
  expect(ann.last.federationSynchronized.failed).toEqual([bob.handle]);
  await refused(ann.rti.synchronizationPointAchieved("start"), "SynchronizationPointLabelNotAnnounced");
});

test("a synchronization point with a set of federates never grows", async () => {
  const [ann, bob, rig] = await federation("ann bob");
  await ann.rti.registerFederationSynchronizationPoint("solo", undefined, [bob.handle, 99]);
  await ann.hears("synchronizationPointRegistrationFailed solo SYNCHRONIZATION_SET_MEMBER_NOT_JOINED");
  await ann.rti.registerFederationSynchronizationPoint("solo", undefined, [bob.handle]);
  await (await rig.join("cat")).hears();
  await bob.rti.synchronizationPointAchieved("solo");
  await bob.hears("announceSynchronizationPoint solo", "federationSynchronized solo");
  await ann.hears("synchronizationPointRegistrationSucceeded solo");
});

test("modules added at a join change no handle, and a failed merge changes nothing", async () => {
  const [ann, rig] = await federation("ann");
  const before = ann.attributes("Animal.Fish", "position fins");
  await ann.subscribe("Animal", "position");
  const clash = module("clash.xml", objects(objectClass("Animal", ordered("mood"))));
  await refused(rig.join("bob", { modules: [clash] }), "InconsistentFDD");

  const crabs = module("crabs.xml", objects(objectClass("Animal", objectClass("Crab", ordered("claws")))));
  const bob = await rig.join("bob", { modules: [pond, crabs] });
  for (const federate of [ann, bob]) expect(federate.attributes("Animal.Fish", "position fins")).toEqual(before);
  expect(ann.attributes("Animal.Crab", "claws")).toEqual(bob.attributes("Animal.Crab", "claws"));
  expect(ann.rti.model.objectClasses.map(({ name }) => name)).toContain("HLAobjectRoot.Animal.Crab");
  await bob.publish("Animal.Crab", "position claws");
  bob.register("Animal.Crab", "sam");
  await ann.hears("discoverObjectInstance sam Animal");
});

test("a lost federate gets its automatic resign action", async () => {
  const [ann, bob, cat, rig] = await federation("ann bob cat");
  await cat.subscribe("Animal", "mood");
  for (const owner of [ann, bob]) await owner.publish("Animal", "mood");
  ann.register("Animal", "nemo");
  bob.register("Animal", "dory");
  expect(await ann.rti.getAutomaticResignDirective()).toBe("CANCEL_THEN_DELETE_THEN_DIVEST");
  await bob.rti.setAutomaticResignDirective("NO_ACTION");
  await cat.heard();
  rig.crash(ann);
  rig.crash(bob);
  const [dory, [mood]] = cat.of("dory", "mood");
  await cat.rti.queryAttributeOwnership(dory, mood);
  await cat.hears("removeObjectInstance nemo", "attributeIsNotOwned dory mood");
  expect(rig.core.status("pond").map(({ name }) => name)).toEqual(["cat"]);
});

test("a federation's members are listed, and a federate's switches are read and set", async () => {
  const [ann] = await federation("ann bob");
  const { rti } = ann;
  await rti.listFederationExecutionMembers("pond");
  expect(ann.last.reportFederationExecutionMembers.members).toEqual([
    { name: "ann", type: "test" },
    { name: "bob", type: "test" },
  ]);
  await rti.listFederationExecutionMembers("lake");
  expect(ann.last.reportFederationExecutionDoesNotExist.federation).toBe("lake");

  for (const name of ["attributeScopeAdvisory", "conveyRegionDesignatorSets", "serviceReporting"]) {
    expect(await rti.getSwitch(name)).toBe(false);
    await rti.setSwitch(name, true);
    await rti.setSwitch(name, true);
    expect(await rti.getSwitch(name)).toBe(true);
  }
  await refused(rti.enableAttributeScopeAdvisorySwitch(), "AttributeScopeAdvisorySwitchIsOn");
  await rti.setSwitch("serviceReporting", false);
  const reports = rti.getInteractionClassHandle("HLAmanager.HLAfederate.HLAreport.HLAreportServiceInvocation");
  await rti.subscribeInteractionClass(reports);
  await refused(rti.setSwitch("serviceReporting", true), "ReportServiceInvocationsAreSubscribed");
  await refused(rti.getSwitch("light"), "NameNotFound");
});
