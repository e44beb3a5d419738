import { UserError } from "../../diagnostics/diagnostic.js";
import type { Federate } from "../federate.js";
import type { SavedTerritory } from "../split/territory.js";
import type { Context } from "./context.js";
import { lossWatch } from "./losses.js";
import type { Lasting } from "./session.js";

/** All that a federate needs to go on from a checkpoint. The RTI stores it beside its own queues. */
export function lastingStateOf(federate: Federate, context: Context): Lasting<unknown> {
  const { owned, known, interactions, inbox, agenda } = context;
  const parts: Lasting<unknown>[] = [...owned, ...known, ...interactions, inbox, agenda];
  const shape = [...owned, ...known].map(({ table }) => `${table.type.fom.name}(${[...table.byProperty.keys()]})`);
  const fingerprint = [...shape, ...interactions.map(({ name }) => name)].join();
  const warnOfLosses = lossWatch(federate);

  const save = (): Saved => {
    federate.saving?.();
    warnOfLosses();
    const { tick, counters, liveSettings, swaps } = context;
    return {
      fingerprint,
      tick,
      counters,
      liveSettings,
      swaps,
      state: federate.state,
      territory: context.territory?.save(),
      parts: parts.map((part) => part.save()),
    };
  };

  const load = (saved: Saved): void => {
    if (saved.fingerprint !== fingerprint) throw new UserError("Its SOM has changed since the checkpoint was made.");
    context.tick = saved.tick;
    context.time = saved.tick / context.plan.ticksPerSecond;
    context.counters = saved.counters;
    for (const [key, value] of saved.liveSettings) context.changeSetting(key, value);
    for (const [file, swaps] of saved.swaps) context.swaps.get(file)?.push(...swaps);
    federate.state = saved.state;
    parts.forEach((part, index) => part.load(saved.parts[index]));
    context.territory?.load(saved.territory);
  };
  return { save, load };
}

interface Saved {
  readonly fingerprint: string;
  readonly tick: number;
  readonly counters: Context["counters"];
  readonly liveSettings: Context["liveSettings"];
  readonly swaps: Context["swaps"];
  readonly state: unknown;
  readonly territory?: SavedTerritory;
  readonly parts: readonly unknown[];
}
