import { expect, test } from "vitest";
import { federation, quiet, refused, timeManaged } from "./rig.js";

async function callers(names, lookahead = 1, options = {}) {
  const all = await federation(names, options);
  const federates = all.slice(0, -1);
  for (const federate of federates) {
    for (const name of ["Call", "Note"]) await Promise.all([federate.speak(name), federate.listen(name)]);
  }
  await timeManaged(federates, lookahead);
  return all;
}

const call = (federate, volume, time) => federate.send("Call", { volume }, time);
const called = (volume, time) => `receiveInteraction Call volume=${volume} @${time}`;

test("messages come with the grant, by time, sender's name and sequence", async () => {
  const [zed, ann, bob] = await callers("zed ann bob");
  call(zed, "z1", 2);
  call(zed, "z0", 1);
  call(zed, "z2", 2);
  call(zed, "later", 2.5);
  zed.rti.timeAdvanceRequest(2);
  bob.rti.timeAdvanceRequest(2);
  await bob.hears();
  bob.link.received.length = ann.link.sent.length = 0;
  call(ann, "a", 2);
  ann.rti.timeAdvanceRequest(2);
  await bob.hears(called("z0", 1), called("a", 2), called("z1", 2), called("z2", 2), "timeAdvanceGrant @2");
  expect([ann.link.sent.length, bob.link.received.length]).toEqual([1, 1]);
  expect(bob.rti.queryLogicalTime()).toBe(2);
});

test("bad times are refused at the call", async () => {
  const [ann] = await callers("ann bob", 2, { time: "HLAinteger64Time" });
  await refused(() => call(ann, "", 1), "InvalidLogicalTime");
  await refused(() => call(ann, "", 2.5), "InvalidLogicalTime");
  await refused(() => ann.rti.timeAdvanceRequest(NaN), "InvalidLogicalTime");
  await refused(() => ann.rti.timeAdvanceRequest(-1), "LogicalTimeAlreadyPassed");
  await refused(ann.rti.modifyLookahead(-1), "InvalidLookahead");
  await refused(ann.rti.enableTimeRegulation(1), "TimeRegulationAlreadyEnabled");
  await refused(ann.rti.enableTimeConstrained(), "TimeConstrainedAlreadyEnabled");
  ann.rti.timeAdvanceRequest(5);
  await refused(() => ann.rti.timeAdvanceRequest(6), "InTimeAdvancingState");
  await refused(() => call(ann, "", 6), "InvalidLogicalTime");
  await ann.hears();
});

test("federates that wait for their next message wake each other in turn", async () => {
  const [ann, bob, cat] = await callers("ann bob cat");
  await cat.rti.unsubscribeInteractionClass(cat.interaction("Call")[0]);
  call(ann, "ping", 10);
  for (const { rti } of [ann, bob]) rti.nextMessageRequest(Infinity);
  cat.rti.nextMessageRequest(50);
  await bob.hears(called("ping", 10), "timeAdvanceGrant @10");
  await cat.hears();
  call(bob, "pong", 11);
  bob.rti.nextMessageRequest(Infinity);
  await ann.hears(called("pong", 11), "timeAdvanceGrant @11");
  ann.rti.nextMessageRequest(Infinity);
  await cat.hears("timeAdvanceGrant @50");
  await ann.hears();
  await cat.rti.resignFederationExecution("NO_ACTION");
  await ann.hears("timeAdvanceGrant @Infinity");
});

test("with zero lookahead, the available forms leave the granted time open", async () => {
  const [ann, bob] = await callers("ann bob", 0);
  for (const { rti } of [ann, bob]) rti.timeAdvanceRequestAvailable(5);
  await ann.hears("timeAdvanceGrant @5");
  call(ann, "now", 5);
  await bob.hears("timeAdvanceGrant @5");
  bob.rti.nextMessageRequestAvailable(9);
  await bob.hears(called("now", 5), "timeAdvanceGrant @5");
  bob.rti.timeAdvanceRequest(5);
  await bob.hears();
  ann.rti.timeAdvanceRequest(5);
  await bob.hears("timeAdvanceGrant @5");
  await refused(() => call(bob, "too late", 5), "InvalidLogicalTime");
});

