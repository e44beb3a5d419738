import type { Action, Perception } from "./behaviour.js";

/** A behaviour at work in a federate, whatever it is written in. */
export interface Mind {
  /** How far its agents look with the present settings. Infinity if the behaviour does not say. */
  readonly sight: number;
  /**
   * What each of the agents does in this step, in their order. Always await it. `perceive` is called once for each
   * (and again if a swapped-in behaviour fails), and its result is used before the next call.
   */
  decide<T>(agents: readonly T[], perceive: (agent: T, index: number) => Perception): Action[] | Promise<Action[]>;
}
