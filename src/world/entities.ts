import { compareIds } from "../federate/store/ids.js";
import { isSame, plain } from "./frozen-json.js";
import type { Entity, EntityFields, View } from "./vocabulary.js";

/** What became of one entity: it is gone, it is new (`whole`), or some of its `fields` have new values. */
export type EntityChange = { readonly id: string } & (
  | { readonly whole?: undefined; readonly fields?: undefined }
  | { readonly whole: Entity; readonly fields?: undefined }
  | { readonly whole?: undefined; readonly fields: EntityFields }
);

const EVERY_KIND = "";

/** A set of entities. They are frozen, so a copy of the set shares them and is a snapshot. */
export class EntitySet implements View {
  readonly #byId: Map<string, Entity>;
  /** By kind. The first lasts until an entity comes or goes, and the second until one changes. */
  #ids = new Map<string, readonly string[]>();
  #lists = new Map<string, readonly Entity[]>();

  constructor(entities: Iterable<Entity> = []) {
    this.#byId = new Map();
    for (const entity of entities) this.#byId.set(entity.id, plain(entity, entity.id));
  }

  all<T = EntityFields>(kind = EVERY_KIND): readonly Entity<T>[] {
    let list = this.#lists.get(kind);
    if (!list) this.#lists.set(kind, (list = Object.freeze(this.#idsOf(kind).map((id) => this.#byId.get(id)!))));
    return list as readonly Entity<T>[];
  }

  find<T = EntityFields>(id: string): Entity<T> | undefined {
    return this.#byId.get(id) as Entity<T> | undefined;
  }

  /** Adds an entity that `plain` has made, or replaces the one that has its id. */
  put(entity: Entity): void {
    const old = this.#byId.get(entity.id);
    if (old?.kind === entity.kind) forget(this.#lists, entity.kind);
    else {
      this.remove(entity.id);
      this.#forgetKind(entity.kind);
    }
    this.#byId.set(entity.id, entity);
  }

  remove(id: string): void {
    const old = this.#byId.get(id);
    if (old) this.#forgetKind(old.kind);
    this.#byId.delete(id);
  }

  copy(): EntitySet {
    const copy = new EntitySet();
    for (const [id, entity] of this.#byId) copy.#byId.set(id, entity);
    copy.#ids = new Map(this.#ids);
    copy.#lists = new Map(this.#lists);
    return copy;
  }

  /** What turns `before` into this, in id order. */
  changesSince(before: EntitySet): EntityChange[] {
    const changes: EntityChange[] = [];
    for (const id of before.#byId.keys()) if (!this.#byId.has(id)) changes.push({ id });
    for (const [id, entity] of this.#byId) {
      const change = changeOf(before.#byId.get(id), entity);
      if (change) changes.push(change);
    }
    return changes.sort((a, b) => compareIds(a.id, b.id));
  }

  /** A copy with these changes. */
  with(changes: readonly EntityChange[]): EntitySet {
    if (changes.length === 0) return this;
    const next = this.copy();
    for (const { id, whole, fields } of changes) {
      if (whole ?? fields) next.put(plain(whole ?? { ...next.#byId.get(id)!, ...fields }, id));
      else next.remove(id);
    }
    return next;
  }

  #idsOf(kind: string): readonly string[] {
    let ids = this.#ids.get(kind);
    if (ids) return ids;
    const entities = [...this.#byId.values()].filter((each) => kind === EVERY_KIND || each.kind === kind);
    this.#ids.set(kind, (ids = entities.map(({ id }) => id).sort(compareIds)));
    return ids;
  }

  #forgetKind(kind: string): void {
    forget(this.#ids, kind);
    forget(this.#lists, kind);
  }
}

function forget(cache: Map<string, unknown>, kind: string): void {
  cache.delete(kind);
  cache.delete(EVERY_KIND);
}

function changeOf(old: Entity | undefined, entity: Entity): EntityChange | undefined {
  if (old === entity) return undefined;
  const { id } = entity;
  const keys = Object.keys(entity);
  // New values can add fields at the end, but cannot drop or move any.
  if (old?.kind !== entity.kind || Object.keys(old).some((key, index) => key !== keys[index]))
    return { id, whole: entity };
  const changed = keys.filter((key) => !isSame(old[key], entity[key]));
  return changed.length > 0 ? { id, fields: Object.fromEntries(changed.map((key) => [key, entity[key]])) } : undefined;
}
