import { Random } from "../agents/random.js";
import type { EntitySet } from "./entities.js";
import { checkName, entityOf, plain } from "./frozen-json.js";
import type { Cycle, Entity, EntityFields, Intention } from "./vocabulary.js";

/** All that a cycle's rules get besides the state. */
export interface CycleInput {
  readonly seed: number;
  readonly number: number;
  readonly time: number;
  readonly dt: number;
  readonly intentions: readonly Intention[];
}

/** A message for the agent `to`, or else an interaction of the FOM. */
export interface CycleMessage {
  readonly to?: string;
  readonly kind: string;
  readonly fields: EntityFields;
}

/** One module's working copy of the state. Nobody sees it until the module has returned. */
export class CycleDraft implements Cycle {
  readonly number: number;
  readonly time: number;
  readonly dt: number;
  readonly random: Random;
  readonly notes: CycleMessage[] = [];
  readonly #author: string;
  readonly #intentions: readonly Intention[];
  #entities: EntitySet;
  #isCopy = false;
  #created = 0;

  constructor(author: string, entities: EntitySet, { seed, number, time, dt, intentions }: CycleInput) {
    this.number = number;
    this.time = time;
    this.dt = dt;
    this.random = new Random(seed, `rules/${author}`, { time });
    this.#author = author;
    this.#intentions = intentions;
    this.#entities = entities;
  }

  get entities(): EntitySet {
    return this.#entities;
  }

  all<T = EntityFields>(kind?: string): readonly Entity<T>[] {
    return this.#entities.all(kind);
  }

  find<T = EntityFields>(id: string): Entity<T> | undefined {
    return this.#entities.find(id);
  }

  intentions<T = EntityFields>(kind: string): readonly Intention<T>[] {
    return this.#intentions.filter((each) => each.kind === kind) as Intention<T>[];
  }

  arbitrate<T>(claims: readonly T[]): T[] {
    const order = [...claims];
    for (let last = order.length - 1; last > 0; last--) {
      const other = this.random.integer(0, last);
      [order[last], order[other]] = [order[other], order[last]];
    }
    return order;
  }

  create<T extends object = EntityFields>(kind: string, fields: T, id?: string): Entity<T> {
    const entity = entityOf(kind, id ?? `${this.#author}-${this.number}-${++this.#created}`, fields);
    if (this.find(entity.id)) throw new RangeError(`There is an entity "${entity.id}" already.`);
    this.#writable.put(entity);
    return entity as Entity<T>;
  }

  set<T = EntityFields>(entity: Entity<T> | string, fields: Partial<T>): Entity<T> {
    const old = this.#existing(entity);
    const next = plain({ ...old, ...fields }, old.id);
    if (next.id !== old.id || next.kind !== old.kind) throw new TypeError(`${old.id} cannot change its id or kind.`);
    this.#writable.put(next);
    return next as Entity<T>;
  }

  destroy(entity: { readonly id: string } | string): void {
    this.#writable.remove(this.#existing(entity).id);
  }

  tell(agent: string, kind: string, fields: object = {}): void {
    checkName(kind, "A message's kind");
    this.notes.push({ to: checkName(agent, "An agent's id"), kind, fields: plain({ ...fields }, kind) });
  }

  emit(interaction: string, parameters: object = {}): void {
    const kind = checkName(interaction, "An interaction's name");
    this.notes.push({ kind, fields: plain({ ...parameters }, kind) });
  }

  #existing(entity: { readonly id: string } | string): Entity {
    const id = typeof entity === "string" ? entity : entity.id;
    const found = this.find(id);
    if (!found) throw new RangeError(`There is no entity "${id}".`);
    return found;
  }

  get #writable(): EntitySet {
    if (!this.#isCopy) this.#entities = this.#entities.copy();
    this.#isCopy = true;
    return this.#entities;
  }
}