test("a flush delivers the whole queue, and a retraction takes a message back", async () => {
  const [ann, bob, cat] = await callers("ann bob cat");
  const [first, second] = [call(ann, "sure", 1), call(ann, "maybe", 7)];
  await quiet();
  bob.rti.flushQueueRequest(20);
  await bob.hears(called("sure", 1), called("maybe", 7), "timeAdvanceGrant @1");
  await refused(() => ann.rti.retract(first), "MessageCanNoLongerBeRetracted");
  await refused(() => bob.rti.retract(second), "InvalidMessageRetractionHandle");
  ann.rti.retract(second);
  await bob.hears("requestRetraction");
  expect(bob.last.requestRetraction.retraction).toBe(second);
  for (const { rti } of [ann, bob, cat]) rti.timeAdvanceRequest(9);
  await cat.hears(called("sure", 1), "timeAdvanceGrant @9");
});

test("a retracted delete brings the instance back", async () => {
  const [ann, bob, cat] = await federation("ann bob cat");
  await timeManaged([ann, bob]);
  await ann.publish("Animal", "position");
  for (const federate of [bob, cat]) await federate.subscribe("Animal", "position");
  ann.rti.retract(ann.rti.deleteObjectInstance(ann.register("Animal", "nemo"), undefined, 5));
  ann.update("nemo", { position: "1" }, 6);
  for (const { rti } of [ann, bob]) rti.timeAdvanceRequest(6);
  const [found, moved] = ["discoverObjectInstance nemo Animal", "reflectAttributeValues nemo position=1 @6"];
  await bob.hears(found, moved, "timeAdvanceGrant @6");
  await cat.hears(found, "removeObjectInstance nemo @5", "requestRetraction", found, moved);
});

test("receive-order messages wait for an advance, unless delivery is asynchronous", async () => {
  const [ann, bob] = await callers("ann bob");
  const note = (text) => expect(ann.send("Note", { text }, 0)).toBeUndefined();
  note("1");
  await bob.hears();
  await bob.rti.enableAsynchronousDelivery();
  note("2");
  await bob.hears("receiveInteraction Note text=1 @0", "receiveInteraction Note text=2 @0");
  await bob.rti.disableAsynchronousDelivery();
  note("3");
  await bob.hears();
  bob.rti.timeAdvanceRequest(5);
  note("4");
  await bob.hears("receiveInteraction Note text=3 @0", "receiveInteraction Note text=4 @0");
});

test("the sender can change the order of attributes and interactions", async () => {
  const [ann, bob] = await callers("ann bob");
  await Promise.all([ann.publish("Animal", "position mood"), bob.subscribe("Animal", "position mood")]);
  ann.register("Animal", "nemo");
  await bob.rti.enableAsynchronousDelivery();
  await bob.heard();
  ann.update("nemo", { position: "1", mood: "calm" }, 1);
  await bob.hears("reflectAttributeValues nemo mood=calm @1");

  await ann.rti.changeAttributeOrderType(...ann.of("nemo", "mood"), ann.rti.getOrderType("TimeStamp"));
  await ann.rti.changeInteractionOrderType(ann.interaction("Call")[0], ann.rti.getOrderType("Receive"));
  ann.update("nemo", { position: "2", mood: "shy" }, 2);
  call(ann, "at once", 3);
  await bob.hears(called("at once", 3));
  for (const { rti } of [ann, bob]) rti.timeAdvanceRequest(2);
  await bob.hears(
    "reflectAttributeValues nemo position=1 @1",
    "reflectAttributeValues nemo position=2,mood=shy @2",
    "timeAdvanceGrant @2",
  );
});

