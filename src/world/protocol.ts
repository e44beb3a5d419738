/** How a world, its agents and its rule hosts find each other and talk. */
import { UserError } from "../diagnostics/diagnostic.js";
import type { Identified } from "../federate/object-set.js";
import { federateServices, type FederateServices } from "../federate/services.js";
import type { HlaObject } from "../federate/store/classes.js";
import { unlessThrown } from "../system/unless-thrown.js";
import type { EntityChange } from "./entities.js";
import type { EntityFields } from "./vocabulary.js";

/** The names of foms/world.xml. */
export const WORLD_CLASS = "FusimWorld";
export const AGENT_CLASS = "FusimAgent";
export const HOST_CLASS = "FusimRuleHost";
export const INTENTION = "FusimIntention";
export const PERCEPT = "FusimPercept";
export const TOKEN = "FusimToken";
export const CREATE = "WorldCreate";
export const DESTROY = "WorldDestroy";

/** What a percept's `news` parameter holds. */
export interface Percept {
  readonly changes: readonly EntityChange[];
  readonly messages: readonly { readonly kind: string; readonly fields: EntityFields }[];
}

/** The services of the federate that is being made, which must be in a scenario that has a world. */
export function worldServices(): FederateServices {
  const services = federateServices();
  if (services.settings.count("rules") > 0) return services;
  throw new UserError("It is part of a world, so the scenario needs a <rules> element.");
}

/** Their messages are JSON in UTF-8. */
export const toBytes = (value: unknown): Uint8Array => Buffer.from(JSON.stringify(value));

/** Gives `undefined` for what is no JSON, since any program can send anything. */
export function fromBytes(bytes: unknown): unknown {
  return unlessThrown(() => JSON.parse(Buffer.from(bytes as Uint8Array).toString()));
}

export const handleOf = (object: Identified): number => (object as HlaObject).$handle;

/** Whether an object exists at this moment. `all` shows the loss of its federate only at the next step. */
export function isThere({ rti }: FederateServices, handle: number): boolean {
  return unlessThrown(() => rti.getObjectInstanceName(handle)) !== undefined;
}
