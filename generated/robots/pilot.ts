// pilot.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { Federate } from "fusim/runtime";
import { PositionReport, VelocityCommand } from "./interactions.js";
import { Belief, Robot } from "./objects.js";

/** Publishes and subscribes as pilot.xml says. Extend it, and write `step`. */
export abstract class PilotFederate extends Federate {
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
  /** Where the robot of the same id last heard that the other one was. */
  readonly Belief = this.objects(Belief, { publish: ["position", "gap"], subscribe: [] });
  /** Drives the robot that it is directed at. */
  readonly VelocityCommand = this.interactions(VelocityCommand, { publish: true, subscribe: false });
  /** The robot that sends this says where it is. */
  readonly PositionReport = this.interactions(PositionReport, { publish: false, subscribe: true });
}
