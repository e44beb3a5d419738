import { expect, test } from "vitest";
import { bytes, federation, refused, timeManaged } from "./rig.js";

/** Ann owns nemo. All three publish and subscribe to its position and mood. */
async function keepers() {
  const all = await federation("ann bob cat");
  const federates = all.slice(0, -1);
  for (const federate of federates) {
    await Promise.all([federate.publish("Animal", "position mood"), federate.subscribe("Animal", "position mood")]);
  }
  all[0].register("Animal", "nemo");
  for (const federate of federates) await federate.heard();
  return [all[0].of("nemo", "mood"), ...all];
}

test("an unconditional divestiture leaves the attribute to the first taker", async () => {
  const [mood, ann, bob, cat] = await keepers();
  const [nemo, [attribute]] = mood;
  await refused(bob.rti.unconditionalAttributeOwnershipDivestiture(...mood), "AttributeNotOwned");
  await ann.rti.unconditionalAttributeOwnershipDivestiture(...mood, bytes("free"));
  await refused(() => ann.update("nemo", { mood: "sad" }), "AttributeNotOwned");
  await ann.rti.queryAttributeOwnership(nemo, attribute);
  for (const { rti } of [bob, cat]) await rti.attributeOwnershipAcquisitionIfAvailable(...mood);
  const offered = "requestAttributeOwnershipAssumption nemo mood #free";
  await bob.hears(offered, "attributeOwnershipAcquisitionNotification nemo mood");
  await cat.hears(offered, "attributeOwnershipUnavailable nemo mood");

  await ann.rti.queryAttributeOwnership(nemo, attribute);
  bob.update("nemo", { mood: "glad" });
  await ann.hears(
    "attributeIsNotOwned nemo mood",
    "informAttributeOwnership nemo mood bob",
    "reflectAttributeValues nemo mood=glad",
  );
  expect([ann, bob].map(({ rti }) => rti.isAttributeOwnedByFederate(nemo, attribute))).toEqual([false, true]);
});

test("a negotiated divestiture keeps its owner until it is confirmed", async () => {
  const [mood, ann, bob] = await keepers();
  await ann.rti.negotiatedAttributeOwnershipDivestiture(...mood);
  await refused(ann.rti.negotiatedAttributeOwnershipDivestiture(...mood), "AttributeAlreadyBeingDivested");
  await refused(ann.rti.confirmDivestiture(...mood), "AttributeDivestitureWasNotRequested");
  await bob.rti.attributeOwnershipAcquisition(...mood);
  await ann.hears("requestDivestitureConfirmation nemo mood");
  ann.update("nemo", { mood: "last" });
  await ann.rti.confirmDivestiture(...mood, bytes("yours"));
  await bob.hears(
    "requestAttributeOwnershipAssumption nemo mood",
    "reflectAttributeValues nemo mood=last",
    "attributeOwnershipAcquisitionNotification nemo mood #yours",
  );
  await refused(() => ann.update("nemo", { mood: "sad" }), "AttributeNotOwned");
});

test("either side can cancel a transfer", async () => {
  const [mood, ann, bob, cat] = await keepers();
  await ann.rti.negotiatedAttributeOwnershipDivestiture(...mood);
  await bob.rti.attributeOwnershipAcquisition(...mood);
  await bob.rti.cancelAttributeOwnershipAcquisition(...mood);
  expect((await bob.heard()).at(-1)).toBe("confirmAttributeOwnershipAcquisitionCancellation nemo mood");
  await refused(bob.rti.cancelAttributeOwnershipAcquisition(...mood), "AttributeAcquisitionWasNotRequested");
  await refused(ann.rti.confirmDivestiture(...mood), "NoAcquisitionPending");

  await cat.rti.attributeOwnershipAcquisitionIfAvailable(...mood);
  await ann.rti.cancelNegotiatedAttributeOwnershipDivestiture(...mood);
  await cat.hears("requestAttributeOwnershipAssumption nemo mood", "attributeOwnershipUnavailable nemo mood");
  await ann.hears("requestDivestitureConfirmation nemo mood", "requestDivestitureConfirmation nemo mood");
});

test("an acquisition asks the owner, who denies or releases", async () => {
  const [mood, ann, bob, cat] = await keepers();
  await refused(ann.rti.attributeOwnershipAcquisition(...mood), "FederateOwnsAttributes");
  await refused(bob.rti.attributeOwnershipAcquisition(...bob.of("nemo", "glint")), "AttributeNotPublished");
  await bob.rti.attributeOwnershipAcquisition(...mood, bytes("please"));
  await ann.hears("requestAttributeOwnershipRelease nemo mood #please");
  await refused(bob.rti.unpublishObjectClass(bob.rti.getObjectClassHandle("Animal")), "OwnershipAcquisitionPending");
  await ann.rti.attributeOwnershipReleaseDenied(...mood);
  await bob.hears("attributeOwnershipUnavailable nemo mood");

  for (const { rti } of [bob, cat]) await rti.attributeOwnershipAcquisition(...mood);
  expect(await ann.rti.attributeOwnershipDivestitureIfWanted(...ann.of("nemo", "position mood"))).toEqual(mood[1]);
  await bob.hears("attributeOwnershipAcquisitionNotification nemo mood", "requestAttributeOwnershipRelease nemo mood");
  await refused(bob.rti.cancelAttributeOwnershipAcquisition(...mood), "AttributeAlreadyOwned");
});

