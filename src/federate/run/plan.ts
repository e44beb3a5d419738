import type { Section } from "../../settings/section.js";

export const PLAN_FORMAT = 1;

/** A checked scenario, as the master hands it to every federate. It is plain JSON. */
export interface Plan {
  readonly format: number;
  readonly name: string;
  readonly seed: number;
  readonly steps: number;
  readonly ticksPerSecond: number;
  /** The run's step in ticks. */
  readonly step: number;
  readonly members: readonly Member[];
  readonly settings: Section;
  /** The folder for the run's files. */
  readonly out: string;
  /** Whether the run goes on from its checkpoint. */
  readonly resume: boolean;
}

/** One federate of a run. */
export interface Member {
  /** Its name in the federation: `swarm`, or `swarm.2` where there are several. */
  readonly name: string;
  /** Its name in the scenario. */
  readonly section: string;
  readonly part: Part;
  /** Its step in ticks. */
  readonly step: number;
  /** Somebody else starts it, with `fusim join`. */
  readonly external: boolean;
  /** The run starts without it, and it may join at any time. */
  readonly late: boolean;
  readonly onLoss: "stop" | "continue";
  /** What becomes of its objects when it is lost and the run goes on. */
  readonly resignAction: "delete" | "divest";
}

/** Which of the federates that share one `<federate>` element this is. */
export interface Part {
  /** From 0. */
  readonly index: number;
  readonly count: number;
}
