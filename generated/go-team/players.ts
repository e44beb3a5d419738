// players.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: go-team.xml

import { Federate } from "fusim/runtime";
import { GoCommand } from "./interactions.js";

/** Publishes and subscribes as players.xml says. Extend it, and write `step`. */
export abstract class PlayersFederate extends Federate {
  /** What a person does on their page. It is a live command, so the run keeps it. */
  readonly GoCommand = this.interactions(GoCommand, { publish: false, subscribe: true });
}
