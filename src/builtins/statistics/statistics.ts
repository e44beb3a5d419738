import { UserError } from "../../diagnostics/diagnostic.js";
import { Federate } from "../../federate/federate.js";
import type { ObjectSet } from "../../federate/object-set.js";
import { readArena } from "../../federate/read-tank.js";
import { federateServices } from "../../federate/services.js";
import type { HlaObject, ObjectClass } from "../../federate/store/classes.js";
import type { Untyped } from "../../federate/store/dynamic-classes.js";
import { entryNamed, sectionAt } from "../../settings/section.js";
import { measureSchool } from "./school-measures.js";

type AnySet = ObjectSet<Untyped<HlaObject>, string, string>;

const MEASURES = ["meanDistance", "nearestNeighbourDistance", "polarization", "milling"];
/** With these, a class that has a flat position and heading is in three dimensions too. */
const OPTIONAL = ["z", "pitch"];
/** How many numbers an attribute may hold, where that is not just one. */
const KINDS: Record<string, readonly [lanes: number[], text: string]> = {
  position: [[2, 3], "a record of x and y, or of x, y and z"],
  heading: [[1, 2, 3], "an angle or a direction"],
};

/** Measures how well the objects of one class school, and publishes that with the time of the state it describes. */
export default class Statistics extends Federate {
  /** Late, so that it sees what event-driven federates and sensors make of the same time. */
  static override readonly phase = 8;

  readonly #parameters = this.settings({
    class: { default: "Fish", fixed: true, description: "The class to measure. It needs a position and a heading." },
    into: { default: "SwarmStatistics", fixed: true, description: "The class that gets the measures." },
  });
  readonly #period = isTankPeriodic() ? readArena().period : undefined;
  readonly #school = this.#declare("class", ["position", "heading"], "subscribe");
  readonly #lanes = lanesOf(this.#school.type);
  readonly #result = this.#declare("into", MEASURES, "publish");

  constructor() {
    super();
    // A measure is NaN where there are too few to measure, or where the model has written one.
    federateServices().allowNaN();
  }

  start(): void {
    this.#result.create({}, { id: this.#parameters.class });
  }

  step(): void {
    const school = this.#school;
    const [heights, pitches] = OPTIONAL.map((name) => (this.#lanes[name] === 1 ? school.read(name) : undefined));
    const space = { dimensions: this.#lanes.position, period: this.#period, heights, pitches };
    const measures = measureSchool(school.read("position"), school.read("heading"), space, this.random);
    Object.assign(this.#result.owned[0], measures);
  }

  #declare(key: "class" | "into", attributes: string[], role: "publish" | "subscribe"): AnySet {
    try {
      const type = this.objectClass(this.#parameters[key]);
      const lanes = lanesOf(type);
      for (const name of attributes) {
        const [wanted, kind] = KINDS[name] ?? [[1], "a number"];
        if (!wanted.includes(lanes[name]))
          throw new UserError(`${this.#parameters[key]} needs an attribute "${name}" that is ${kind}`);
      }
      const more = role === "subscribe" ? OPTIONAL.filter((name) => lanes[name] === 1) : [];
      return this.objects(type, { [role]: [...attributes, ...more] }) as AnySet;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reject(key, error.message);
      return this.objects(this.objectClass("HLAobjectRoot"), {}) as AnySet;
    }
  }
}

/** How many numbers each attribute holds. */
function lanesOf({ fom }: ObjectClass): Record<string, number> {
  return Object.fromEntries(fom.members.map(({ property, codec }) => [property, codec.packed?.lanes ?? 0]));
}

function isTankPeriodic(): boolean {
  const shape = entryNamed(sectionAt(federateServices().plan.settings, "tank"), "shape");
  return shape?.text.trim().toLowerCase() === "periodic";
}
