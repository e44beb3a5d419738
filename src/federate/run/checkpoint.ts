import { UserError } from "../../diagnostics/diagnostic.js";
import type { SavedMemory } from "../code/saved-variables.js";
import type { RunningCode } from "../code/running.js";
import type { Federate } from "../federate.js";
import type { SavedIdCounter } from "../sets/id-counter.js";
import type { SavedSplitPart, SplitPart } from "../split/split-part.js";
import type { Context } from "./context.js";
import type { SavedLiveChanges } from "./live-changes.js";
import type { Checkpointed } from "./session.js";

/** All that a federate needs to go on from a checkpoint. The RTI stores it beside its own queues. */
export function checkpointOf(
  federate: Federate,
  context: Context,
  code: RunningCode,
  part?: SplitPart,
): Checkpointed<unknown> {
  const { declared, clock, ids, inbox, outbox, schedule, live } = context;
  const { owned, known, interactions } = declared;
  const parts: Checkpointed<unknown>[] = [...owned, ...known, ...interactions, inbox, schedule];
  const shape = [...owned, ...known].map(({ table }) => `${table.type.fom.name}(${[...table.byProperty.keys()]})`);
  const fingerprint = [...shape, ...interactions.map(({ name }) => name)].join();

  const save = (): Saved | undefined => {
    code.call(() => federate.saving?.());
    const memory = code.save();
    if (!memory) return undefined;
    return {
      fingerprint,
      tick: clock.tick,
      counters: { steps: clock.steps, ...ids.save(), ...outbox.save() },
      ...live.save(),
      state: memory.states ? undefined : federate.state,
      memory,
      outside: code.outside,
      territory: part?.save(),
      parts: parts.map((each) => each.save()),
    };
  };

  const load = (saved: Saved): void => {
    if (saved.fingerprint !== fingerprint) throw new UserError("Its SOM has changed since the checkpoint was made.");
    clock.set(saved.tick, clock.stamp, saved.counters.steps);
    ids.load(saved.counters);
    outbox.load(saved.counters);
    live.load(saved);
    federate.state = saved.state;
    parts.forEach((each, index) => each.load(saved.parts[index]));
    code.load(saved.memory, saved.outside);
    part?.load(saved.territory);
  };
  return { save, load };
}

interface Saved extends SavedLiveChanges {
  readonly fingerprint: string;
  readonly tick: number;
  readonly counters: SavedIdCounter & { readonly steps: number; readonly tickets: number };
  readonly state: unknown;
  /** The checkpoints of fusim 0.1 have none. */
  readonly memory?: SavedMemory;
  readonly outside?: string;
  readonly territory?: SavedSplitPart;
  readonly parts: readonly unknown[];
}
