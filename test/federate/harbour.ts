import { Federate } from "fusim";
import { simulate } from "fusim/testing";

const BOAT = ["x", "label"];

/** Publishes and subscribes to boats, horns and hails. */
export class Sailor extends Federate {
  Boat = this.objects(this.objectClass("Boat"), { publish: BOAT, subscribe: BOAT });
  Horn = this.interactions(this.interactionClass("Horn"), { publish: true, subscribe: true });
  Hail = this.interactions(this.interactionClass("Hail"), { publish: true, subscribe: true });
}

/** A sailor with these methods, and these static members. */
export function sailor(methods, statics = {}) {
  const type = Object.assign(class extends Sailor {}, statics);
  Object.assign(type.prototype, methods);
  return type;
}

/** Runs federates in the harbour, at one step per second. */
export function harbour(federates, steps, set = {}) {
  return simulate({ foms: [new URL("harbour.xml", import.meta.url)], federates, steps, set: { step: "1 s", ...set } });
}

/** A boat of this id that sails one unit per step. */
export const sailing = (id, more = {}) =>
  sailor({
    start() {
      this.Boat.create({ x: 0 }, { id });
    },
    step(dt) {
      for (const boat of this.Boat.owned) boat.x += dt;
    },
    ...more,
  });

export const track = (run, id) => run.objects("Boat").flatMap((row) => (row.id === id ? [[row.time, row.x]] : []));