test("a smaller lookahead takes effect gradually, as GALT and LITS show", async () => {
  const [ann, bob] = await callers("ann bob", 10);
  await ann.rti.modifyLookahead(1);
  call(ann, "", 10);
  ann.rti.timeAdvanceRequest(4);
  await quiet();
  expect([ann.rti.queryLookahead(), await bob.rti.queryGALT()]).toEqual([6, 10]);
  ann.rti.timeAdvanceRequest(30);
  expect([await bob.rti.queryGALT(), await bob.rti.queryLITS()]).toEqual([31, 10]);
});

test("a late regulator starts in nobody's past, and a late follower waits for GALT", async () => {
  const [ann, rig] = await callers("ann");
  ann.rti.timeAdvanceRequest(7);
  const [bob, cat] = [await rig.join("bob"), await rig.join("cat")];
  await bob.rti.enableTimeRegulation(2);
  await bob.hears("timeRegulationEnabled @7");
  cat.rti.timeAdvanceRequest(20);
  await cat.hears("timeAdvanceGrant @20");
  await cat.rti.enableTimeConstrained();
  await refused(() => cat.rti.timeAdvanceRequest(21), "RequestForTimeConstrainedPending");
  bob.rti.timeAdvanceRequest(30);
  await cat.hears();
  ann.rti.timeAdvanceRequest(19);
  await cat.hears("timeConstrainedEnabled @20");
});

test("leaving time management releases grants and queued messages", async () => {
  const [ann, bob] = await callers("ann bob");
  call(bob, "queued", 50);
  bob.rti.timeAdvanceRequest(9);
  await bob.hears();
  await ann.rti.disableTimeRegulation();
  await bob.hears("timeAdvanceGrant @9");
  expect(await bob.rti.queryGALT()).toBeUndefined();
  await ann.rti.disableTimeConstrained();
  await ann.hears(called("queued", 50));
  expect(ann.rti.getOrderName(ann.last.receiveInteraction.receivedOrder)).toBe("Receive");
});

test("a stall says who waits for whom and why", async () => {
  const [ann, bob, cat, rig] = await callers("ann bob cat", 1, { stallAfter: 100 });
  await ann.rti.registerFederationSynchronizationPoint("end");
  await ann.rti.synchronizationPointAchieved("end");
  ann.rti.timeAdvanceRequest(5);
  bob.rti.timeAdvanceRequest(0.5);
  await quiet();
  bob.rti.nextMessageRequest(9);
  await quiet();
  const stallsAt = (now) => (rig.tick(now), rig.core.stalls("pond"));
  expect([stallsAt(1000), stallsAt(1099)]).toEqual([[], []]);
  const cause = '"cat" is at time 0 and has not asked to advance, so with lookahead 1 it may still send at 1 or later.';
  const point = 'The synchronization point "end" waits for "bob", "cat" to achieve it.';
  expect(stallsAt(1100)).toEqual([
    `"ann" waits at time 0 in timeAdvanceRequest(5): ${cause}`,
    `"bob" waits at time 0.5 in nextMessageRequest(9): ${cause}`,
    point,
  ]);
  expect(rig.core.status("pond")[0]).toMatchObject({ name: "ann", advancing: true, blockedBy: ["bob", "cat"] });
  cat.rti.timeAdvanceRequest(1);
  await quiet();
  expect(stallsAt(1200)).toEqual([point]);
});

test("a sender that fills a slow receiver's queue is held back, unless the receiver waits for it", async () => {
  const [ann, bob, rig] = await callers("ann bob");
  const congests = async () => (await quiet(), rig.core.congests(ann.link.connection));
  for (let time = 1; time <= 3; time++) call(ann, new Uint8Array(12 * 2 ** 20), time);
  delete bob.handlers.receiveInteraction;
  expect(await congests()).toBe(true);
  bob.rti.timeAdvanceRequest(3);
  expect(await congests()).toBe(false);
  ann.rti.timeAdvanceRequest(3);
  await bob.hears("timeAdvanceGrant @3");
  expect(await congests()).toBe(false);
});
