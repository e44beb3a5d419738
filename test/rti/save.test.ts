import { expect, test } from "vitest";
import { VIEWER_TYPE } from "../../src/rti/viewers.js";
import { bytes, federation, memorySnapshots, quiet, refused, timeManaged } from "./rig.js";

function savesWhenTold(federate, state) {
  federate.on.initiateFederateSave = () => {
    void federate.rti.federateSaveBegun();
    void federate.rti.federateSaveComplete(bytes(state));
  };
}

async function saved(names, options = {}) {
  const snapshots = memorySnapshots();
  const all = await federation(names, { snapshots, ...options });
  const federates = all.slice(0, -1);
  for (const federate of federates) savesWhenTold(federate, "old");
  await all[0].rti.requestFederationSave("s");
  for (const federate of federates) await federate.hears("initiateFederateSave s", "federationSaved");
  return [snapshots, ...all];
}

test("a timed save continues in a new RTI, whatever the order of joining", async () => {
  const snapshots = memorySnapshots();
  const [ann, bob] = await federation("ann bob", { snapshots });
  await timeManaged([ann, bob]);
  await ann.publish("Animal", "position");
  const view = await bob.region({ X: [0, 10] });
  await bob.rti.subscribeObjectClassAttributesWithRegions(...bob.attributes("Animal", "position"), [view]);
  const nemo = ann.register("Animal", "nemo");
  const spot = await ann.region({ X: [5, 6] });
  await ann.rti.associateRegionsForUpdates(...ann.of("nemo", "position"), [spot]);
  savesWhenTold(ann, "ann's");
  savesWhenTold(bob, "bob's");
  await ann.rti.requestFederationSave("five", 5);
  for (const time of [5, 6]) ann.update("nemo", { position: `${time}` }, time);
  for (const { rti } of [ann, bob]) rti.timeAdvanceRequest(8);
  const rest = ["reflectAttributeValues nemo position=6 @6", "timeAdvanceGrant @8"];
  await bob.hears(
    "discoverObjectInstance nemo Animal",
    "reflectAttributeValues nemo position=5 @5",
    "initiateFederateSave five @5",
    "federationSaved",
    ...rest,
  );

  const [newBob, eve] = await federation("bob eve", { snapshots });
  for (const federate of [newBob, eve])
    federate.on.initiateFederateRestore = () => federate.rti.federateRestoreComplete();
  await eve.rti.requestFederationRestore("five");
  await newBob.hears("federationRestoreBegun", "initiateFederateRestore five bob bob's", "federationRestored", ...rest);
  await eve.hears(
    "requestFederationRestoreSucceeded five",
    "federationRestoreBegun",
    "initiateFederateRestore five ann ann's",
    "federationRestored",
    "timeAdvanceGrant @8",
  );
  expect(eve.last.initiateFederateRestore.federate).toBe(ann.handle);
  expect(eve.register("Animal", "dory")).toBe(nemo + 1);
  eve.update("nemo", { position: "9" }, 9);
  await eve.move(spot, { X: [50, 51] });
  eve.update("nemo", { position: "out of view" }, 9);
  for (const { rti } of [eve, newBob]) rti.timeAdvanceRequest(9);
  await newBob.hears(
    "discoverObjectInstance dory Animal",
    "reflectAttributeValues nemo position=9 @9",
    "timeAdvanceGrant @9",
  );
});

test("a message that crosses the start of a save is in the snapshot", async () => {
  const [ann, bob] = await federation("ann bob", { snapshots: memorySnapshots() });
  await Promise.all([ann.speak("Note"), bob.listen("Note")]);
  for (const federate of [ann, bob]) {
    savesWhenTold(federate, "");
    federate.on.initiateFederateRestore = () => federate.rti.federateRestoreComplete();
  }
  void bob.rti.requestFederationSave("s");
  ann.send("Note", { text: "crossing" });
  await bob.hears("initiateFederateSave s", "federationSaved", "receiveInteraction Note text=crossing");
  await ann.rti.requestFederationRestore("s");
  expect((await bob.heard()).slice(-2)).toEqual(["federationRestored", "receiveInteraction Note text=crossing"]);
});

