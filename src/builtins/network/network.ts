import { UserError } from "../../diagnostics/diagnostic.js";
import { Federate, type Timing } from "../../federate/federate.js";
import { InteractionRelay } from "../../federate/relay/relay.js";
import { federateServices } from "../../federate/services.js";
import { Phase } from "../../federate/run/timeline.js";
import type { InteractionMessage } from "../../federate/run/inbox.js";
import { compareIds } from "../../federate/store/ids.js";
import { leafName } from "../../omt/lookup.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { readLayout } from "./layout.js";
import { linksBackend } from "./links.js";
import { inRange, type BackendHost, type NetworkBackend, type NetworkTransfer, type PacketResult } from "./backend.js";
import { Nodes } from "./nodes.js";
import { ns3Backend } from "./ns3.js";
import { LINK, NETWORK, ROUTER, WIFI } from "./settings.js";

const MAX_MESSAGES_IN_FLIGHT = 1_000_000;
const NO_TOTALS = {
  messages: 0,
  delivered: 0,
  packets: 0,
  lost: 0,
  retransmissions: 0,
  bytesSent: 0,
  bytesReceived: 0,
  meanDelay: 0,
};

/** An interaction in flight. Its receivers are objects, with their handles, or else federates. */
interface Message extends Pick<InteractionMessage, "className" | "values" | "sender" | "target"> {
  readonly sent: number;
  readonly handles?: ReadonlyMap<string, number>;
}

/** Carries chosen interactions from their senders to each receiver, over a back end, and reports every packet. */
export default class Network extends Federate {
  static override readonly timing: Timing = "events";
  /** It receives all that is sent in a tick, and stepped federates still read what it delivers in that tick. */
  static override readonly phase = Phase.lastDerived;

  state = {
    totals: { ...NO_TOTALS },
    inFlight: new Map<number, Message>(),
    oldest: 1,
    /** The federates that subscribe to each class. */
    listeners: new Map<string, string[]>(),
    /** The tick for which it has last set an alarm. */
    alarm: -1,
    /** What the back end has saved. */
    medium: undefined as unknown,
  };

