import { UserError } from "../diagnostics/diagnostic.js";
import { Federate } from "../federate/federate.js";
import type { ObjectSet } from "../federate/object-set.js";
import type { HlaObject } from "../federate/store/classes.js";
import type { Untyped } from "../federate/store/dynamic-classes.js";
import { measureSchool } from "./school-measures.js";

type AnySet = ObjectSet<Untyped<HlaObject>, string, string>;

const MEASURES = ["meanDistance", "nearestNeighbourDistance", "polarization", "milling"];

/** Measures how well the objects of one class school, and publishes that with the time of the state it describes. */
export default class Statistics extends Federate {
  /** Late, so that it sees what event-driven federates and sensors make of the same time. */
  static override readonly phase = 8;

  private readonly parameters = this.settings({
    class: { default: "Fish", fixed: true, description: "The class to measure. It needs a position and a heading." },
    into: { default: "SwarmStatistics", fixed: true, description: "The class that gets the measures." },
  });
  private readonly school = this.declare("class", ["position", "heading"], "subscribe");
  private readonly result = this.declare("into", MEASURES, "publish");

  start(): void {
    this.result.create({}, { id: this.parameters.class });
  }

  step(): void {
    Object.assign(this.result.owned[0], measureSchool(this.school.read("position"), this.school.read("heading")));
  }

  private declare(key: "class" | "into", attributes: string[], role: "publish" | "subscribe"): AnySet {
    try {
      const type = this.objectClass(this.parameters[key]);
      for (const name of attributes) {
        const lanes = type.fom.members.find(({ property }) => property === name)?.codec.packed?.lanes;
        const [wanted, kind] = name === "position" ? [2, "a record of x and y"] : [1, "a number"];
        if (lanes !== wanted)
          throw new UserError(`${this.parameters[key]} needs an attribute "${name}" that is ${kind}`);
      }
      return this.objects(type, { [role]: attributes }) as AnySet;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reject(key, error.message);
      return this.objects(this.objectClass("HLAobjectRoot"), {}) as AnySet;
    }
  }
}