test("a save waits until constrained federates advance, and rules out other services", async () => {
  const [ann, bob, rig] = await federation("ann bob", { snapshots: memorySnapshots(), stallAfter: 0 });
  await timeManaged([bob]);
  bob.rti.timeAdvanceRequest(3);
  await refused(ann.rti.requestFederationSave("s", 2), "FederateUnableToUseTime");
  await refused(ann.rti.federateSaveBegun(), "SaveNotInitiated");
  await ann.rti.requestFederationSave("s");
  await ann.hears();
  bob.rti.timeAdvanceRequest(4);
  await ann.hears("initiateFederateSave s");
  await refused(ann.publish("Animal", "mood"), "SaveInProgress");
  await refused(rig.join("cat"), "SaveInProgress");
  await refused(ann.rti.federateSaveComplete(), "FederateHasNotBegunSave");
  await ann.rti.federateSaveBegun();
  await ann.rti.federateSaveComplete();
  await ann.rti.queryFederationSaveStatus();
  expect(ann.last.federationSaveStatusResponse.statuses.map(({ status }) => status)).toEqual([
    "FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE",
    "FEDERATE_INSTRUCTED_TO_SAVE",
  ]);
  expect(rig.core.stalls()).toEqual(['The save "s" waits for "bob" to call federateSaveComplete.']);
});

test("a failure, an abort, a resignation or a full disk fails the save for all", async () => {
  const write = () => {
    throw new Error("No space left on device");
  };
  const [ann, bob] = await federation("ann bob", { snapshots: { write, read() {} } });
  const fails = async (reason, cause) => {
    await ann.rti.requestFederationSave("s");
    for (const { rti } of [ann, bob]) await rti.federateSaveBegun();
    await ann.rti.federateSaveComplete();
    await cause();
    await ann.hears("initiateFederateSave s", `federationNotSaved ${reason}`);
    await ann.publish("Animal", "mood");
  };
  await refused(ann.rti.abortFederationSave(), "SaveNotInProgress");
  await fails("FEDERATE_REPORTED_FAILURE_DURING_SAVE", () => bob.rti.federateSaveNotComplete());
  await fails("SAVE_ABORTED", () => bob.rti.abortFederationSave());
  await fails("RTI_UNABLE_TO_SAVE", () => bob.rti.federateSaveComplete());
  expect(ann.last.federationNotSaved.detail).toBe("No space left on device");
  await fails("FEDERATE_RESIGNED_DURING_SAVE", () => bob.rti.resignFederationExecution("NO_ACTION"));
});

test("a missing, damaged or mismatched snapshot is refused with the cause", async () => {
  const [snapshots, ann, rig] = await saved("ann");
  const good = snapshots.files.get("pond/s");
  const cause = async (stored) => {
    snapshots.files.set("pond/s", stored);
    await ann.rti.requestFederationRestore("s");
    await ann.hears("requestFederationRestoreFailed s");
    return ann.last.requestFederationRestoreFailed.detail;
  };
  expect(await cause(undefined)).toMatch("no such save");
  expect(await cause(bytes("hello"))).toMatch("not a fusim snapshot");
  expect(await cause(good.subarray(0, -1))).toMatch("damaged");
  expect(await cause(good.with(500, good[500] ^ 1))).toMatch("damaged");
  expect(await cause(good.with(15, 9))).toMatch("format version 9");
  await rig.join("bob", { type: "viewer" });
  expect(await cause(good)).toMatch("saved by ann (test), but the federates now joined are ann (test), bob (viewer)");
});

