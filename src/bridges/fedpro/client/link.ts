import type { Source } from "../../../diagnostics/diagnostic.js";
import type { Batch } from "../../../rti/batch.js";
import { reasonOf, RtiException } from "../../../rti/exceptions.js";
import type { Link, LinkListener, Message } from "../../../rti/messages.js";
import { type ServiceName, services } from "../../../rti/services.js";
import { valuesOfRow } from "../../../rti/shared/batches.js";
import { advances } from "../../../rti/shared/clock.js";
import type { Fdd } from "../../../rti/vocabulary.js";
import { Gate } from "../../../transport/gate.js";
import { limits } from "../limits.js";
import { decodeCallback } from "../mapping/callbacks.js";
import type { Arguments } from "../mapping/codecs.js";
import { joinRemote, OWN_FEDERATE } from "./admission.js";
import { Inbound } from "./inbound.js";
import { OwnHandles } from "./own-handles.js";
import type { RemoteRti } from "./remote-rti.js";

/** Calls that wait for their turn, past which the link is congested. */
const MOST_WAITING_CALLS = 10_000;
/** How long a link that closes waits for the answers to its last calls. */
const CLOSE_MILLISECONDS = 10_000;
const ADVISORY_SWITCH = /^(en|dis)able(\w)(\w+Advisory)Switch$/;
/** These name no instance or region whose handle may still be on its way. */
const NEED_NO_HANDLE = /^(register(Named)?ObjectInstances?|createRegion)$/;

const argumentNames = new Map(Object.entries(services).map(([name, { args }]) => [name, Object.keys(args)]));

/** A call of the ambassador's, with its arguments by name. */
interface Call {
  readonly name: ServiceName;
  readonly args: Arguments;
  /** What the ambassador gets, if it waits for an answer. */
  answer?: Message;
}

/** What the ambassador gave for a save. A standard RTI keeps none of it. */
interface Saved {
  readonly state: unknown;
  readonly mirror: unknown;
  readonly isAdvancing: boolean;
  readonly objects: readonly (readonly [local: number, remote: Uint8Array, objectClass: number])[];
}

/** A link to any RTI that serves the Federate Protocol. It turns the ambassador's calls into the standard's. */
export class FedproLink implements Link {
  readonly isStandard = true;
  readonly #rti: RemoteRti;
  readonly #inbound: Inbound;
  readonly #waiting = new Set<Call>();
  readonly #unanswered = new Set<Call>();
  readonly #emptied = new Gate();
  /** By federation, the modules that this link tried to create it with. */
  readonly #created = new Map<unknown, { modules: readonly Source[]; isWhole: boolean }>();
  readonly #saves = new Map<unknown, Saved>();
  /** The calls that crossed the start of a save. The federate has gone on, and counts them as sent. */
  readonly #afterSave: (() => void)[] = [];
  #saveLabel: unknown;
  #fdd: Fdd | undefined;
  #own: OwnHandles;
  #listener: LinkListener | undefined;
  #isBlocked = false;
  #isAdvancing = false;
  #closing: Promise<void> | undefined;

