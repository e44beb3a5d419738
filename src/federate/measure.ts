import { inspect } from "node:util";
import { UserError } from "../diagnostics/diagnostic.js";
import type { Settings } from "../settings/settings.js";
import { getOrInsert } from "../system/get-or-insert.js";
import type { DeclaredMeasure } from "./run/plan.js";
import { federateServices, type FederateServices } from "./services.js";

/** Its objects have the measures' names as their ids. */
export const MEASURE_CLASS = "FusimMeasure";

type Reader = () => number | boolean | null;

const readers = new WeakMap<FederateServices, Map<string, Reader>>();
/** The key is the settings object, which all federates share while a scenario is checked. */
const declared = new WeakMap<Settings, DeclaredMeasure[]>();

/**
 * Declares a measure that a function gives, such as `measure("eaten", () => this.eaten)`. Call it in a federate's
 * constructor. The function is called after `start` and after each step. `null` means no value just now.
 */
export function measure(name: string, read: () => number | boolean | null, unit = ""): void {
  const services = federateServices();
  const { timing, member, settings } = services;
  if (typeof read !== "function") throw new UserError(`The measure "${name}" needs a function that gives its value.`);
  if (timing === "observer" || timing === "free")
    throw new UserError(`It has the measure "${name}", so its timing must be "stepped" or "events".`);
  if (member.part.count > 1)
    throw new UserError(`Each of its parts would have its own "${name}". Write the measure as an expression instead.`);
  declared.set(settings, [...functionMeasures(settings), { name, unit, federate: member.section }]);
  publishMeasure(services, name, read);
}

/** The measures that the federates of a checked scenario have declared. */
export function functionMeasures(settings: Settings): DeclaredMeasure[] {
  return declared.get(settings) ?? [];
}

export function publishMeasure(services: FederateServices, name: string, read: Reader): void {
  getOrInsert(readers, services, () => publishAll(services)).set(name, read);
}

function publishAll(services: FederateServices): Map<string, Reader> {
  const all = new Map<string, Reader>();
  const objects = services.objects(MEASURE_CLASS, { publish: ["value"] });
  objects.allowNaN("value");
  services.lifecycle.beforeSend(() => {
    for (const [id, read] of all) {
      const value = read();
      const object = objects.findOwned(id);
      if (value === null) {
        if (object) objects.delete(object);
        continue;
      }
      if (typeof value !== "number" && typeof value !== "boolean")
        throw new UserError(`The measure "${id}" must be a number or a truth, and is ${inspect(value, { depth: 0 })}.`);
      (object ?? objects.create({}, { id })).value = Number(value);
    }
  });
  return all;
}

/** Subscribes to the run's measures. One that has no value yet is undefined. */
export function watchMeasures(services: FederateServices): (name: string) => number | undefined {
  const objects = services.objects(MEASURE_CLASS, { subscribe: ["value"] });
  return (name) => objects.find(name)?.value as number | undefined;
}