  readonly #services = federateServices();
  readonly #section = this.#services.member.section;
  readonly #parameters = this.settings({ ...NETWORK, ...LINK });
  readonly #routerAt = this.settings(`${this.#section}.router`, ROUTER);
  readonly #wifi = this.settings(`${this.#section}.wifi`, WIFI);
  readonly #nodes = new Nodes(this.#services);
  readonly #relay = new InteractionRelay(readLayout(this.#services, this.#parameters, this.#wifi, this.#nodes));
  readonly #packets = this.interactions(this.interactionClass("NetworkPacket"), { publish: true });
  readonly #statistics = this.objects(this.objectClass("NetworkStatistics"), {
    publish: Object.keys(NO_TOTALS),
  });

  readonly #host: BackendHost = {
    ticksPerSecond: this.#services.plan.ticksPerSecond,
    router: this.#parameters.topology === "router" ? [this.#routerAt.x, this.#routerAt.y, this.#routerAt.z] : undefined,
    placeOf: (node) => this.#nodes.byId.get(node)?.place,
    report: (packet) => this.#report(packet),
    finishMessage: (message) => this.#finished.push(message),
  };
  readonly #backend: NetworkBackend =
    this.#parameters.backend === "ns3"
      ? ns3Backend(this.#host, this.#services, { ...this.#wifi, range: this.#parameters.range })
      : linksBackend(this.#host, this.#parameters, this.random);

  /** Of this step: the nodes that each message has reached, and the messages that are over. */
  readonly #arrived = new Map<number, string[]>();
  readonly #finished: number[] = [];
  #hasNewTotals = false;

  constructor() {
    super();
    this.#nodes.addTargets(this.#relay.classes);
  }

  async start(): Promise<void> {
    const ignored = (Object.keys(LINK) as (keyof typeof LINK)[]).filter(
      (key) => this.#parameters[key] !== LINK[key].default,
    );
    if (this.#parameters.backend === "ns3" && ignored.length > 0)
      console.warn(`warning: ns-3 has its own links, so ${this.name} ignores ${ignored.join(", ")}.`);
    this.#statistics.create({}, { id: this.name });
    await this.#backend.open();
  }

  async resumed(): Promise<void> {
    await this.#backend.open(this.state.medium);
  }

  saving(): void {
    this.state.medium = this.#backend.save();
  }

  async finish(): Promise<void> {
    await this.#backend.close?.();
  }

  async step(): Promise<void> {
    const { state } = this;
    const { clock, plan } = this.#services;
    for (const { federate, className } of this.#relay.newListeners)
      state.listeners.set(className, [...new Set(state.listeners.get(className)).add(federate)].sort(compareIds));
    const transfers = this.#relay.take().flatMap((interaction) => this.#accept(interaction));
    const next = await this.#backend.advance(clock.tick, transfers);

    for (const [message, receivers] of this.#arrived) this.#handOn(message, receivers);
    this.#arrived.clear();
    for (const message of this.#finished.splice(0)) state.inFlight.delete(message);
    while (state.oldest <= state.totals.messages && !state.inFlight.has(state.oldest)) state.oldest++;
    if (this.#hasNewTotals) Object.assign(this.#statistics.owned[0], state.totals);
    this.#hasNewTotals = false;
    if (next !== Infinity && next !== state.alarm)
      this.schedule(((state.alarm = next) - clock.tick) / plan.ticksPerSecond);
  }

  #accept({ className, values, sender, target }: InteractionMessage): NetworkTransfer[] {
    const { inFlight, totals, listeners } = this.state;
    if (inFlight.size >= MAX_MESSAGES_IN_FLIGHT)
      throw new UserError(
        `${MAX_MESSAGES_IN_FLIGHT} messages are in flight, which is the limit. Is the delay too long?`,
      );
    const message = ++totals.messages;
    this.#hasNewTotals = true;
    const handles = this.#objectsToReach(sender, target);
    inFlight.set(message, { className, values, sender, target, sent: this.#services.clock.tick, handles });

    const receivers = handles ? [...handles.keys()] : (listeners.get(className) ?? []);
    // What a node sends to itself does not go on the air.
    if (receivers.includes(sender)) this.#arrived.set(message, [sender]);
    const to = receivers.filter((node) => node !== sender);
    if (to.length === 0) this.#finished.push(message);
    const bytes = [...values.values()].reduce((sum, { length }) => sum + length, 0);
    return to.length > 0 ? [{ message, from: sender, to, broadcast: target === undefined, bytes }] : [];
  }

  /** The target, or else the other nodes in range of the sender, or of the router. */
  #objectsToReach(sender: string, target?: number): Message["handles"] {
    const nodes = this.#nodes;
    const handles = new Map<string, number>();
    if (target !== undefined) {
      const node = nodes.withHandle(target);
      return node ? handles.set(node.id, target) : handles;
    }
    if (nodes.classes.length === 0) return undefined;
    const centre = this.#host.router ?? this.#host.placeOf(sender);
    const { range } = this.#parameters;
    for (const { id, handle, place } of nodes.byId.values())
      if (inRange(centre, place, range) && id !== sender) handles.set(id, handle);
    return handles;
  }

  #report({ message, from, to, kind, attempt, bytes, sent, fate }: PacketResult): void {
    const { totals, inFlight } = this.state;
    const { className, sent: firstSent } = inFlight.get(message)!;
    const seconds = (ticks: number): number => ticks / this.#host.ticksPerSecond;
    const times = { sent: seconds(sent), delay: seconds(this.#services.clock.tick - sent) };
    const row = { receiver: to, message, class: leafName(className), kind, attempt, bytes, ...times, fate };
    if (this.#parameters.log) this.#packets.send(row, { from: { id: from } });

    this.#hasNewTotals = true;
    totals.packets++;
    totals.bytesSent += bytes;
    if (kind === "data" && attempt > 1) totals.retransmissions++;
    if (fate === "delivered" || fate === "duplicate") totals.bytesReceived += bytes;
    else totals.lost++;
    if (kind !== "data" || fate !== "delivered") return;
    totals.meanDelay += (seconds(this.#services.clock.tick - firstSent) - totals.meanDelay) / ++totals.delivered;
    getOrInsert(this.#arrived, message, () => []).push(to);
  }

  #handOn(message: number, receivers: readonly string[]): void {
    const { inFlight, oldest } = this.state;
    const { className, values, sender, target, handles } = inFlight.get(message)!;
    if (!handles) return this.#relay.handOn(sender, { className, values, federates: receivers });
    const objects = receivers.map((id) => ({ id, handle: handles.get(id)! }));
    const reach = { relay: this.name, message, oldest, objects, classes: this.#nodes.classes };
    this.#relay.handOn(sender, { className, values, target, reach });
  }
}
