import type { Core, Message } from "../rti/messages.js";

/** Update rates are as exact as this. */
const TICK_MILLISECONDS = 20;

/** No sender waits for a viewer, so one that leaves this many frames unread is disconnected. */
const MAX_OVERFLOW_FRAMES = 20_000;

/** A transport's end of one federate's connection. The hub is busy while it calls these: they must not call back. */
export interface HubPeer {
  deliver(callbacks: readonly Message[]): void;
  /** Follows the reliable callbacks of the same turn. It may drop them. */
  offer(callbacks: readonly Message[]): void;
  /** True while it takes no more. Whoever sends to it is then held back until `Hub.release`. */
  readonly full: boolean;
  /** The core has handled the oldest frame that was submitted. */
  taken(): void;
  /** The hub has ended the connection. */
  dropped(reason: string): void;
}

/** The hub's state for one peer. Only the hub changes it. */
export interface HubConnection {
  readonly number: number;
  readonly peer: HubPeer;
  /** Frames that the core has yet to see. The transport's credits bound them. */
  readonly inbox: (readonly Message[])[];
  /** The peers that its last frame found full. */
  waitsFor: HubConnection[];
  /** The frames that a viewer has been given since it was last not full. */
  overflow: number;
  open: boolean;
}

/** Serves one RTI core to any mix of transports, and holds back the senders that outrun a receiver. */
export class Hub {
  readonly #connections = new Map<number, HubConnection>();
  readonly #held = new Set<HubConnection>();
  readonly #closers = new Set<() => Promise<void>>();
  readonly #offers: [HubPeer, readonly Message[]][] = [];
  readonly #timer = setInterval(() => this.#tick(), TICK_MILLISECONDS).unref();
  #sender: HubConnection | undefined;
  #lastNumber = 0;
  #closing: Promise<void> | undefined;
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
    this.#tick();
  }

  attach(peer: HubPeer): HubConnection {
    if (this.#closing) throw new Error("The RTI has shut down.");
    const number = ++this.#lastNumber;
    const connection: HubConnection = { number, peer, inbox: [], waitsFor: [], overflow: 0, open: true };
    this.#connections.set(number, connection);
    this.#core.connect(number);
    return connection;
  }

  /** Gives the core one frame of calls, now or once its sender is no longer held back. */
  submit(connection: HubConnection, calls: readonly Message[]): void {
    if (!connection.open) return;
    if (connection.inbox.length === 0 && !this.#mustWait(connection)) this.#handle(connection, calls);
    else {
      connection.inbox.push(calls);
      this.#held.add(connection);
    }
    this.release();
  }

  /** Ends a connection. The frames that it submitted still count. */
  detach(connection: HubConnection, reason: string): void {
    while (connection.open && connection.inbox.length > 0) this.#handle(connection, connection.inbox.shift()!);
    this.#disconnect(connection, reason);
    this.release();
  }

  /** Ends a connection, if it is still open, without waiting for its transport to give it up. */
  drop(number: number, reason: string): void {
    const connection = this.#connections.get(number);
    if (!connection) return;
    this.detach(connection, reason);
    connection.peer.dropped(reason);
  }

  /** Lets held senders go on, as far as they may. A transport calls it when a peer is no longer full. */
  release(): void {
    for (let moved = true; moved && this.#held.size > 0;) {
      moved = false;
      for (const connection of this.#held) {
        if (this.#mustWait(connection)) continue;
        const calls = connection.inbox.shift()!;
        if (connection.inbox.length === 0) this.#held.delete(connection);
        this.#handle(connection, calls);
        moved = true;
      }
    }
  }

  /** Has `close` wait for a transport's own closing. */
  onClose(closer: () => Promise<void>): void {
    this.#closers.add(closer);
  }

  /** Tells every federate that the RTI has gone, and closes whatever listens for this hub. */
  close(): Promise<void> {
    return (this.#closing ??= this.#shutDown());
  }

  async #shutDown(): Promise<void> {
    clearInterval(this.#timer);
    const connections = [...this.#connections.values()];
    for (const connection of connections) this.#forget(connection);
    for (const { peer } of connections) peer.dropped("The RTI has shut down.");
    await Promise.all([...this.#closers].map((close) => close()));
  }

  #mustWait(connection: HubConnection): boolean {
    if (connection.waitsFor.length > 0) {
      connection.waitsFor = connection.waitsFor.filter(({ open, peer }) => open && peer.full);
    }
    return connection.waitsFor.length > 0 || this.#core.congests(connection.number);
  }

  #handle(connection: HubConnection, calls: readonly Message[]): void {
    try {
      this.#core.receive(connection.number, calls);
    } catch (error) {
      // A fault in the core must not take down the other federations of this RTI.
      return this.#expel(connection, `The RTI failed on a call of this federate: ${(error as Error).stack}`);
    }
    connection.peer.taken();
    this.#drain(connection);
  }

  /** As `drop`, and the frames that it submitted are lost. */
  #expel(connection: HubConnection, reason: string): void {
    this.#disconnect(connection, reason);
    connection.peer.dropped(reason);
  }

  #disconnect(connection: HubConnection, reason: string): void {
    if (!connection.open) return;
    this.#forget(connection);
    this.#core.disconnect(connection.number, reason);
    this.#drain();
  }

  #forget(connection: HubConnection): void {
    connection.open = false;
    connection.inbox.length = 0;
    this.#connections.delete(connection.number);
    this.#held.delete(connection);
  }

  #tick(): void {
    for (const connection of this.#connections.values()) {
      if (connection.overflow < MAX_OVERFLOW_FRAMES) continue;
      this.#expel(connection, "It only watches, and has stopped reading.");
    }
    this.#core.tick(performance.timeOrigin + performance.now());
    this.#drain();
    this.release();
  }

  #drain(sender?: HubConnection): void {
    this.#sender = sender;
    this.#core.drain(this.#route);
    if (this.#offers.length > 0) for (const [peer, callbacks] of this.#offers.splice(0)) peer.offer(callbacks);
  }

  readonly #route: Parameters<Core["drain"]>[0] = (number, callbacks, way) => {
    const receiver = this.#connections.get(number);
    if (!receiver) return;
    if (way === "bestEffort") return void this.#offers.push([receiver.peer, callbacks]);
    receiver.peer.deliver(callbacks);
    if (!receiver.peer.full) receiver.overflow = 0;
    else if (this.#core.onlyWatches?.(number)) receiver.overflow++;
    else this.#sender?.waitsFor.push(receiver);
  };
}
