// judge.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2005.xml

import { Federate } from "fusim/runtime";
import { Fish, Progress } from "./objects.js";

/** Publishes and subscribes as judge.xml says. Extend it, and write `step`. */
export abstract class JudgeFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: [], subscribe: ["position"] });
  /** How well the school keeps to the goal. */
  readonly Progress = this.objects(Progress, { publish: ["score"], subscribe: [] });
}
