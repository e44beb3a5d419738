import { limitSight } from "../../agents/crowd.js";
import type { Point } from "../../agents/vector.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Parameters } from "../../settings/parameters.js";
import type { Settings } from "../../settings/settings.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import type { OwnedObjects } from "../sets/owned-objects.js";
import { PackedColumn } from "../store/columns.js";

/** How far the agents of a class sense each other, and how fast they move. It may follow the settings. */
export interface Reach {
  /** No agent heeds another of its class that is further away. */
  readonly sight: number;
  /** No agent moves faster, in units of position per second. Without it, no part runs ahead. */
  readonly speed?: number;
  /** The size at which space wraps round. */
  readonly period?: Point;
}

const SPLIT = {
  mode: { default: "lockstep", choices: ["lockstep", "async"], fixed: true },
  balanceEvery: { default: 50, integer: true, range: [2, 1e9], fixed: true },
} as const satisfies Parameters;

/** A class that a federate's parts may share out by space. */
export class Split {
  readonly mode: string;
  readonly balanceEvery: number;
  /** How many numbers a position has. */
  readonly lanes: number;
  #sight = Infinity;
  #isShared = false;

  constructor(
    settings: Settings,
    readonly owned: OwnedObjects,
    /** The attribute that says where an agent is. */
    readonly position: string,
    readonly reach: () => Reach,
  ) {
    const column = owned.table.column(position);
    if (!(column instanceof PackedColumn) || column.lanes > 3)
      throw new TypeError(
        `${column.label} cannot say where an agent is: it must be a number, or a record of two or three.`,
      );
    this.lanes = column.lanes;
    ({ mode: this.mode, balanceEvery: this.balanceEvery } = settings.section("split", SPLIT));
  }

  /** The sight for which the latest strips were cut. */
  get sight(): number {
    return this.#sight;
  }

  /** Whether the other parts send only the agents near this part's slab. */
  get hidesAgents(): boolean {
    return this.#sight < Infinity;
  }

  cutStripsFor(sight: number): void {
    this.#sight = sight;
    this.#isShared = true;
  }

  /** Has a crowd that is made from these positions refuse a look past the strips. */
  guard(positions: object): void {
    if (this.#isShared) limitSight(positions, this.#sight, this.owned.table.name);
  }
}

const views = new WeakMap<object, unknown>();

export function refusePartial(className: string, use: string): never {
  throw new UserError(
    `${className} is split by space, so a part holds only some of them, and ${className}.${use} would depend on ` +
      `the split. Look for neighbours in ${className}.nearby, and leave totals to a federate that is not split.`,
  );
}

/** `all` as a part has it. It answers to the index of a neighbour, and refuses to be counted or searched. */
export function partialList<T>(objects: readonly T[], className: string): readonly T[] {
  const get = (list: readonly T[], key: string | symbol): unknown =>
    key in Array.prototype
      ? refusePartial(className, typeof key === "string" ? `all.${key}` : "all, in a loop,")
      : Reflect.get(list, key);
  return getOrInsert(views, objects, () => new Proxy(objects, { get })) as readonly T[];
}
