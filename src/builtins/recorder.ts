import { UserError } from "../diagnostics/diagnostic.js";
import { Federate, type FederateClass, type Timing } from "../federate/federate.js";
import type { ClassInfo } from "../federate/store/classes.js";
import { findClass } from "../omt/lookup.js";
import type { ObjectModel } from "../omt/model.js";
import { watchEnds } from "./ends.js";
import { ownClasses } from "./own-classes.js";

/** One object at one time, or one interaction, whose `id` is its sender's. The other keys are the FOM's. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- A test should not have to cast what it reads.
export type Row = { readonly time: number; readonly id: string } & Readonly<Record<string, any>>;

/** What a run published, in the order and at the times that a log would have it. */
export interface Recording {
  objects(className: string): Row[];
  /** The objects that exist at a time, each with its latest row. Default: at the run's end. */
  alive(className: string, time?: number): Row[];
  /** The `time` and `id` of each object that was deleted. The time is the first at which it is gone. */
  ended(className: string): Row[];
  interactions(className: string): Row[];
}

/** A federate that keeps in memory all that the others publish, for tests. */
export function recorder(): { type: FederateClass; recording: Recording } {
  /** By class. */
  const recorded = new Map<string, { rows: Row[]; ends: Row[] }>();
  let model: ObjectModel;

  class Recorder extends Federate {
    static override readonly timing: Timing = "observer";

    readonly #classes = ownClasses((model = this.fom));
    readonly #objectSets = this.#classes.objects.map(({ name }) => {
      const type = this.objectClass(name);
      const objects = this.objects(type, { subscribe: type.fom.members.map(({ property }) => property) });
      return { type, objects, takeEnded: watchEnds(objects) };
    });
    readonly #interactionSets = this.#classes.interactions.map(({ name }) =>
      this.interactions(this.interactionClass(name), { subscribe: true }),
    );

    start(): void {
      for (const { name } of Object.values(this.#classes).flat()) recorded.set(name, { rows: [], ends: [] });
    }

    step(): void {
      for (const { type, objects, takeEnded } of this.#objectSets) {
        const { rows, ends } = recordOf(type.fom);
        if (objects.changed) for (const object of objects.all) rows.push(rowOf(type.fom, this.time, object.id, object));
        for (const id of takeEnded()) ends.push({ time: this.time, id });
      }
      for (const { type, received } of this.#interactionSets)
        for (const each of received) recordOf(type.fom).rows.push(rowOf(type.fom, each.time, each.sender, each));
    }
  }

  const recordOf = ({ name }: { name: string }): { rows: Row[]; ends: Row[] } => {
    const found = recorded.get(name);
    if (!found) throw new UserError(`${name} is not recorded: it has no attributes, or it is not the model's own.`);
    return found;
  };
  const objects = (name: string): Row[] => recordOf(findClass(model.objectClasses, name)).rows;
  const ended = (name: string): Row[] => recordOf(findClass(model.objectClasses, name)).ends;
  const interactions = (name: string): Row[] => recordOf(findClass(model.interactionClasses, name)).rows;
  const alive = (name: string, time = Infinity): Row[] => {
    const latest = (list: Row[]): number => list.findLast((row) => row.time <= time)?.time ?? -1;
    const last = latest(objects(name));
    // Every end is a change, after which all that remain have rows.
    return latest(ended(name)) > last ? [] : objects(name).filter((row) => row.time === last);
  };
  return { type: Recorder, recording: { objects, alive, ended, interactions } };
}

function rowOf({ members }: ClassInfo, time: number, id: string, source: Readonly<Record<string, unknown>>): Row {
  return { time, id, ...Object.fromEntries(members.map(({ property }) => [property, source[property]])) };
}