test("a failed restore leaves the federation as it was", async () => {
  const [, ann, bob] = await saved("ann bob");
  await ann.publish("Animal", "mood");
  ann.register("Animal", "nemo");
  const fails = async (reason, cause) => {
    await bob.rti.requestFederationRestore("s");
    await ann.rti.federateRestoreComplete();
    await refused(() => ann.register("Animal", "dory"), "RestoreInProgress");
    await ann.rti.queryFederationRestoreStatus();
    await cause();
    await quiet();
    expect(ann.log.at(-1)).toBe(`federationNotRestored ${reason}`);
    ann.update("nemo", { mood: "still here" });
  };
  await refused(ann.rti.abortFederationRestore(), "RestoreNotInProgress");
  await fails("FEDERATE_REPORTED_FAILURE_DURING_RESTORE", () => bob.rti.federateRestoreNotComplete());
  await fails("RESTORE_ABORTED", () => bob.rti.abortFederationRestore());
  await fails("FEDERATE_RESIGNED_DURING_RESTORE", () => bob.rti.resignFederationExecution("NO_ACTION"));
  expect(ann.last.federationRestoreStatusResponse.statuses.map(({ status }) => status)).toEqual([
    "FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE",
    "FEDERATE_RESTORING",
  ]);
  expect((await ann.heard()).filter((line) => line.startsWith("serviceFailed"))).toEqual([]);
});

test("a viewer is left out of a save and of its restore, and gets timestamped updates as best effort", async () => {
  const snapshots = memorySnapshots();
  const [ann, rig] = await federation("ann", { snapshots });
  const guest = await rig.join("guest", { type: "fusim.onlooker" });
  await timeManaged([ann]);
  await Promise.all([ann.publish("Animal", "position"), guest.subscribe("Animal", "position")]);
  ann.register("Animal", "nemo");
  ann.update("nemo", { position: "1" }, 1);
  savesWhenTold(ann, "ann's");
  await ann.rti.requestFederationSave("s", 2);
  ann.rti.timeAdvanceRequest(3);
  await ann.hears("initiateFederateSave s @2", "federationSaved", "timeAdvanceGrant @3");
  await guest.hears("discoverObjectInstance nemo Animal", "reflectAttributeValues nemo position=1 @1");
  expect(guest.link.received.at(-1).way).toBe("bestEffort");

  const [newAnn, newRig] = await federation("ann", { snapshots });
  newAnn.on.initiateFederateRestore = () => newAnn.rti.federateRestoreComplete();
  await newAnn.rti.requestFederationRestore("s");
  expect((await newAnn.heard()).slice(-2)).toEqual(["federationRestored", "timeAdvanceGrant @3"]);
  expect(newRig.core.status("pond").map(({ name }) => name)).toEqual(["ann"]);
});

test.each([false, true])("what a leaver has divested waits for a later publisher (restored: %s)", async (restores) => {
  const snapshots = memorySnapshots();
  const [ann, bob] = await federation("ann bob", { snapshots });
  await Promise.all([ann.publish("Animal", "position mood"), bob.subscribe("Animal", "position mood")]);
  for (const name of ["nemo", "dory"]) ann.register("Animal", name);
  await ann.rti.resignFederationExecution("UNCONDITIONALLY_DIVEST_ATTRIBUTES");
  await bob.hears("discoverObjectInstance nemo Animal", "discoverObjectInstance dory Animal");
  savesWhenTold(bob, "bob's");
  await bob.rti.requestFederationSave("s");
  await bob.hears("initiateFederateSave s", "federationSaved");

  const [heir] = restores ? await federation("bob", { snapshots }) : [bob];
  if (restores) {
    heir.on.initiateFederateRestore = () => heir.rti.federateRestoreComplete();
    await heir.rti.requestFederationRestore("s");
    expect(await heir.heard()).toContain("federationRestored");
  }
  const offers = (names, attributes) =>
    names.map((name) => `requestAttributeOwnershipAssumption ${name} ${attributes}`);
  await heir.publish("Animal", "mood");
  await heir.hears(...offers(["nemo", "dory"], "HLAprivilegeToDeleteObject,mood"));
  await heir.rti.attributeOwnershipAcquisitionIfAvailable(...heir.of("nemo", "mood"));
  await heir.hears("attributeOwnershipAcquisitionNotification nemo mood");
  await heir.publish("Animal", "position");
  await heir.hears(...offers(["nemo", "dory"], "position"));
  const owns = (name) => heir.rti.isAttributeOwnedByFederate(...heir.of(name, "mood").flat());
  expect(["nemo", "dory"].map(owns)).toEqual([true, false]);
});

