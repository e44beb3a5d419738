import { distance, nearest } from "fusim";
import { ruleModule, type Entity } from "fusim/world";
import type { Asset, Mortal, Vehicle } from "../kinds.js";

/** Each defender shoots at the intruder that it chose, and each intruder at an asset in range, or else a defender. */
export default ruleModule({
  parameters: {
    range: { default: 12, unit: "m", range: [0, 50] },
    defenderDamage: { default: 4, range: [0, 50], description: "The health that a defender takes in a second" },
    intruderDamage: { default: 6, range: [0, 50], description: "The health that an intruder takes in a second" },
  },
  apply(cycle, { range, defenderDamage, intruderDamage }) {
    const hit = new Set<string>();
    const shoot = (from: Mortal, target: Entity<Mortal> | undefined, damage: number): boolean => {
      if (!target || distance(from.position, target.position) > range) return false;
      cycle.set(target, { health: cycle.find<Mortal>(target.id)!.health - damage * cycle.dt });
      hit.add(target.id);
      return true;
    };

    // A defender has one shot in a cycle, however many it asks for.
    const aims = new Map(cycle.intentions<{ target: string }>("shoot").map(({ agent, target }) => [agent, target]));
    const defenders = cycle.all<Vehicle>("Defender");
    for (const defender of defenders) {
      const target = cycle.find<Vehicle>(aims.get(defender.id) ?? "");
      if (target?.kind === "Intruder") shoot(defender, target, defenderDamage);
    }
    const assets = cycle.all<Asset>("Asset");
    for (const intruder of cycle.all<Vehicle>("Intruder")) {
      if (!shoot(intruder, nearest(assets, intruder.position), intruderDamage))
        shoot(intruder, nearest(defenders, intruder.position), intruderDamage);
    }
    for (const asset of assets) cycle.set(asset, { underFire: hit.has(asset.id) });
  },
});
