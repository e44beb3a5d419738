import { isRecord } from "../formats/json.js";
import { readOrReject } from "../settings/bad-key.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { FederateServices } from "../federate/services.js";
import type { Parameters } from "../settings/parameters.js";
import { wordsOf } from "../settings/section.js";
import type { CycleDraft } from "./draft.js";
import { CHANGE } from "./rule-runner.js";
import { CREATE, DESTROY } from "./protocol.js";
import { parseOrder, type Tree } from "./order.js";
import { entityOf } from "./frozen-json.js";
import { readScript, type EntityScript } from "./script.js";
import type { Entity } from "./vocabulary.js";

const ORDER_KEY = "rules.order";
const CHANGE_KEYS = {
  cycle: { integer: true, range: [1, Infinity], fixed: true },
  order: { default: "", fixed: true },
} as const satisfies Parameters;

/** Changes a world from outside its rules: as the scenario says, on command, and for agents that bring an entity. */
export class WorldController {
  /** The rule modules in force. */
  order: Tree<string>;
  readonly #settings;
  readonly #admitted: readonly string[];
  readonly #orders = new Map<number, Tree<string>>();
  readonly #script: EntityScript;
  readonly #creations;
  readonly #destructions;
  readonly #services: FederateServices;
  readonly #modules: readonly string[];
  readonly #check: (entity: Entity) => void;

  /** `check` throws for an entity that the world cannot hold. */
  constructor(services: FederateServices, modules: readonly string[], check: (entity: Entity) => void) {
    this.#services = services;
    this.#modules = modules;
    this.#check = check;
    const { settings } = services;
    this.#settings = settings.section("rules", {
      order: { default: modules.join(" "), description: "The rule modules in force: a b (c | d)" },
    });
    this.order = this.#readOrder(ORDER_KEY, this.#settings.order);
    settings.list(`rules.${CHANGE}`, CHANGE_KEYS).forEach(({ cycle, order }, index) => {
      const path = `rules.${CHANGE}.${index + 1}`;
      if (this.#orders.has(cycle)) settings.reject(`${path}.cycle`, `the order changes twice in cycle ${cycle}`);
      if (settings.textOf(`${path}.order`) === undefined) settings.reject(`${path}.order`, "it needs a value");
      this.#orders.set(cycle, this.#readOrder(`${path}.order`, order));
    });
    this.#admitted = wordsOf(settings.section("entities", { admit: { default: "", fixed: true } }).admit);
    this.#script = readScript(services, check);
    this.#creations = services.interactions(CREATE, { subscribe: true });
    this.#destructions = services.interactions(DESTROY, { subscribe: true });
  }

  /** Does what the scenario and the commands ask for this cycle. A bad command is refused, and the run goes on. */
  steer(draft: CycleDraft): void {
    this.order = this.#orders.get(draft.number) ?? this.order;
    if (this.#services.live.changed.includes(ORDER_KEY))
      attempt(`The new ${ORDER_KEY}`, () => (this.order = parseOrder(this.#settings.order, this.#modules)));

    const { create = [], destroy = [] } = this.#script.get(draft.number) ?? {};
    for (const id of destroy) if (draft.find(id)) draft.destroy(id);
    for (const entity of create) attempt("An entity of the scenario", () => this.#create(draft, entity));
    for (const { entity } of this.#destructions.received) attempt(DESTROY, () => draft.destroy(entity as string));
    for (const { entity, kind, fields } of this.#creations.received)
      attempt(CREATE, () => this.#create(draft, entityOf(kind, entity, JSON.parse((fields as string) || "{}"))));
  }

  /** Creates the entity that an agent has brought, or tells it why not. */
  admit(draft: CycleDraft, id: string, fields: unknown): void {
    const reason = attempt(`The entity "${id}"`, () => {
      const entity = entityOf(isRecord(fields) && fields.kind, id, fields);
      if (!this.#admitted.includes(entity.kind)) throw new UserError(`entities.admit does not name ${entity.kind}.`);
      this.#create(draft, entity);
    });
    if (reason !== undefined) draft.tell(id, "notAdmitted", { reason });
  }

  #create(draft: CycleDraft, entity: Entity): void {
    this.#check(entity);
    draft.create(entity.kind, entity, entity.id);
  }

  #readOrder(key: string, text: string): Tree<string> {
    return readOrReject(this.#services.settings, key, () => parseOrder(text, this.#modules)) ?? { sequence: [] };
  }
}

/** Returns why it was refused, if it was. */
function attempt(what: string, work: () => unknown): string | undefined {
  try {
    return void work();
  } catch (error) {
    console.warn(`warning: ${what} was refused: ${(error as Error).message}`);
    return (error as Error).message;
  }
}
