// cars.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: traffic.xml

import { Federate } from "fusim/runtime";
import { RoadReport, Trip } from "./interactions.js";
import { Car, Road, TrafficStatistics } from "./objects.js";

/** Publishes and subscribes as cars.xml says. Extend it, and write `step`. */
export abstract class CarsFederate extends Federate {
  /** A stretch of street between two junctions. Its id is that of its way on the map, a dash and a number. */
  readonly Road = this.objects(Road, {
    publish: [],
    subscribe: ["course", "start", "end", "forwardLimit", "backwardLimit", "rank", "blocked"],
  });
  /** A car, on the road or parked beside it. */
  readonly Car = this.objects(Car, {
    publish: ["position", "heading", "speed", "road", "along", "parked", "informed"],
    subscribe: [],
  });
  /** Measures of all cars at one time. */
  readonly TrafficStatistics = this.objects(TrafficStatistics, {
    publish: ["driving", "meanSpeed", "informedTripTime", "uninformedTripTime"],
    subscribe: [],
  });
  /** The car that sends this has found a road blocked, or open again. */
  readonly RoadReport = this.interactions(RoadReport, { publish: true, subscribe: true });
  /** The car that sends this has ended a trip. */
  readonly Trip = this.interactions(Trip, { publish: true, subscribe: false });
}
