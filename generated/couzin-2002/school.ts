// school.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2002.xml

import { Federate } from "fusim/runtime";
import { Fish } from "./objects.js";

/** Publishes and subscribes as school.xml says. Extend it, and write `step`. */
export abstract class SchoolFederate extends Federate {
  /** A member of the school. */
  readonly Fish = this.objects(Fish, { publish: ["position", "heading"], subscribe: ["position", "heading"] });
}
