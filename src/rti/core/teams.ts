import { refuse } from "../exceptions.js";
import { ownedBy, without } from "../shared/holdings.js";
import { checkName } from "../shared/limits.js";
import { publicationOf } from "../shared/publications.js";
import { nameOf } from "../vocabulary.js";
import type { Federation, Handlers } from "./federation.js";
import { forget, know, setHoldings } from "./instances.js";
import type { Instance, JoinedFederate } from "./state.js";

/** Whether two members share out the instances of this class. */
export function areTeammates(
  { team: a }: JoinedFederate,
  { team: b }: JoinedFederate,
  objectClass = a?.objectClass,
): boolean {
  return a !== undefined && a.name === b?.name && a.objectClass === objectClass && b.objectClass === objectClass;
}

/** Whether the instance belongs to the member's team. Teammates do not discover each other's instances. */
export function isTeamOwned(federation: Federation, instance: Instance, member: JoinedFederate): boolean {
  if (member.team?.objectClass !== instance.objectClass) return false;
  const owner = federation.member(instance.holdings.get(federation.catalogue.privilege)?.owner ?? 0);
  return owner !== undefined && areTeammates(member, owner);
}

/** Not in the standard: lets federates share a large population without each of them knowing all of it. */
export const teamHandlers = {
  joinTeam({ catalogue }, member, name, objectClass) {
    checkName(name, "A team's name");
    publicationOf(member, catalogue.objects.get(objectClass));
    member.team = { name, objectClass };
  },

  transferObjectInstances(federation, giver, objects, federate) {
    const taker = federation.requireMember(federate);
    if (taker === giver || !areTeammates(giver, taker))
      refuse("RTIinternalError", `"${taker.name}" is no teammate of this federate.`);
    const { objectClass } = giver.team!;
    const published = publicationOf(taker, federation.catalogue.objects.get(objectClass));
    const instances = [...new Set(objects)].map((object) => federation.known(giver, object));
    for (const instance of instances) {
      const owned = ownedBy(instance.holdings, giver.handle);
      const isWhole = owned.length === published.size && owned.every((attribute) => published.has(attribute));
      if (isWhole && instance.objectClass === objectClass && !instance.transfers?.size && !instance.deleted) continue;
      refuse("AttributeNotOwned", `This federate does not own just what its team publishes of "${nameOf(instance)}".`);
    }
    for (const instance of instances) {
      const others = without(instance.holdings, [...published.keys()]);
      setHoldings(federation, instance, others.size === 0 ? published : new Map([...others, ...published]));
      if (!instance.knownAs[taker.slot]) know(instance, taker, objectClass);
      forget(federation, instance, giver);
      instance.transferred = true;
    }
    const handles = instances.map(({ handle }) => handle);
    federation.tell(taker, "objectInstancesTransferred", handles, objectClass, instances.map(nameOf));
  },
} satisfies Partial<Handlers>;
