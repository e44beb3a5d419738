import type { Federate, FederateClass } from "./federate.js";
import { construct, Context, type FederateSetup } from "./run/context.js";
import { retainLastFederate } from "./run/retain-last-federate.js";
import type { RelayRoute } from "./run/plan.js";

/** What a federate declares when it is made. Classes have their qualified names. */
export interface FederateSummary {
  readonly federate: Federate;
  readonly section: string;
  /** Whether each of its steps writes the state of the next. */
  readonly isStepped: boolean;
  readonly published: readonly string[];
  readonly subscribed: readonly string[];
  readonly split?: { readonly mode: string; readonly className: string };
  readonly relayRoute?: RelayRoute;
}

/** Makes a federate outside a run. It declares its parameters and classes, and does nothing else. */
export function inspectFederate(type: FederateClass, setup: FederateSetup): FederateSummary {
  const context = new Context(type, setup);
  const federate = construct(type, context);
  retainLastFederate(setup.member.name, [federate, context]);
  const { owned, known, interactions, split, relayRoute } = context.declared;
  const names = (objects: typeof owned | typeof known, role: "publishes" | "subscribes"): string[] =>
    [...objects.map(({ table }) => table), ...interactions.filter((each) => each[role])].map(
      ({ type }) => type.fom.name,
    );
  return {
    federate,
    section: setup.member.section,
    isStepped: type.timing === "stepped" && type.phase === 0,
    published: names(owned, "publishes"),
    subscribed: names(known, "subscribes"),
    split: split && { mode: split.mode, className: split.owned.table.type.fom.name },
    relayRoute,
  };
}
