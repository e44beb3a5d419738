import type { Federate } from "../federate.js";
import { HlaObject } from "../store/classes.js";

const KEPT_KINDS: unknown[] = [undefined, Object, Array, Map, Set, Date];

/**
 * Returns a check, for each checkpoint, that warns once of what a federate remembers and a checkpoint would lose.
 * Call it before `start`. It sees only the federate's own fields, and only one level down.
 */
export function lossWatch(federate: Federate): () => void {
  const fields = (): [string, unknown][] => Object.entries(federate).filter(([name]) => name !== "state");
  const first = new Map(fields().map(([name, value]) => [name, markOf(value)]));
  const told = new Set<string>();
  const warn = (text: string): void => {
    if (!told.has(text)) console.warn(`warning: ${federate.name} ${text}`);
    told.add(text);
  };

  return () => {
    // A federate with a `resumed` hook builds its other fields again by itself.
    for (const [name, value] of federate.resumed ? [] : fields()) {
      if (Object.is(markOf(value), first.get(name))) continue;
      const advice = value instanceof HlaObject ? "Find that object again in resumed()." : "Put it in this.state.";
      warn(`changes its field "${name}", which no checkpoint keeps. ${advice}`);
    }
    for (const part of [federate.state, ...Object.values(federate.state ?? {})]) {
      // Saving refuses a model's object, and says what to do.
      if (part instanceof HlaObject) continue;
      if (typeof part !== "object" || ArrayBuffer.isView(part) || KEPT_KINDS.includes(part?.constructor)) continue;
      warn(`has a ${part!.constructor.name} in this.state. A checkpoint keeps its fields, but not its methods.`);
    }
  };
}

/** Something that changes when a field does. Other objects are passed over, since many are only caches. */
function markOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Map || value instanceof Set) return value.size;
  if (value instanceof HlaObject) return value;
  return typeof value === "object" || typeof value === "function" ? undefined : value;
}
