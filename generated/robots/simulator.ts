// simulator.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { Federate } from "fusim/runtime";
import { VelocityCommand } from "./interactions.js";
import { Robot } from "./objects.js";

/** Publishes and subscribes as simulator.xml says. Extend it, and write `step`. */
export abstract class SimulatorFederate extends Federate {
  /** A round robot on two wheels. The ids are robot_0, robot_1 and so on. */
  readonly Robot = this.objects(Robot, {
    publish: [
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
    subscribe: [],
  });
  /** Drives the robot that it is directed at. */
  readonly VelocityCommand = this.interactions(VelocityCommand, { publish: false, subscribe: true });
}
