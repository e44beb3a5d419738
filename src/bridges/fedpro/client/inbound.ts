import { reasonOf } from "../../../rti/exceptions.js";
import type { Message } from "../../../rti/messages.js";
import { batchOfOne } from "../../../rti/shared/batches.js";
import { federateCallbacks } from "../../../rti/table/callbacks.js";
import { RECEIVE, RELIABLE } from "../../../rti/vocabulary.js";
import type { RemoteCallback } from "../mapping/callbacks.js";
import type { Arguments } from "../mapping/codecs.js";
import { UnknownHandle } from "../mapping/handles.js";
import { handleIn } from "../mapping/protobuf.js";
import { readArguments } from "../mapping/rows.js";
import type { RemoteRti } from "./remote-rti.js";

/** What the ambassador's callbacks have, and some of the protocol's lack. */
const DEFAULTS: Arguments = {
  sentOrder: RECEIVE,
  receivedOrder: RECEIVE,
  transportation: RELIABLE,
  detail: "",
  strictly: false,
};

const argumentNames = new Map(Object.entries(federateCallbacks).map(([name, { args }]) => [name, Object.keys(args)]));

export interface InboundHooks {
  deliver(messages: readonly Message[]): void;
  /** Resolves when the RTI has given the handles of the instances being registered, if there are any. */
  registered(): Promise<void> | undefined;
  /** Sees a callback just before it is queued, and may keep it from the federate. */
  passes(name: string, args: Arguments): boolean;
}

/** Turns the RTI's callbacks into the ambassador's, and keeps them in order with the answers to its calls. */
export class Inbound {
  /** While it is set, callbacks wait. */
  isHeld = false;
  readonly #waiting = new Set<RemoteCallback | Message>();
  #ready: Message[] = [];
  #isBlocked = false;
  readonly #rti: RemoteRti;
  readonly #hooks: InboundHooks;

  constructor(rti: RemoteRti, hooks: InboundHooks) {
    this.#rti = rti;
    this.#hooks = hooks;
  }

  add(item: RemoteCallback | Message): void {
    this.#waiting.add(item);
    this.#work();
  }

  /** Puts a message before all that wait. */
  tell(name: string, ...args: unknown[]): void {
    if (this.#ready.push({ name, args }) === 1) queueMicrotask(() => this.flush());
  }

  release(): void {
    this.isHeld = false;
    this.#work();
  }

  flush(): void {
    if (this.#ready.length > 0) this.#hooks.deliver(this.#ready.splice(0));
  }

  #work(): void {
    for (const item of this.#waiting) {
      if (this.isHeld || this.#isBlocked) return;
      try {
        if ("args" in item) this.tell(item.name, ...item.args);
        else this.#translate(item);
      } catch (error) {
        if (!(error instanceof UnknownHandle)) return this.#fail(item.name, error);
        const [{ coding, bytes }, { federates, objects }] = [error, this.#rti.handles];
        const wait = coding === federates ? this.#meet(bytes) : coding === objects && this.#hooks.registered();
        // Otherwise it has crossed the deletion of its instance.
        if (wait) return this.#block(wait, item.name);
      }
      this.#waiting.delete(item);
    }
  }

  #block(wait: Promise<void>, callback: string): void {
    this.#isBlocked = true;
    const unblock = (): void => {
      this.#isBlocked = false;
      this.#work();
    };
    wait.then(unblock, (error) => this.#fail(callback, error));
  }

  #fail(callback: string, error: unknown): void {
    this.isHeld = true;
    this.#rti.session.end(`The RTI's callback ${callback} cannot be decoded: ${reasonOf(error).replace(/\.$/, "")}.`);
  }

  /** The ambassador answers `getFederateName` by itself, so it needs the name before the callback. */
  async #meet(federate: Uint8Array): Promise<void> {
    const { federates } = this.#rti.handles;
    const response = await this.#rti.ask("getFederateName", { federate }).catch(() => undefined);
    const local = federates.set(federates.size + 1, federate);
    this.tell("federateJoined", local, response?.text(1) ?? `HLAfederate${local}`);
  }

  #translate(callback: RemoteCallback): void {
    const { handles } = this.#rti;
    let { name } = callback;
    if (name === "discoverObjectInstance") {
      const remote = handleIn(callback.message, 1);
      const objectClass = handles.objectClasses.numberOf(handleIn(callback.message, 2));
      if (objectClass === undefined) return;
      handles.know(handles.objects.numberOf(remote) ?? handles.newHandle(), remote, objectClass);
    }
    const args = readArguments(callback.message, callback, this.#rti);
    if (!this.#hooks.passes(name, args)) return;
    if (name === "removeObjectInstance") handles.forget(args.object as number);
    if (name === "flushQueueGrant") name = "timeAdvanceGrant";
    if (name === "reflectAttributeValues") {
      name = "reflectBatch";
      args.batch = batchOfOne(args.object as number, args.values as Map<number, Uint8Array>);
    }
    const tell = (): void => this.tell(name, ...argumentNames.get(name)!.map((each) => args[each] ?? DEFAULTS[each]));
    // The answers to an ownership query name several attributes at once.
    if (Array.isArray(args.attribute)) for (args.attribute of args.attribute) tell();
    else tell();
  }
}
