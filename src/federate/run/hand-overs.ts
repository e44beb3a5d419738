import { deserialize } from "node:v8";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { OwnedObjects } from "../sets/owned-objects.js";
import { toRows, type SavedObjects } from "../store/table.js";
import type { Context } from "./context.js";
import { ControlClass } from "./control.js";
import { UNTIMED, type InboxMessage } from "./inbox.js";
import { pack } from "./pack.js";

interface HandOver {
  federate: string;
  objectClass: string;
  objects: Uint8Array;
}

/**
 * Moves objects between federates at an agreed time. HLA's transfers have no timestamp, so the giver divests at once
 * and sends a timestamped note. The taker acquires when that note's time has come.
 */
export class HandOvers {
  /** Set by `declare`, which a viewer and a guest leave out. */
  #note!: ControlClass<HandOver>;
  readonly #awaited = new Set<number>();
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  async declare(): Promise<void> {
    const { session, rti, member, inbox } = this.#context;
    const note = (this.#note = new ControlClass(rti, "HLAinteractionRoot.FusimHandOver"));
    session.listenTo(note, (values, time = UNTIMED) => {
      const { federate, objectClass: className, objects } = values as HandOver;
      if (federate === member.name) inbox.receive({ kind: "handOver", time, className, objects });
    });
    session.listen({
      attributeOwnershipAcquisitionNotification: (object) => void this.#awaited.delete(object),
      attributeOwnershipUnavailable: (object) => {
        if (this.#awaited.has(object))
          throw new UserError("Another federate took an object that was handed to this one.");
      },
    });
    await Promise.all([note.publish(), note.subscribe()]);
  }

  async give(owned: OwnedObjects): Promise<void> {
    const { rti, clock } = this.#context;
    for (const [federate, group] of owned.leaving) {
      if (!this.#note) throw new UserError("It hands objects over, which only the members of a run of fusim can.");
      const objects = [...group].filter((object) => owned.table.holds(object));
      if (objects.length === 0) continue;
      // Dropping takes an object's region out of its memory, which the saved form shares.
      const saved = owned.table.save(toRows(objects.map((object) => object.$row)));
      for (const object of objects) owned.drop(object);
      const attributes = this.#attributesOf(owned);
      await Promise.all(saved.handles.map((each) => rti.unconditionalAttributeOwnershipDivestiture(each, attributes)));
      this.#note.send({ federate, objectClass: owned.table.type.fom.name, objects: pack(saved) }, clock.stamp);
    }
    owned.leaving.clear();
  }

  async take({ className, objects }: Extract<InboxMessage, { kind: "handOver" }>): Promise<void> {
    const { session, rti, declared } = this.#context;
    const owned = declared.owned.find(({ table }) => table.type.fom.name === className);
    if (!owned || !declared.known.some(({ table }) => table.type.fom.name === className)) {
      throw new UserError(`It was handed a ${className}, so its SOM must publish and subscribe to that class.`);
    }
    const saved = deserialize(objects) as SavedObjects;
    const attributes = this.#attributesOf(owned);
    for (const handle of saved.handles) this.#awaited.add(handle);
    await Promise.all(saved.handles.map((each) => rti.attributeOwnershipAcquisitionIfAvailable(each, attributes)));
    await session.until(() => this.#awaited.size === 0);
    await owned.instances.order(saved.handles);
    owned.register();
    const { first, count } = owned.adopt(saved);
    if (owned.initialState)
      for (let row = first; row < first + count; row++) owned.completeState(owned.table.objectAt(row));
  }

  #attributesOf({ objectClass, attributes }: OwnedObjects): number[] {
    return [...attributes, this.#context.rti.getAttributeHandle(objectClass, "HLAprivilegeToDeleteObject")];
  }
}