  constructor(rti: RemoteRti) {
    this.#rti = rti;
    this.#own = new OwnHandles(rti);
    this.#inbound = new Inbound(rti, {
      deliver: (messages) => this.#listener?.receive(messages),
      registered: () => this.#own.given(),
      passes: (name, args) => this.#follow(name, args),
    });
    rti.session.onCallback = (request) => {
      const callback = decodeCallback(request);
      if (callback?.name === "connectionLost") rti.session.end(callback.message.text(1));
      else if (callback && !rti.intercept?.(callback)) this.#inbound.add(callback);
    };
    rti.session.onLost = (reason) => {
      this.#waiting.clear();
      this.#emptied.open();
      queueMicrotask(() => {
        this.#inbound.flush();
        if (!this.#closing) this.#listener?.lost(reason);
      });
    };
  }

  listen(listener: LinkListener): void {
    this.#listener = listener;
    const { ended } = this.#rti.session;
    if (ended !== undefined) queueMicrotask(() => listener.lost(ended));
  }

  send(calls: readonly Message[]): void {
    if (this.#rti.session.ended !== undefined) return;
    for (const { name, args } of calls) {
      if (name === "noteFailure" || name === "reportCall") continue;
      const call: Call = { name: name as ServiceName, args: {} };
      argumentNames.get(name)!.forEach((each, index) => (call.args[each] = args[index]));
      if (services[call.name].answered) this.#unanswered.add(call);
      this.#waiting.add(call);
    }
    this.#work();
  }

  get congested(): boolean {
    return this.#rti.session.openBytes >= limits.fullBytes || this.#waiting.size >= MOST_WAITING_CALLS;
  }

  async drained(): Promise<void> {
    if (this.congested) await this.#allAnswered();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    const { session } = this.#rti;
    const timer = setTimeout(() => session.end("The RTI did not answer."), CLOSE_MILLISECONDS);
    await this.#allAnswered();
    if (session.ended === undefined && !this.#rti.catalogue) this.#rti.call("disconnect", {});
    await this.#allAnswered();
    clearTimeout(timer);
    await session.terminate();
  }

  async #allAnswered(): Promise<void> {
    const { session } = this.#rti;
    while (session.ended === undefined && (this.#waiting.size > 0 || session.hasOpenCalls))
      await (this.#waiting.size > 0 ? this.#emptied : session.idle).wait();
  }

  /** Sends calls without waiting for answers, until one needs a handle that the RTI has yet to give. */
  #work(): void {
    if (this.#isBlocked) return;
    for (const call of this.#waiting) {
      try {
        const needed = this.#needs(call);
        const wait = needed ?? this.#perform(call);
        if (wait) return this.#block(call, wait, needed !== undefined);
      } catch (error) {
        this.#fail(call, error);
      }
      this.#waiting.delete(call);
    }
    this.#rti.session.flush();
    this.#emptied.open();
  }

  #block(call: Call, wait: Promise<unknown>, triesAgain: boolean): void {
    this.#isBlocked = true;
    this.#rti.session.flush();
    void wait
      .catch((error) => {
        triesAgain = false;
        this.#fail(call, error);
      })
      .then(() => {
        if (!triesAgain) this.#waiting.delete(call);
        this.#isBlocked = false;
        this.#work();
      });
  }

  #needs({ name, args }: Call): Promise<unknown> | undefined {
    const { session, catalogue } = this.#rti;
    if (name === "retract" && session.hasOpenCalls) return session.idle.wait();
    const given = this.#own.given();
    if (given && !NEED_NO_HANDLE.test(name)) return given;
    return catalogue && this.#rti.lookUpClasses(args);
  }

  #perform(call: Call): Promise<unknown> | void {
    const { name, args } = call;
    switch (name) {
      case "updateBatch":
        return (args.batch as Batch).objects.forEach((object, row) => {
          const { tag, time, retraction } = args;
          const values = valuesOfRow(args.batch as Batch, row);
          this.#call(call, "updateAttributeValues", { object, values, tag, time, retraction });
        });
      case "deleteObjectInstance":
      case "deleteObjectInstances":
        for (const object of (args.objects ?? [args.object]) as number[]) {
          this.#call(call, "deleteObjectInstance", { ...args, object: this.#rti.handles.objects.bytesOf(object) });
          this.#own.deleted({ ...args, object });
        }
        return;
      case "registerObjectInstance":
      case "registerObjectInstanceWithRegions":
      case "createRegion":
        return this.#make(call, name, args);
      case "registerNamedObjectInstance":
        return this.#registerNamed(call, [args.object as number], [args.name as string]);
      case "registerObjectInstances":
        return this.#registerNamed(call, args.objects as number[], args.names as string[]);
      case "retract":
        return this.#own
          .retracted(args.retraction as number)
          .forEach((retraction) => this.#call(call, name, { retraction }));
      case "joinFederationExecution":
        return this.#join(call);
      case "createFederationExecution":
        this.#created.set(args.federation, { modules: args.modules as Source[], isWhole: false });
        break;
      case "federateSaveComplete": {
        const { handles } = this.#rti;
        const objects = handles.objects.entries().map((each) => [...each, handles.classOf.get(each[0])!] as const);
        const { state, mirror } = args;
        this.#saves.set(this.#saveLabel, { state, mirror, objects, isAdvancing: this.#isAdvancing });
        break;
      }
      case "synchronizationPointAchieved":
        args.successfully ??= true;
        break;
      case "queryAttributeOwnership":
        args.attributes = [args.attribute];
        break;
      case "setRangeBounds":
        args.range = args;
        break;
      default: {
        if (name in advances) this.#isAdvancing = true;
        if (args.attributes && args.regions) args.pairs = [args];
        const [, verb, initial, rest] = (name.endsWith("AdvisorySwitch") && ADVISORY_SWITCH.exec(name)) || [];
        if (verb) return this.#call(call, "setSwitch", { name: initial.toLowerCase() + rest, on: verb === "en" });
      }
    }
    this.#call(call, name, args);
  }

  #call(call: Call, service: string, args: Arguments): void {
    this.#rti.call(service, args, (response, { result }) => {
      if (response instanceof RtiException) {
        if (response.name !== "SaveInProgress" || services[call.name].answered) return this.#fail(call, response);
        return void this.#afterSave.push(() => this.#call(call, service, args));
      }
      if (result?.type === "retractionIfAny" && args.retraction !== undefined) this.#own.sent(args, response);
      if (!services[call.name].answered) return;
      if (service === "createFederationExecution") this.#created.get(args.federation)!.isWhole = true;
      if (service === "resignFederationExecution") this.#left();
      if (service === "deleteRegion") this.#rti.handles.regions.delete(args.region as number);
      if (service === "localDeleteObjectInstance") this.#forget(args.object as number);
      this.#answer(call, { name: "returned", args: [result?.codec.read(response, 1, { dialect: this.#rti, args })] });
    });
  }

  #make(call: Call, service: string, args: Arguments): void {
    this.#own.make(service, args, (error) => {
      if (args.object !== undefined) this.#forget(args.object as number);
      const isTaken = service !== call.name && error.name === "ObjectInstanceNameNotReserved";
      const why = `Another object instance is called "${args.reservedName}".`;
      this.#fail(call, isTaken ? new RtiException("ObjectInstanceNameInUse", why) : error);
    });
  }

  async #registerNamed(call: Call, objects: readonly number[], names: readonly string[]): Promise<void> {
    const { objectClass } = call.args;
    await this.#own.reserve(objects, names);
    objects.forEach((object, index) =>
      this.#make(call, "registerObjectInstance", { object, objectClass, reservedName: names[index] }),
    );
  }

  async #join(call: Call): Promise<void> {
    const { args } = call;
    if (this.#rti.catalogue) return this.#call(call, call.name, args);
    while (this.#rti.session.hasOpenCalls) await this.#rti.session.idle.wait();
    const { modules = [], isWhole = false } = this.#created.get(args.federation) ?? {};
    const added = ((args.additionalModules ?? []) as Source[]).filter(
      ({ text }) => !modules.some((known) => known.text === text),
    );
    this.#created.delete(args.federation);
    this.#inbound.isHeld = true;
    try {
      const admission = await joinRemote(this.#rti, args, [...modules, ...added], isWhole);
      this.#fdd = admission.fdd;
      this.#own = new OwnHandles(this.#rti);
      this.#unanswered.delete(call);
      this.#inbound.tell("returned", admission);
    } finally {
      this.#inbound.release();
    }
  }

  #left(): void {
    this.#rti.catalogue = undefined;
    this.#saves.clear();
  }

  #forget(object: number): void {
    this.#rti.handles.forget(object);
    this.#inbound.add({ name: "instanceForgotten", args: [object] });
  }

  #follow(name: string, args: Arguments): boolean {
    if (name === "timeAdvanceGrant" || name === "flushQueueGrant") {
      if (!this.#isAdvancing) throw new Error("this federate has asked for no time");
      this.#isAdvancing = false;
      this.#own.granted(args.time as number);
    } else if (name === "federateResigned") this.#left();
    else if (name === "initiateFederateSave") this.#saveLabel = args.label;
    else if (name === "federationSaved" || name === "federationNotSaved")
      for (const again of this.#afterSave.splice(0)) again();
    else if (name === "initiateFederateRestore") return this.#restore(args);
    return true;
  }

  /** Only a save that this link took part in can be restored, since its numbers for the RTI's handles are its own. */
  #restore(args: Arguments): boolean {
    const saved = args.federate === OWN_FEDERATE ? this.#saves.get(args.label) : undefined;
    if (!saved) {
      this.#rti.call("federateRestoreNotComplete", {});
      return false;
    }
    for (const known of saved.objects) this.#rti.handles.know(...known);
    this.#inbound.tell("restoreMirror", saved.mirror, this.#fdd, OWN_FEDERATE);
    args.state = saved.state;
    this.#isAdvancing = saved.isAdvancing;
    return true;
  }

  #fail(call: Call, error: unknown): void {
    const failure = [error instanceof RtiException ? error.name : "RTIinternalError", reasonOf(error)];
    if (services[call.name].answered) this.#answer(call, { name: "failed", args: failure });
    else this.#inbound.add({ name: "serviceFailed", args: [call.name, ...failure] });
  }

  /** The ambassador takes its answers in the order of its calls. */
  #answer(call: Call, answer: Message): void {
    call.answer = answer;
    for (const oldest of this.#unanswered) {
      if (!oldest.answer) return;
      this.#unanswered.delete(oldest);
      this.#inbound.add(oldest.answer);
    }
  }
}
