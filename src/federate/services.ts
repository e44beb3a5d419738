import type { RtiAmbassador } from "../ambassador/index.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { InteractionSet, type InteractionSharing } from "./interaction-set.js";
import { ObjectSet, type ObjectSharing } from "./object-set.js";
import type { FederateClock } from "./run/clock.js";
import { currentContext, type Context, type FederateSetup } from "./run/context.js";
import type { Lifecycle } from "./run/lifecycle.js";
import type { LiveChanges } from "./run/live-changes.js";
import type { Timing } from "./run/timeline.js";
import { VALUE_REQUEST_TAG } from "./run/value-requests.js";
import type { HlaInteraction, HlaObject } from "./store/classes.js";
import { dynamicInteractionClass, dynamicObjectClass, type Untyped } from "./store/dynamic-classes.js";
import type { ObjectTable } from "./store/table.js";

/** What fusim's own federates and their parts may use besides the public API. */
export interface FederateServices extends FederateSetup {
  readonly timing: Timing;
  readonly rti: RtiAmbassador;
  readonly clock: Pick<FederateClock, "seed" | "tick" | "time" | "steps" | "writtenTime">;
  readonly live: Pick<LiveChanges, "changed" | "textOf" | "swapsOf">;
  readonly lifecycle: Pick<Lifecycle, "beforeStep" | "beforeSend" | "afterFinish">;
  /** Declares a class of the FOM, as `Federate.objects` does. */
  objects(name: string, sharing: ObjectSharing<string, string>): ObjectSet<Untyped<HlaObject>, string, string>;
  interactions(name: string, sharing: InteractionSharing): InteractionSet<Untyped<HlaInteraction>>;
  /** The federate's own objects, with their `state`, which never passes through the RTI. */
  ownedTables(): ObjectTable[];
  /** Asks the owners of all that it subscribes to for their values now, outside time management. */
  requestCurrentValues(): Promise<unknown>;
  /** Reports no NaN that it writes, as suits a federate that passes others' data on. */
  allowNaN(): void;
}

const made = new WeakMap<Context, FederateServices>();

/** The services of the federate that is being made. Call it in a field initializer. */
export function federateServices(): FederateServices {
  const context = currentContext();
  return getOrInsert(made, context, () => servicesOf(context));
}

function servicesOf(context: Context): FederateServices {
  const { plan, member, model, settings, plugins, connection, clock, live, lifecycle, declared } = context;
  return {
    ...{ plan, member, model, settings, plugins, connection, clock, live, lifecycle },
    timing: context.type.timing,
    get rti() {
      return context.rti;
    },
    objects: (name, sharing) => new ObjectSet(context, dynamicObjectClass(model, name), sharing),
    interactions: (name, sharing) => new InteractionSet(context, dynamicInteractionClass(model, name), sharing),
    ownedTables: () => declared.owned.map(({ table }) => table),
    requestCurrentValues: () => Promise.all(declared.known.map((each) => each.requestValues(VALUE_REQUEST_TAG))),
    allowNaN: () => void (context.nan.isOn = false),
  };
}
