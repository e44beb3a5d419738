// subscriber.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: lockstep.xml

import { Federate } from "fusim/runtime";
import { Sample } from "./objects.js";

/** Publishes and subscribes as subscriber.xml says. Extend it, and write `step`. */
export abstract class SubscriberFederate extends Federate {
  /** Four numbers. At step s, attribute k of object i is s + i + k. */
  readonly Sample = this.objects(Sample, { publish: [], subscribe: ["x", "y", "heading", "speed"] });
}