test("a save is dropped when only viewers are left to make it", async () => {
  const [ann, rig] = await federation("ann", { snapshots: memorySnapshots() });
  const guest = await rig.join("guest", { type: "fusim.onlooker" });
  await timeManaged([ann]);
  await ann.rti.requestFederationSave("pending", 2);
  await ann.rti.resignFederationExecution("NO_ACTION");
  await guest.rti.requestFederationSave("asked by the guest");
  await rig.join("bob");
  expect(rig.core.status("pond").map(({ name }) => name)).toEqual(["guest", "bob"]);
});

test.each([
  ["timeAdvanceRequest", true],
  ["nextMessageRequest", true],
  ["timeAdvanceRequestAvailable", false],
])("a save for the time that all ask for with %s comes before their grant: %s", async (service, comesFirst) => {
  const all = (await federation("ann bob", { snapshots: memorySnapshots() })).slice(0, 2);
  const [ann, bob] = all;
  await timeManaged(all);
  await Promise.all([ann.speak("Call"), bob.listen("Call"), ann.rti.requestFederationSave("ten", 10)]);
  ann.send("Call", { volume: "last" }, 10);
  for (const { rti } of all) rti[service](10);
  await bob.hears(
    "receiveInteraction Call volume=last @10",
    `${comesFirst ? "initiateFederateSave ten" : "timeAdvanceGrant"} @10`,
  );
  if (!comesFirst) return;
  for (const { rti } of all) await rti.federateSaveBegun().then(() => rti.federateSaveComplete());
  await bob.hears("federationSaved", "timeAdvanceGrant @10");
});

test("a stalled restore does not blame a viewer", async () => {
  const [ann, rig] = await federation("ann", { snapshots: memorySnapshots(), stallAfter: 0 });
  savesWhenTold(ann);
  await ann.rti.requestFederationSave("one");
  await quiet();
  await rig.join("viewer", { type: VIEWER_TYPE });
  await ann.rti.requestFederationRestore("one");
  expect(rig.core.stalls()).toEqual(['The restore of "one" waits for "ann" to call federateRestoreComplete.']);
});

test("a viewer goes on watching after a restore", async () => {
  const [ann, rig] = await federation("ann", { snapshots: memorySnapshots() });
  savesWhenTold(ann);
  await ann.publish("Animal", "mood");
  const nemo = ann.register("Animal", "nemo");
  await ann.rti.requestFederationSave("one");
  await quiet();
  const [viewer, timed] = [
    await rig.join("viewer", { type: VIEWER_TYPE }),
    await rig.join("timed", { type: VIEWER_TYPE }),
  ];
  await Promise.all([viewer.subscribe("Animal", "mood"), viewer.speak("Note"), timed.rti.enableTimeConstrained()]);
  ann.rti.deleteObjectInstance(nemo);
  ann.register("Animal", "dory");
  await Promise.all([viewer.heard(), timed.heard()]);

  await ann.rti.requestFederationRestore("one");
  await ann.rti.federateRestoreComplete();
  ann.update("nemo", { mood: "back" });
  await viewer.hears(
    "removeObjectInstance dory",
    "discoverObjectInstance nemo Animal",
    "reflectAttributeValues nemo mood=back",
  );
  expect(await timed.heard()).toEqual([expect.stringMatching(/^federateResigned .* manages time/)]);
  await ann.listen("Note");
  await ann.heard();
  viewer.send("Note", { text: "hello" });
  await ann.hears("receiveInteraction Note text=hello");
  expect(rig.core.status("pond").map(({ name }) => name)).toEqual(["ann", "viewer"]);
});
