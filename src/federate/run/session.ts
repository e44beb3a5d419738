import { deserialize } from "node:v8";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Link } from "../../rti/messages.js";
import { RtiAmbassador, type FederateAmbassador } from "../../ambassador/index.js";
import { START_POINT, type ControlClass } from "./control.js";
import { pack } from "./pack.js";

const CHECKPOINT_FORMAT = 1;

/** What a federate puts into a checkpoint, and takes from one. */
export interface Checkpointed<State> {
  /** Undefined if it cannot be saved whole. */
  save(): State | undefined;
  load(state: State): void;
}

interface Waiter {
  readonly done: () => boolean;
  readonly resolve: () => void;
  readonly reject: (error: Error) => void;
}

type Handler = (...args: unknown[]) => void;

/** An ambassador whose callbacks can be awaited: grants, synchronization points, saves and restores. */
export class Session {
  readonly rti: RtiAmbassador;
  /** The latest granted HLA time. */
  time = 0;
  saving = false;
  lost = false;
  /** Why the session cannot go on. Every wait then throws it. */
  failure: Error | undefined;

  readonly #callbacks: Record<string, Handler | undefined> = {};
  readonly #points = new Map<string, "announced" | "synchronized">();
  #waiters: Waiter[] = [];
  #advancing = false;
  #timeServicesEnabled = 0;
  #restored = false;
  #closed = false;
  /** It stays set when `failure` is cleared for the last calls. */
  #hasFailed = false;
  #idleWork?: () => void;
  #checkpointed?: Checkpointed<unknown>;

