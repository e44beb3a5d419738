import type { Point } from "../../agents/vector.js";
import type { Parameters, Values } from "../../settings/parameters.js";
import type { Context } from "../run/context.js";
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

/** A federate's word that its parts may share a class out by space. */
export interface Split extends Values<typeof SPLIT> {
  readonly owned: OwnedObjects;
  /** The attribute that says where an agent is, and how many numbers that has. */
  readonly position: string;
  readonly lanes: number;
  readonly reach: () => Reach;
}

export function declareSplit(context: Context, owned: OwnedObjects, position: string, reach: () => Reach): Split {
  const column = owned.table.column(position);
  if (!(column instanceof PackedColumn) || column.lanes > 3)
    throw new TypeError(
      `${column.label} cannot say where an agent is: it must be a number, or a record of two or three.`,
    );
  if (context.split) throw new TypeError("A federate splits one class. Give the other a federate of its own.");
  const { timing, phase } = context.type as { timing: string; phase: number };
  if (timing !== "stepped" || phase !== 0)
    throw new TypeError("Only a stepped federate in phase 0 can be split by space.");
  return { ...context.settings.section("split", SPLIT), owned, position, lanes: column.lanes, reach };
}
