/** A player leaves an animal out, and another federate starts one of its own from that animal's pose. */
import { sameName } from "../settings/section.js";
import type { Settings } from "../settings/settings.js";
import { getOrInsert } from "../system/get-or-insert.js";
import type { StandInStart } from "./run/plan.js";
import { federateServices } from "./services.js";

export const LEFT_OUT_CLASS = "LeftOut";

interface Noted {
  offer?: { readonly key: string; readonly start: StandInStart };
  readonly takers: string[];
}

/** The key is the settings object, which all federates share while a scenario is checked. */
const noted = new WeakMap<Settings, Noted>();
const notedIn = (settings: Settings): Noted => getOrInsert(noted, settings, () => ({ takers: [] }));

/**
 * The id and recorded pose for the agent that takes a left-out animal's place, if a player's `standIn` names this
 * federate. Call it in a field initializer, and create the agent in `start`.
 */
export function readStandIn(): StandInStart | undefined {
  const { settings, member, plan } = federateServices();
  notedIn(settings).takers.push(member.section);
  return plan.standIn?.id === member.section ? plan.standIn : undefined;
}

/** For the player. `key` is the setting that names the stand-in's federate, which is `start.id`. */
export function offerPlace(settings: Settings, key: string, start: StandInStart): void {
  const { offer } = notedIn(settings);
  if (offer && offer.key !== key) settings.reject(key, `a run can have one stand-in, and ${offer.key} names one`);
  notedIn(settings).offer = { key, start };
}

/** The stand-in of a checked scenario. */
export function standInOf(settings: Settings): StandInStart | undefined {
  const { offer, takers } = notedIn(settings);
  if (!offer) return undefined;
  const id = takers.find((name) => sameName(name, offer.start.id));
  const hint = takers.length > 0 ? `These can: ${takers.join(", ")}.` : "Its federate must call readStandIn().";
  if (!id) settings.reject(offer.key, `there is no federate "${offer.start.id}" that can take an animal's place`, hint);
  return id ? { ...offer.start, id } : undefined;
}