  constructor(readonly link: Link) {
    this.rti = new RtiAmbassador(link, this.#callbacks as FederateAmbassador, { waitsOutSaves: true });
    this.listen({
      timeAdvanceGrant: (time) => {
        this.time = time;
        this.#advancing = false;
      },
      timeRegulationEnabled: (time) => this.#enabled(time),
      timeConstrainedEnabled: (time) => this.#enabled(time),
      announceSynchronizationPoint: (label) => void this.#points.set(label, "announced"),
      federationSynchronized: (label) => void this.#points.set(label, "synchronized"),
      initiateFederateSave: () => this.#save(),
      federationSaved: () => void (this.saving = false),
      federationNotSaved: () => void (this.saving = false),
      initiateFederateRestore: (_label, _name, _handle, state) => this.#load(state),
      federationRestored: () => void (this.#restored = true),
      federationNotRestored: (reason, detail) =>
        this.fail(new UserError(`The checkpoint did not load: ${detail || reason}`)),
      serviceFailed: (service, name, message) => {
        const isIdClash = service.startsWith("register") && name === "ObjectInstanceNameInUse";
        const what = isIdClash
          ? "Two federates made objects with the same id. Share the ids out by this.part."
          : `${service} failed with ${name}:`;
        this.fail(new UserError(`${what} ${message}`));
      },
      connectionLost: (reason) => {
        this.lost = true;
        this.fail(new UserError(`The connection to the RTI is lost. ${reason}`));
      },
    });
  }

  /** Adds callbacks to those that are heard already. One that throws fails the session. */
  listen(callbacks: FederateAmbassador): void {
    for (const [name, handler] of Object.entries(callbacks) as [string, Handler][]) {
      const earlier = this.#callbacks[name];
      this.#callbacks[name] = (...args) => {
        earlier?.(...args);
        try {
          handler.apply(callbacks, args);
        } catch (error) {
          this.fail(error as Error);
        }
        this.wake();
      };
    }
  }

  /** Hears the interactions of one of fusim's own classes. */
  listenTo<T extends object>(type: ControlClass<T>, hear: (values: Partial<T>, time?: number) => void): void {
    this.listen({
      receiveInteraction(handle, values, _tag, time) {
        if (handle === type.handle) hear(type.decode(values), time);
      },
    });
  }

  keep<State>(checkpointed: Checkpointed<State>): void {
    this.#checkpointed = checkpointed;
  }

  /** Waits until `done` holds. It is tried after each callback, and on `wake`. */
  until(done: () => boolean): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    return done() ? Promise.resolve() : new Promise((resolve, reject) => this.#waiters.push({ done, resolve, reject }));
  }

  /** Waits for `done`, but no longer than `milliseconds`. */
  async within(milliseconds: number, done: () => boolean): Promise<void> {
    let late = false;
    const timer = setTimeout(
      () => {
        late = true;
        this.wake();
      },
      Math.min(Math.max(0, milliseconds), 2 ** 31 - 1),
    );
    await this.until(() => late || done()).finally(() => clearTimeout(timer));
  }

  wake(): void {
    const waiters = this.#waiters;
    for (let i = waiters.length - 1; i >= 0; i--) {
      if (waiters[i].done()) (i === waiters.length - 1 ? waiters.pop()! : waiters.splice(i, 1)[0]).resolve();
    }
  }

  fail(error: Error): void {
    this.failure ??= error;
    this.#hasFailed = true;
    for (const { reject } of this.#waiters.splice(0)) reject(this.failure);
  }

  async regulateAndConstrain(lookahead: number): Promise<void> {
    await this.rti.enableTimeRegulation(lookahead);
    await this.until(() => this.#timeServicesEnabled === 1);
    await this.rti.enableTimeConstrained();
    await this.until(() => this.#timeServicesEnabled === 2);
  }

  /** Asks for `time`, or for the next message before it, and waits for the grant. */
  advance(time: number, toNextMessage = false): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    this.#advancing = true;
    if (toNextMessage) this.rti.nextMessageRequest(time);
    else this.rti.timeAdvanceRequest(time);
    const work = this.#idleWork;
    this.#idleWork = undefined;
    work?.();
    return this.until(this.#granted);
  }

  /** Does something once no step is half done: now, or with the next advance. A later call replaces an earlier. */
  whenIdle(work: () => void): void {
    if (this.failure || this.#closed) return;
    if (!this.saving && (this.#advancing || this.#timeServicesEnabled === 0)) work();
    else this.#idleWork = work;
  }

  /** Whether a synchronization point waits for this federate or others. */
  isOpen(label: string): boolean {
    return this.#points.get(label) === "announced";
  }

  /** Achieves at once the points that other federates register, such as external ones, since those wait for everyone. */
  passOthersPoints(own: readonly string[] = [START_POINT]): void {
    const pass = (label: string): void => {
      if (!own.includes(label)) this.rti.synchronizationPointAchieved(label).catch(() => {});
    };
    for (const label of this.#points.keys()) if (this.isOpen(label)) pass(label);
    this.listen({ announceSynchronizationPoint: pass });
  }

  async synchronize(label: string): Promise<void> {
    await this.until(() => this.isOpen(label));
    await this.rti.synchronizationPointAchieved(label);
    await this.until(() => this.#points.get(label) === "synchronized");
  }

  /** Waits for a restore. A checkpoint finds every timed federate in mid-advance, so the grant is awaited too. */
  async restored(timed: boolean): Promise<void> {
    await this.until(() => this.#restored && !(timed && this.#advancing));
  }

  /** Ends a save that this federate will not complete. Nothing else can be sent while one is in progress. */
  async abandonSave(): Promise<void> {
    if (this.saving) await this.rti.abortFederationSave().catch(() => {});
    await this.until(() => !this.saving);
  }

  /** Resigns, if the RTI is still there, and closes the link. */
  async close(action: Parameters<RtiAmbassador["resignFederationExecution"]>[0]): Promise<void> {
    this.#closed = true;
    await this.rti.resignFederationExecution(action).catch(() => {});
    await this.link.close();
  }

  readonly #granted = (): boolean => !this.#advancing;

  #enabled(time: number): void {
    this.time = time;
    this.#timeServicesEnabled++;
  }

  #save(): void {
    this.saving = true;
    const { rti } = this;
    // A federate that is still arriving has nothing from which it could resume. After a failure, a save that was
    // pending begins once enough federates have resigned, and must not replace the last whole checkpoint.
    const saved = this.#hasFailed ? undefined : this.#checkpointed?.save();
    const state = saved !== undefined && pack({ format: CHECKPOINT_FORMAT, state: saved });
    // If the save is called off meanwhile, these calls fail, and `federationNotSaved` tells why.
    Promise.all([
      rti.federateSaveBegun(),
      state ? rti.federateSaveComplete(state) : rti.federateSaveNotComplete(),
    ]).catch(() => {});
  }

  #load(bytes: Uint8Array | undefined): void {
    const saved = bytes && (deserialize(bytes) as { format: number; state: unknown });
    if (saved?.format !== CHECKPOINT_FORMAT)
      throw new UserError("The checkpoint was made by a newer fusim. Upgrade fusim.");
    this.#advancing = true;
    this.#checkpointed?.load(saved.state);
    this.rti.federateRestoreComplete().catch((error: Error) => this.fail(error));
  }
}
