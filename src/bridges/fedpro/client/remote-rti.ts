import { RtiException } from "../../../rti/exceptions.js";
import type { Catalogue } from "../../../rti/shared/catalogue.js";
import type { RemoteCallback } from "../mapping/callbacks.js";
import { decodeResponse, formOf } from "../mapping/calls.js";
import type { Arguments, Dialect } from "../mapping/codecs.js";
import type { HandleCoding } from "../mapping/handles.js";
import { handleIn, type ProtobufFields } from "../mapping/protobuf.js";
import { type MessageLayout, writeMessage } from "../mapping/rows.js";
import { HandleTable, RemoteHandles } from "./handles.js";
import type { ClientSession } from "./session.js";

type Answer = (response: ProtobufFields | RtiException, form: MessageLayout) => void;

/** The RTI at the other end of a session: makes calls to it, and looks up its handles. */
export class RemoteRti implements Dialect {
  wholeTime = false;
  handles = new RemoteHandles();
  /** Set while the federate is joined. */
  catalogue: Catalogue | undefined;
  /** While the link makes calls of its own, this takes the callbacks that answer them. */
  intercept: ((callback: RemoteCallback) => boolean) | undefined;

  constructor(readonly session: ClientSession) {}

  handlesFor(argument: string, args: Arguments): HandleCoding {
    return this.handles.of(argument, args);
  }

  /** Throws if the call cannot be encoded. */
  call(service: string, args: Arguments, answer: Answer = () => {}): void {
    const form = formOf(service, args);
    const request = writeMessage(form.number, form.fields, args, this);
    this.session.call(request, (bytes) => answer(decodeResponse(form, bytes), form));
  }

  /** It stays pending if the session ends first. */
  ask(service: string, args: Arguments = {}): Promise<ProtobufFields> {
    return new Promise((resolve, reject) =>
      this.call(service, args, (response) => (response instanceof RtiException ? reject(response) : resolve(response))),
    );
  }

  async handle(service: string, args: Arguments): Promise<Uint8Array> {
    return handleIn(await this.ask(service, args), 1);
  }

  /** Enters a handle in a table, if the RTI knows the name. A call that needs it fails later. */
  async lookUp(table: HandleTable, local: number, service: string, args: Arguments): Promise<void> {
    try {
      table.set(local, await this.handle(service, args));
    } catch (error) {
      if (!(error instanceof RtiException)) throw error;
    }
  }

  /** Looks up the classes that a call is the first to name. Only those come in callbacks. */
  lookUpClasses({ objectClass, interactionClass, interactionClasses }: Arguments): Promise<unknown> | undefined {
    const { attributes, parameters } = this.handles;
    let lookUps: Promise<void>[] | undefined;
    if (objectClass !== undefined && !attributes.has(objectClass as number))
      lookUps = [this.#lookUpClass("Object", objectClass as number)];
    for (const each of (interactionClasses ?? (interactionClass ? [interactionClass] : [])) as number[])
      if (!parameters.has(each)) (lookUps ??= []).push(this.#lookUpClass("Interaction", each));
    return lookUps && Promise.all(lookUps);
  }

  async #lookUpClass(kind: "Object" | "Interaction", local: number): Promise<void> {
    const { handles, catalogue } = this;
    const isObject = kind === "Object";
    const { name, members } = catalogue![isObject ? "objects" : "interactions"].get(local);
    const remote = await this.handle(`get${kind}ClassHandle`, { name }).catch((error: RtiException) => {
      if (error.name !== "NameNotFound") throw error;
      throw new RtiException(`${kind}ClassNotDefined`, `The federation's FOM has no class ${name}.`);
    });
    const table = new HandleTable(isObject ? "AttributeNotDefined" : "InteractionParameterNotDefined");
    const lookUpMember = ({ handle, name }: { handle: number; name: string }): Promise<void> =>
      isObject
        ? this.lookUp(table, handle, "getAttributeHandle", { objectClass: remote, name })
        : this.lookUp(table, handle, "getParameterHandle", { interactionClass: remote, name });
    await Promise.all(Array.from(members.values(), lookUpMember));
    (isObject ? handles.objectClasses : handles.interactionClasses).set(local, remote);
    (isObject ? handles.attributes : handles.parameters).set(local, table);
  }
}
