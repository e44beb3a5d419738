import { refuse } from "../exceptions.js";
import type { CatalogueEntry } from "../shared/catalogue.js";
import { changed, type Holdings } from "../shared/holdings.js";
import { checkRoom } from "../shared/limits.js";
import { checkPublished } from "../shared/publications.js";
import { checkUse, draftRanges, newRegion, ownRegion, setRange } from "../shared/regions.js";
import { type AttributeRegions, type HandleList, makerOf } from "../vocabulary.js";
import { changeInteractionSubscription, changeSubscription } from "./declarations.js";
import type { Federation, Handlers, InstanceAttributes } from "./federation.js";
import { setHoldings } from "./instances.js";
import { sendInteraction } from "./interactions.js";
import { review } from "./interest.js";
import { knownAttributes, register, requestValues } from "./objects.js";
import type { Instance, JoinedFederate, RegionInUse } from "./state.js";

function own({ state }: Federation, member: JoinedFederate, handles: HandleList): RegionInUse[] {
  return [...new Set(handles)].map((handle) => ownRegion(state.regions, member.handle, handle));
}

/** The member's regions, which must suit these attributes, or this interaction class. */
function usable(federation: Federation, member: JoinedFederate, list: HandleList, by: CatalogueEntry[]): RegionInUse[] {
  const regions = own(federation, member, list);
  checkUse(federation.catalogue, regions, by);
  return regions;
}

/** Adds or drops update regions of those attributes that the member owns. */
function associated(holdings: Holdings, member: JoinedFederate, pair: AttributeRegions, add: boolean): Holdings {
  return changed(holdings, pair.attributes, ({ owner, regions }) => {
    if (owner !== member.handle) return {};
    const others = regions.filter((region) => !pair.regions.includes(region));
    return { regions: add ? [...others, ...new Set(pair.regions)] : others };
  });
}

function associate(subject: InstanceAttributes, regions: HandleList, add: boolean): void {
  const { federation, member, instance, attributes } = subject;
  usable(federation, member, regions, attributes.map(federation.knownClass(member, instance).member));
  setHoldings(federation, instance, associated(instance.holdings, member, { attributes, regions }, add));
  review(federation, [instance]);
}

function checkAssociations(associations: unknown): void {
  const isPair = (pair: Partial<AttributeRegions> | null): boolean =>
    [pair?.attributes, pair?.regions].every((list) => Array.isArray(list) && list.every(Number.isSafeInteger));
  if (Array.isArray(associations) && associations.every(isPair)) return;
  refuse("RTIinternalError", "The associations must be a list of { attributes, regions }.");
}

export const distributionHandlers = {
  createRegion({ state, catalogue }, member, handle, dimensions) {
    if (makerOf(handle) !== member.handle || state.regions.has(handle)) {
      refuse("InvalidRegion", `The region handle ${handle} is in use, or is not this federate's.`);
    }
    checkRoom(state.regions.size, "regions");
    state.regions.set(handle, { ...newRegion(catalogue, handle, dimensions), instances: new Set(), subscriptions: 0 });
  },
  setRangeBounds: (federation, member, handle, dimension, lower, upper) =>
    setRange(federation.catalogue, own(federation, member, [handle])[0], { dimension, lower, upper }),

  commitRegionModifications(federation, member, handles) {
    const { matcher, catalogue } = federation;
    const regions = own(federation, member, handles);
    const drafts = regions.map((region) => draftRanges(catalogue, region));
    const moved = new Set<Instance>();
    const passed = new Set<Instance>();
    regions.forEach((region, index) => {
      for (const instance of region.instances) moved.add(instance);
      if (region.subscriptions > 0) {
        for (const ranges of [region.ranges!, drafts[index]]) {
          for (const instance of matcher.instancesNear(ranges)) passed.add(instance);
        }
      }
      region.ranges = drafts[index];
      matcher.reindex(region);
    });
    if (passed.size > 0) federation.replanAll();
    if (moved.size > 0) federation.clients[member.slot].forgetPlans();
    review(federation, moved);
    review(federation, passed, [member]);
  },

  deleteRegion(federation, member, handle) {
    const [region] = own(federation, member, [handle]);
    if (region.instances.size > 0 || region.subscriptions > 0) {
      refuse("RegionInUseForUpdateOrSubscription", `Region ${handle} is still associated or subscribed.`);
    }
    federation.state.regions.delete(handle);
  },

  registerObjectInstanceWithRegions(federation, member, object, objectClass, associations, name) {
    const adjust = (published: Holdings): Holdings => {
      checkAssociations(associations);
      const entry = federation.catalogue.objects.get(objectClass);
      for (const { attributes, regions } of associations) {
        usable(federation, member, regions, attributes.map(entry.member));
        checkPublished(member, entry, attributes);
      }
      return associations.reduce((holdings, pair) => associated(holdings, member, pair, true), published);
    };
    register(federation, member, { object, objectClass, name, needsReservation: true, adjust });
  },
  associateRegionsForUpdates: (federation, member, object, attributes, regions) =>
    associate(knownAttributes(federation, member, object, attributes), regions, true),
  unassociateRegionsForUpdates: (federation, member, object, attributes, regions) =>
    associate(knownAttributes(federation, member, object, attributes), regions, false),

  subscribeObjectClassAttributesWithRegions(federation, member, objectClass, attributes, regions, rate, passive) {
    const entry = federation.catalogue.objects.get(objectClass);
    const where = usable(federation, member, regions, attributes.map(entry.member));
    changeSubscription(federation, member, objectClass, attributes, { on: true, where, rate, passive });
  },
  unsubscribeObjectClassAttributesWithRegions(federation, member, objectClass, attributes, regions) {
    const where = own(federation, member, regions);
    changeSubscription(federation, member, objectClass, attributes, { on: false, where });
  },
  subscribeInteractionClassWithRegions(federation, member, handle, regions, passive) {
    const where = usable(federation, member, regions, [federation.catalogue.interactions.get(handle)]);
    changeInteractionSubscription(federation, member, handle, { on: true, where, passive });
  },
  unsubscribeInteractionClassWithRegions: (federation, member, handle, regions) =>
    changeInteractionSubscription(federation, member, handle, { on: false, where: own(federation, member, regions) }),

  sendInteractionWithRegions(federation, member, handle, values, regions, ...stamp) {
    const where = usable(federation, member, regions, [federation.catalogue.interactions.get(handle)]);
    sendInteraction(federation, member, { handle, values, regions: where.map(({ ranges }) => ranges!) }, stamp);
  },

  requestAttributeValueUpdateWithRegions(federation, member, objectClass, given, regions, tag) {
    const entry = federation.catalogue.objects.get(objectClass);
    const attributes = entry.checkMembers(given);
    const asked = usable(federation, member, regions, attributes.map(entry.member));
    if (asked.length === 0) return;
    const near = new Set(
      asked.flatMap(({ ranges }) => Array.from(federation.matcher.updateRegionsNear(ranges!), ({ handle }) => handle)),
    );
    for (const instance of federation.instancesOf(objectClass)) {
      const inside = attributes.filter((attribute) => {
        const sentIn = instance.holdings.get(attribute)?.regions ?? [];
        return sentIn.length === 0 || sentIn.some((region) => near.has(region));
      });
      requestValues({ federation, member, instance, attributes: inside }, tag);
    }
  },
} satisfies Partial<Handlers>;
