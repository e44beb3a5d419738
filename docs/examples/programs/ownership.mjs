import { boatHandles, hear, openHarbour } from "./harbour.mjs";

const harbour = await openHarbour();
const [skipper, pilot] = [await harbour.join("skipper"), await harbour.join("pilot")];
const { Boat, x } = boatHandles(skipper);
for (const rti of [skipper, pilot]) {
  await rti.publishObjectClassAttributes(Boat, [x]);
  await rti.subscribeObjectClassAttributes(Boat, [x]);
}
const boat = skipper.registerObjectInstance(Boat);
await hear(pilot, "discoverObjectInstance");

async function tellOwner(when) {
  await skipper.queryAttributeOwnership(boat, x);
  const [, , owner] = await hear(skipper, "informAttributeOwnership");
  console.log(`${when}: the ${skipper.getFederateName(owner)} steers`);
}
await tellOwner("at first");

// Push: the owner offers, another accepts, and the owner confirms.
await skipper.negotiatedAttributeOwnershipDivestiture(boat, [x]);
await hear(pilot, "requestAttributeOwnershipAssumption");
await pilot.attributeOwnershipAcquisition(boat, [x]);
await hear(skipper, "requestDivestitureConfirmation");
await skipper.confirmDivestiture(boat, [x]);
await hear(pilot, "attributeOwnershipAcquisitionNotification");
await tellOwner("after the push");

// Pull: another asks, and the owner lets go.
await skipper.attributeOwnershipAcquisition(boat, [x]);
await hear(pilot, "requestAttributeOwnershipRelease");
await pilot.attributeOwnershipDivestitureIfWanted(boat, [x]);
await hear(skipper, "attributeOwnershipAcquisitionNotification");
await tellOwner("after the pull");

await harbour.close();
