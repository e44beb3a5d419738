import { type ExceptionName, refuse, RtiException, throwLater } from "../rti/exceptions.js";
import type { Link, Message } from "../rti/messages.js";
import { type CallbackArguments, callbacks, type ServiceName, services } from "../rti/services.js";
import { filterRows, valuesOfRow } from "../rti/shared/batches.js";
import { notices } from "../rti/table/callbacks.js";
import type { Callback, ServiceEntry } from "../rti/table/declare.js";
import { executionServices } from "../rti/table/services.js";
import { type JoinResult, BEST_EFFORT } from "../rti/vocabulary.js";
import { takeArguments } from "./arguments.js";
import { atCall, onCallback, onReturn } from "./mirror-updates.js";
import type { FederateAmbassador } from "./federate-ambassador.js";
import { Mirror } from "./mirror.js";
import { CallReporter } from "./call-reporter.js";
import { CallQueue } from "./call-queue.js";

type Methods = Record<string, ((...args: unknown[]) => void) | undefined>;

export interface AmbassadorOptions {
  /** With `HLA_EVOKED`, callbacks wait for `evokeCallback`. By default they are made as they arrive. */
  readonly callbackModel?: "HLA_IMMEDIATE" | "HLA_EVOKED";
  /** A call that has an answer then waits for a save to end, instead of failing with `SaveInProgress`. */
  readonly waitsOutSaves?: boolean;
}

/** One connection to the RTI: it checks and sends calls, and turns frames into callbacks. */
export class AmbassadorCore {
  readonly outbox: CallQueue;
  readonly reporter: CallReporter;
  /** Called when the MOM starts to want reports. Without it, the ambassador's user does the reporting. */
  onReporting: (() => void) | undefined;
  mirror: Mirror | undefined;
  /** Why the link is closed, once it is. */
  closed: string | undefined;
  enabled = true;
  inCallback = false;
  /** How many saves and restores have failed. */
  failures = 0;
  /** Called when a callback arrives that must wait. */
  onWaiting: (() => void) | undefined;
  #busy: "SaveInProgress" | "RestoreInProgress" | undefined;
  #beforeRestore: Mirror | undefined;
  #waiting: Message[] = [];
  #next = 0;
  #wasResigned = false;
  readonly #afterSave: (() => void)[] = [];
  readonly #federate: FederateAmbassador;
  readonly #evoked: boolean;
  readonly #waitsOutSaves: boolean;

