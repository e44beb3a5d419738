// radio.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { Federate } from "fusim/runtime";
import { PositionReport } from "./interactions.js";
import { Conversation, Robot } from "./objects.js";

/** Publishes and subscribes as radio.xml says. Extend it, and write `step`. */
export abstract class RadioFederate extends Federate {
  /** A round robot on two wheels. The ids are robot_0, robot_1 and so on. */
  readonly Robot = this.objects(Robot, {
    publish: [],
    subscribe: [
      "position",
      "heading",
      "odometry",
      "twist",
      "ranges",
      "angleMin",
      "angleMax",
      "angleIncrement",
      "rangeMax",
    ],
  });
  /** How far the exchange of positions has come. */
  readonly Conversation = this.objects(Conversation, { publish: ["rounds", "duration"], subscribe: [] });
  /** The robot that sends this says where it is. */
  readonly PositionReport = this.interactions(PositionReport, { publish: true, subscribe: true });
}
