import { encode } from "../encoding/index.js";
import { labelled } from "../federate/store/columns.js";
import type { ObjectTable } from "../federate/store/table.js";
import { getOrInsert } from "../system/get-or-insert.js";
import type { LiveAgent } from "./agent-class.js";

/** For each attribute that has been searched by value, the agents that have each value. */
export class ChoiceIndexes {
  /** Lets the accessors of a model that searches nothing pass at once. */
  isInUse = false;
  readonly #table: ObjectTable;
  readonly #indexes = new Map<string, Map<unknown, Set<LiveAgent>>>();

  constructor(table: ObjectTable) {
    this.#table = table;
  }

  /** Those that have the first of the wanted values that is a text or a switch. Undefined if none is. */
  find(wanted: object): ReadonlySet<LiveAgent> | undefined {
    const [name, value] = Object.entries(wanted).find(([, each]) => /string|boolean/.test(typeof each)) ?? [];
    if (name === undefined) return undefined;
    const column = this.#table.column(name);
    // A misspelt choice would otherwise just find nobody.
    labelled(column.label, () => encode(column.codec, value));
    if (!this.#indexes.has(name)) {
      const index = new Map<unknown, Set<LiveAgent>>();
      for (const agent of this.#table.objects as readonly LiveAgent[]) setOf(index, agent[name]).add(agent);
      this.#indexes.set(name, index);
      this.isInUse = true;
    }
    return setOf(this.#indexes.get(name)!, value);
  }

  add(agent: LiveAgent): void {
    if (this.isInUse) for (const [name, index] of this.#indexes) setOf(index, agent[name]).add(agent);
  }

  remove(agent: LiveAgent): void {
    if (this.isInUse) for (const [name, index] of this.#indexes) index.get(agent[name])!.delete(agent);
  }

  change(agent: LiveAgent, name: string, from: unknown, to: unknown): void {
    const index = this.#indexes.get(name);
    if (!index || from === to) return;
    index.get(from)!.delete(agent);
    setOf(index, to).add(agent);
  }
}

function setOf(index: Map<unknown, Set<LiveAgent>>, value: unknown): Set<LiveAgent> {
  return getOrInsert(index, value, () => new Set());
}
