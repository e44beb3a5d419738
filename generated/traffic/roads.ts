// roads.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: traffic.xml

import { Federate } from "fusim/runtime";
import { ToggleRoad } from "./interactions.js";
import { Road } from "./objects.js";

/** Publishes and subscribes as roads.xml says. Extend it, and write `step`. */
export abstract class RoadsFederate extends Federate {
  /** A stretch of street between two junctions. Its id is that of its way on the map, a dash and a number. */
  readonly Road = this.objects(Road, {
    publish: ["street", "course", "start", "end", "forwardLimit", "backwardLimit", "rank", "width", "blocked"],
    subscribe: [],
  });
  /** Blocks a road, or opens it if it is blocked. */
  readonly ToggleRoad = this.interactions(ToggleRoad, { publish: false, subscribe: true });
}
