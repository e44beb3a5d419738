import { inlineMore } from "../../system/heap-growth.js";

// An agent that reads its zones from a batch does so little else that inlining nearly halves its time. Other models
// gain less than the compiling costs, and so do short runs.

/** Bytecode for a few zones, and for a whole turn of perceiving, deciding and acting. */
const ZONES_BYTES = 2500;
const TURN_BYTES = 12_000;
const SMALL_CROWD = 100;
const LARGE_CROWD = 1000;
const AGENTS_UNTIL_DUE = 100_000;
/** A sweep of runs with fewer turns is mostly set-up, which V8 would then compile at several times the cost. */
const SHORT_RUN = 10_000;

let batched = 0;

/** Notes that a step has batches for so many agents, and its run has had them for `turns` in all. */
export function noteBatched(agents: number, turns: number): void {
  if (turns >= SHORT_RUN && batched >= 0 && batched < AGENTS_UNTIL_DUE) batched += agents;
  if (agents >= SMALL_CROWD) inlineMore(agents >= LARGE_CROWD ? TURN_BYTES : ZONES_BYTES);
}

/** Whether `inlineTurns` should now be called. */
export function isInliningDue(): boolean {
  return batched >= AGENTS_UNTIL_DUE;
}

/** Call it within a turn. At a call that it has never made, V8 drops the turn's code, and soon compiles it again. */
export function inlineTurns(): void {
  batched = -1;
  inlineMore(TURN_BYTES);
}
