import { parseJsonOr } from "../formats/json.js";
import type { FederateServices } from "../federate/services.js";
import { leafName } from "../omt/lookup.js";
import type { Parameters } from "../settings/parameters.js";
import { childrenNamed, sameName, sectionAt, type Section } from "../settings/section.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { entityOf } from "./frozen-json.js";
import { namesIn } from "./plugins.js";
import type { Entity, EntityFields } from "./vocabulary.js";

const CYCLE = { integer: true, range: [0, Infinity], fixed: true } as const;
const LIFE = {
  id: { default: "", fixed: true },
  createAt: { ...CYCLE, default: 0 },
  destroyAt: { ...CYCLE, default: 0 },
} as const satisfies Parameters;

type ScriptedCycle = { readonly create: Entity[]; readonly destroy: string[] };

/** What the scenario does to the entities, by cycle. */
export type EntityScript = ReadonlyMap<number, ScriptedCycle>;

/** Reads `<entities>`, whose elements are named after their kinds. Mistakes go to the settings. */
export function readScript(services: FederateServices, check: (entity: Entity) => void): EntityScript {
  const { settings, plan, model } = services;
  const script = new Map<number, ScriptedCycle>();
  const at = (cycle: number): ScriptedCycle => getOrInsert(script, cycle, () => ({ create: [], destroy: [] }));
  const ids = new Set<string>();

  settings.section("entities", {});
  const classes = model.objectClasses.map(({ name }) => leafName(name));
  for (const element of namesIn(services, "entities")) {
    // Letter case does not count in a scenario, and does in a kind.
    const kind = classes.find((name) => name === element) ?? classes.find((name) => sameName(name, element)) ?? element;
    const sections = childrenNamed(sectionAt(plan.settings, "entities"), kind);
    const names = new Set(sections.flatMap((section) => section.entries.map(({ name }) => name)));
    const own = [...names].filter((name) => !Object.keys(LIFE).some((key) => sameName(key, name)));
    const texts = Object.fromEntries(own.map((name) => [name, { default: "", fixed: true }]));

    settings.list(`entities.${kind}`, { ...texts, ...LIFE }).forEach(({ id: given, createAt, destroyAt }, index) => {
      const key = `entities.${kind}.${index + 1}.id`;
      const id = given.trim() || `${kind}-${index + 1}`;
      if (ids.has(id)) return settings.reject(key, `two entities have the id "${id}"`);
      if (destroyAt > 0 && destroyAt <= createAt) return settings.reject(key, "destroyAt must be after createAt");
      ids.add(id);
      try {
        const entity = entityOf(kind, id, fieldsOf(sections[index], own));
        check(entity);
        at(createAt).create.push(entity);
        if (destroyAt > 0) at(destroyAt).destroy.push(id);
      } catch (error) {
        settings.reject(key, (error as Error).message);
      }
    });
  }
  return script;
}

/** `position.x="3"` gives a record, as a log's columns have it. A value is JSON if it can be, and else text. */
function fieldsOf({ entries }: Section, own: readonly string[]): EntityFields {
  const fields: EntityFields = Object.create(null);
  for (const { name, text } of entries.filter((entry) => own.includes(entry.name))) {
    const path = name.split(".");
    let record = fields;
    for (const key of path.slice(0, -1)) {
      record = record[key] ??= Object.create(null);
      if (Object.getPrototypeOf(record) !== null) throw new TypeError(`"${key}" is given both whole and in parts`);
    }
    const last = path.at(-1)!;
    if (last in record) throw new TypeError(`"${last}" is given both whole and in parts`);
    record[last] = parseJsonOr(text, text);
  }
  return fields;
}
