import { fom, hear, openHarbour } from "./harbour.mjs";

const harbour = await openHarbour();
const office = await harbour.join("office");
try {
  office.getInteractionClassHandle("Arrived");
} catch (error) {
  console.log(`before: ${error.name}`);
}

const ship = await harbour.join("ship", {}, [fom("cargo")]);
const Arrived = ship.getInteractionClassHandle("Arrived");
await ship.publishInteractionClass(Arrived);

// The office learns of the module with its next callbacks.
await office.evokeMultipleCallbacks();
await office.subscribeInteractionClass(office.getInteractionClassHandle("Arrived"));
ship.sendInteraction(Arrived, new Map());
const [heard] = await hear(office, "receiveInteraction");
console.log(`after: the office hears ${office.getInteractionClassName(heard)}`);

await harbour.close();