  constructor(
    readonly link: Link,
    federate: FederateAmbassador,
    { callbackModel, waitsOutSaves = false }: AmbassadorOptions,
  ) {
    this.#federate = federate;
    this.#evoked = callbackModel === "HLA_EVOKED";
    this.#waitsOutSaves = waitsOutSaves;
    this.outbox = new CallQueue(link);
    this.reporter = new CallReporter(this.outbox);
    link.listen({ receive: (frame) => this.#receive(frame), lost: (reason) => this.#lost(reason) });
  }

  checkConnected(): void {
    if (this.closed !== undefined) refuse("NotConnected", this.closed);
  }

  joined(): Mirror {
    this.checkConnected();
    return this.mirror ?? refuse("FederateNotExecutionMember", "This federate has not joined a federation.");
  }

  /** The mirror, for a service that a save or a restore rules out. */
  active(): Mirror {
    const mirror = this.joined();
    if (this.#busy === "SaveInProgress") refuse(this.#busy, "Wait for federationSaved or federationNotSaved.");
    if (this.#busy === "RestoreInProgress") refuse(this.#busy, "Wait for federationRestored or federationNotRestored.");
    return mirror;
  }

  /** Checks and queues a call that has no answer. */
  tell(name: ServiceName, given: readonly unknown[]): void {
    this.outbox.queue(name, this.#prepare(name, given));
  }

  ask(name: ServiceName, given: readonly unknown[]): Promise<unknown> {
    if (this.#mustWaitForSave(name))
      return new Promise<void>((resolve) => this.#afterSave.push(resolve)).then(() => this.ask(name, given));
    return new Promise((resolve, reject) => {
      const args = this.#prepare(name, given);
      const { mirror } = this;
      const returned = (result: unknown): void => {
        if (name === "joinFederationExecution") this.mirror = Mirror.joined(result as JoinResult);
        else if (name === "resignFederationExecution") this.#leave();
        else (onReturn as Methods)[name]?.(mirror, result, ...args);
        resolve(result);
      };
      // Another RTI refuses a call that was on its way when a save began.
      const failed = (error: RtiException): void =>
        error.name === "SaveInProgress" && this.#mustWaitForSave(name) ? resolve(this.ask(name, given)) : reject(error);
      this.outbox.ask(name, args, { resolve: returned, reject: failed });
    });
  }

  #mustWaitForSave(name: ServiceName): boolean {
    return this.#waitsOutSaves && this.#busy === "SaveInProgress" && !(services[name] as ServiceEntry).anytime;
  }

  get hasWaiting(): boolean {
    return this.#next < this.#waiting.length;
  }

  /** Delivers the oldest callback that waits, if callbacks are enabled. */
  deliverOne(): boolean {
    if (!this.enabled || !this.hasWaiting) return false;
    const message = this.#waiting[this.#next++];
    if (this.#next * 2 >= this.#waiting.length) {
      this.#waiting = this.#waiting.slice(this.#next);
      this.#next = 0;
    }
    this.#deliver(message);
    return true;
  }

  /** Catches up after callbacks were disabled. */
  resume(): void {
    if (this.#evoked) this.onWaiting?.();
    else while (!this.inCallback && this.deliverOne());
  }

  close(reason: string): void {
    this.closed = reason;
    this.#leave();
    this.outbox.abandon(reason);
    this.onWaiting?.();
  }

  #prepare(name: ServiceName, given: readonly unknown[]): unknown[] {
    const service: ServiceEntry = services[name];
    if (name in executionServices) this.checkConnected();
    else if (service.anytime) this.joined();
    else this.active();
    const args = takeArguments(name, service, given);
    (atCall as Methods)[name]?.(this.mirror, ...args);
    return args;
  }

  #leave(): void {
    this.mirror = this.#beforeRestore = this.#busy = undefined;
    this.reporter.calls = this.reporter.exceptions = false;
    for (const resume of this.#afterSave.splice(0)) resume();
    this.#waiting = [];
    this.#next = 0;
  }

  #receive(frame: readonly Message[]): void {
    for (const message of frame) {
      if (this.closed !== undefined) return;
      const { name, args } = message;
      if (name === "returned") this.outbox.answer(({ resolve }) => resolve(args[0]));
      else if (name === "failed") this.outbox.answer(({ reject }) => reject(exception(args[0], args[1])));
      else if (name === "reportingChanged") this.#setReporting(args as CallbackArguments<"reportingChanged">);
      else if (name === "federateResigned") this.#resigned(message);
      else if (this.#evoked || !this.enabled || this.hasWaiting) this.#waiting.push(message);
      else this.#deliver(message);
    }
    if (this.hasWaiting) this.resume();
  }

  #setReporting([calls, exceptions]: CallbackArguments<"reportingChanged">): void {
    Object.assign(this.reporter, { calls, exceptions });
    this.onReporting?.();
  }

  /** A federate that has no handler for this would wait for ever, so it hears of a lost connection. */
  #resigned({ name, args }: Message): void {
    this.#leave();
    this.#wasResigned = true;
    this.#waiting.push({ name: this.#federate.federateResigned ? name : "connectionLost", args });
  }

  #lost(reason: string): void {
    if (this.closed !== undefined) return;
    this.close(`The connection to the RTI was lost: ${reason}`);
    this.#deliver({ name: "connectionLost", args: [reason] });
  }

  #deliver({ name, args }: Message): void {
    this.inCallback = true;
    try {
      this.#dispatch(name, args);
    } catch (error) {
      if (this.#federate.callbackFailed) this.#federate.callbackFailed(error, name);
      else throwLater(error);
    } finally {
      this.inCallback = false;
    }
  }

  #dispatch(name: string, args: readonly unknown[]): void {
    if (name === "reflectBatch") return this.#reflect(args as CallbackArguments<"reflectBatch">);
    if (this.mirror) (onCallback as Methods)[name]?.(this.mirror, ...args);
    // Best-effort messages use another socket, and may come after the resignation.
    else if (name === "receiveInteraction" || name === "receiveDirectedInteraction") return;
    else if (name === "serviceFailed" && this.#wasResigned) return;
    if (name === "viewerRejoined") this.mirror &&= this.mirror.rejoined(args[0] as JoinResult);
    if ((callbacks as Record<string, Callback | undefined>)[name]?.anytime) this.#followSaves(name, args);
    if (name in notices) return;
    const handler = (this.#federate as Methods)[name];
    if (handler) handler.apply(this.#federate, args as unknown[]);
    else if (name === "serviceFailed") throw exception(args[1], `${args[0]}: ${args[2]}`);
  }

  #reflect(args: CallbackArguments<"reflectBatch">): void {
    const federate = this.#federate;
    const { mirror } = this;
    if (!mirror) return;
    if (args[5] === BEST_EFFORT) {
      // It may have overtaken a discovery, or been overtaken by a removal or a save.
      const known = filterRows(args[0], (object) => mirror.state.instances.has(object));
      if (!known || this.#busy) return;
      args = args.with(0, known) as typeof args;
    }
    if (federate.reflectBatch) return federate.reflectBatch(...args);
    if (!federate.reflectAttributeValues) return;
    const [batch, ...travel] = args;
    batch.objects.forEach((object, row) =>
      federate.reflectAttributeValues!(object, valuesOfRow(batch, row), ...travel),
    );
  }

  #followSaves(name: string, args: readonly unknown[]): void {
    if (name === "federationNotSaved" || name === "federationNotRestored") {
      this.failures++;
      this.outbox.queue("noteFailure", []);
    }
    switch (name) {
      case "initiateFederateSave":
        this.#busy = "SaveInProgress";
        break;
      case "federationRestoreBegun":
        this.#busy = "RestoreInProgress";
        this.#beforeRestore = this.mirror;
        break;
      case "restoreMirror": {
        const [saved, fdd, federate] = args as CallbackArguments<"restoreMirror">;
        if (saved) this.mirror = Mirror.restored(saved, fdd, federate);
        break;
      }
      case "federationNotRestored":
        this.mirror = this.#beforeRestore;
        this.#busy = this.#beforeRestore = undefined;
        break;
      case "federationRestored":
      case "federationSaved":
      case "federationNotSaved":
        this.#busy = this.#beforeRestore = undefined;
        for (const resume of this.#afterSave.splice(0)) resume();
    }
  }
}

function exception(name: unknown, message: unknown): RtiException {
  return new RtiException(name as ExceptionName, message as string);
}
