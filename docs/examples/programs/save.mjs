import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { boatHandles, hear, openHarbour } from "./harbour.mjs";

const snapshots = mkdtempSync(join(tmpdir(), "harbour-"));

const evening = await openHarbour({ snapshots });
const skipper = await evening.join("skipper");
const { Boat, x } = boatHandles(skipper);
await skipper.publishObjectClassAttributes(Boat, [x]);
skipper.registerNamedObjectInstance(Boat, "Ada");
await skipper.requestFederationSave("overnight");
await hear(skipper, "initiateFederateSave");
await skipper.federateSaveBegun();
await skipper.federateSaveComplete(Buffer.from("moored at berth 4"));
await hear(skipper, "federationSaved");
console.log("saved");
await evening.close();

// A new RTI, which has nothing but the folder.
const morning = await openHarbour({ snapshots });
const relief = await morning.join("relief");
await relief.requestFederationRestore("overnight");
const [, name, , state] = await hear(relief, "initiateFederateRestore");
await relief.federateRestoreComplete();
await hear(relief, "federationRestored");
console.log(`restored as the ${name}, ${Buffer.from(state)}`);
console.log(
  `owns Ada: ${relief.isAttributeOwnedByFederate(relief.getObjectInstanceHandle("Ada"), boatHandles(relief).x)}`,
);
await morning.close();

rmSync(snapshots, { recursive: true });