test("the delete privilege moves, and an update that crosses the removal is no error", async () => {
  const [[nemo], ann, bob, cat] = await keepers();
  const privilege = ann.of("nemo", "HLAprivilegeToDeleteObject");
  await ann.rti.unconditionalAttributeOwnershipDivestiture(...privilege);
  await bob.rti.attributeOwnershipAcquisition(...privilege);
  await cat.heard();
  await refused(() => ann.rti.deleteObjectInstance(nemo), "DeletePrivilegeNotHeld");
  ann.names.set(nemo, "nemo");
  bob.rti.deleteObjectInstance(nemo);
  ann.update("nemo", { mood: "unaware" });
  for (const federate of [ann, cat]) await federate.hears("removeObjectInstance nemo");
});

test("an old owner's queued update does not follow the new owner's removal", async () => {
  const [[nemo], ann, bob, cat] = await keepers();
  await timeManaged([ann, bob, cat]);
  ann.update("nemo", { position: "late" }, 5);
  const all = ann.of("nemo", "position HLAprivilegeToDeleteObject");
  await ann.rti.unconditionalAttributeOwnershipDivestiture(...all);
  await bob.rti.attributeOwnershipAcquisition(...all);
  bob.rti.deleteObjectInstance(nemo, undefined, 3);
  await cat.heard();
  for (const { rti } of [ann, bob, cat]) rti.timeAdvanceRequest(6);
  await cat.hears("removeObjectInstance nemo @3", "timeAdvanceGrant @6");
});

test("each resign action goes only as far as it says", async () => {
  const [mood, ann, bob, cat] = await keepers();
  await bob.rti.attributeOwnershipAcquisition(...mood);
  await cat.rti.attributeOwnershipAcquisition(...mood);
  await refused(ann.rti.resignFederationExecution("NO_ACTION"), "FederateOwnsAttributes");
  await refused(bob.rti.resignFederationExecution("DELETE_OBJECTS_THEN_DIVEST"), "OwnershipAcquisitionPending");
  await bob.rti.resignFederationExecution("CANCEL_PENDING_OWNERSHIP_ACQUISITIONS");
  await ann.rti.resignFederationExecution("UNCONDITIONALLY_DIVEST_ATTRIBUTES");
  await cat.hears(
    "requestAttributeOwnershipAssumption nemo HLAprivilegeToDeleteObject,position",
    "attributeOwnershipAcquisitionNotification nemo mood",
  );
  await refused(cat.rti.resignFederationExecution("DELETE_OBJECTS"), "FederateOwnsAttributes");
  await cat.rti.attributeOwnershipAcquisition(...cat.of("nemo", "HLAprivilegeToDeleteObject"));
  await cat.rti.resignFederationExecution("DELETE_OBJECTS");
});

test("teammates do not discover each other's instances, and pass them on in bulk", async () => {
  const [ann, bob, cat] = await federation("ann bob cat");
  const animal = ann.rti.getObjectClassHandle("Animal");
  for (const federate of [ann, bob, cat]) {
    await Promise.all([federate.publish("Animal", "position mood"), federate.subscribe("Animal", "position mood")]);
    if (federate !== cat) federate.rti.joinTeam("keepers", animal);
    await federate.heard();
  }
  ann.register("Animal", "nemo");
  ann.update("nemo", { mood: "calm" });
  await bob.hears();
  expect(await cat.heard()).toHaveLength(2);

  const [nemo] = ann.of("nemo", "mood");
  ann.rti.transferObjectInstances([nemo], ann.rti.getFederateHandle("bob"));
  await refused(() => ann.rti.updateAttributeValues(nemo, new Map()), "ObjectInstanceNotKnown");
  expect(await bob.heard()).toEqual([expect.stringMatching("objectInstancesTransferred .*nemo")]);
  bob.update("nemo", { mood: "glad" });
  await cat.hears("reflectAttributeValues nemo mood=glad");
  await ann.hears();

  bob.raw("transferObjectInstances", [nemo], bob.rti.getFederateHandle("cat"));
  expect(await bob.heard()).toEqual([expect.stringMatching("serviceFailed transferObjectInstances RTIinternalError")]);
});
