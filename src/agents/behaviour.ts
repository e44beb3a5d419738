import type { Parameters, Values } from "../settings/parameters.js";
import type { Arena } from "./arena.js";
import type { Neighbours } from "./crowd.js";
import type { Random } from "./random.js";
import type { Point, Vector } from "./vector.js";

/** What an agent knows when it decides. */
export interface Perception {
  readonly id: string;
  readonly position: Vector;
  /** A unit vector. */
  readonly heading: Vector;
  readonly speed: number;
  readonly neighbours: Neighbours;
  /** The other things that it can see, by kind, such as `predator` and `food`. The model says which there are. */
  readonly sees?: Readonly<Record<string, Neighbours>>;
  /** What it feels where it is, such as `temperature` and `energy`. */
  readonly feels?: Readonly<Record<string, number>>;
  /** The agent's own stream. */
  readonly random: Random;
  /** The agent's own memory. Checkpoints keep it. */
  readonly state: Record<string, unknown>;
  /** Simulated seconds since the start. */
  readonly time: number;
  /** The seconds for which the action will hold, and the water that it is in, where the model tells those. */
  readonly dt?: number;
  readonly tank?: Arena;
}

/** What an agent wants to do. What it leaves out stays as the model has it. */
export interface Action {
  /** The direction to turn towards. Its length does not matter. */
  readonly steer?: Point;
  readonly speed?: number;
  /** The behaviour has allowed for walls, turning and noise itself, so a simulated fish moves exactly so. */
  readonly exact?: boolean;
}

/** A rule from what an agent perceives to what it does, with the parameters that a scenario can set. */
export interface Behaviour<P extends Parameters = Parameters> {
  readonly parameters?: P;
  /** How far it looks at most: a distance, or the parameters of which the greatest counts. A split run needs it to be quick. */
  readonly sight?: number | readonly NoInfer<keyof P & string>[];
  /** Each of its actions is `exact` and has a speed, so pages leave out the settings that such an action overrides. */
  readonly alwaysExact?: boolean;
  decide(perception: Perception, parameters: Values<P>): Action | undefined;
}

/** Defines a behaviour, and gives `decide` the types of its parameters. A plug-in file exports it as its default. */
export function behaviour<const P extends Parameters>(definition: Behaviour<P>): Behaviour<P> {
  return definition;
}
