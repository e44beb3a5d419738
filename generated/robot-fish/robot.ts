// robot.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, robot-fish.xml

import { Federate } from "fusim/runtime";
import { Fish, RobotFish } from "./objects.js";

/** Publishes and subscribes as robot.xml says. Extend it, and write `step`. */
export abstract class RobotFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: [], subscribe: ["position", "heading", "speed"] });
  /** A replica on two wheels, which the school takes for a fish. */
  readonly RobotFish = this.objects(RobotFish, { publish: ["position", "heading", "speed", "wheels"], subscribe: [] });
}
