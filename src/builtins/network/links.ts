import type { Random } from "../../agents/random.js";
import { TimeQueue } from "../../federate/run/time-queue.js";
import { inRange, type BackendHost, type Fate, type NetworkBackend } from "./backend.js";
import type { NetworkTransfer, NodePosition, PacketResult } from "./backend.js";
import type { NetworkSettings } from "./settings.js";

/** No node has this id. */
const ROUTER = "";
/** Keeps the error of a sum of floats from pushing an event into the next tick. */
const SLACK = 1e-4;

/** The delivery state of one message. Its events share this object, also after a checkpoint is loaded. */
interface MessageState {
  readonly transfer: NetworkTransfer;
  /** Whether receivers confirm it. */
  readonly reliable: boolean;
  readonly reached: Set<string>;
  readonly confirmed: Set<string>;
  /** How many events in the queue are about it. */
  events: number;
}

/** One transmission, which any number of nodes may hear. */
interface Transmission extends Pick<PacketResult, "from" | "kind" | "attempt" | "bytes" | "sent"> {
  readonly to: readonly string[];
}

interface Event {
  readonly what: "forward" | "timeout" | Exclude<Fate, "duplicate">;
  readonly dialogue: MessageState;
  readonly flight: Transmission;
}

type Saved = readonly [events: ReturnType<TimeQueue<Event>["save"]>, busyUntil: Map<string, number>];

/** The built-in back end: links with delay, jitter and loss, and a transmitter with a queue at each node. */
export function linksBackend(host: BackendHost, settings: NetworkSettings, random: Random): NetworkBackend {
  const pending = new TimeQueue<Event>();
  /** When each transmitter will have sent all that waits. */
  let busyUntil = new Map<string, number>();
  let sweepAt = 0;
  /** In ticks, with fractions, so that many short transmissions add up without rounding. */
  let now = 0;

  function runTo(tick: number): void {
    while (pending.nextTime - SLACK <= tick) {
      now = pending.nextTime;
      const event = pending.pop();
      handle(event);
      if (--event.dialogue.events === 0) host.finishMessage(event.dialogue.transfer.message);
    }
    now = tick;
  }

  function handle({ what, dialogue, flight }: Event): void {
    const { from, to, kind, attempt, bytes, sent } = flight;
    const { transfer, reached, confirmed } = dialogue;
    if (what === "forward") return transmit(dialogue, flight, ROUTER);
    if (what === "timeout") {
      const unconfirmed = to.filter((node) => !confirmed.has(node));
      if (unconfirmed.length > 0) sendAttempt(dialogue, unconfirmed, attempt + 1);
      return;
    }
    for (const node of to) {
      const isData = what === "delivered" && kind === "data";
      const fate = isData && reached.has(node) ? "duplicate" : what;
      host.report({ message: transfer.message, from, to: node, kind, attempt, bytes, sent, fate });
      if (what === "delivered" && kind === "ack") confirmed.add(from);
      if (!isData || !dialogue.reliable) continue;
      reached.add(node);
      const packet = { attempt, bytes: settings.header, sent: currentTick() };
      transmit(dialogue, { from: node, to: [from], kind: "ack", ...packet }, node);
    }
  }

  function sendAttempt(dialogue: MessageState, to: readonly string[], attempt: number): void {
    const { from, bytes } = dialogue.transfer;
    const { header, retries, timeout } = settings;
    const flight = { from, to, kind: "data", attempt, bytes: bytes + header, sent: currentTick() } as const;
    transmit(dialogue, flight, from);
    if (dialogue.reliable && attempt <= retries) schedule(ticksOf(timeout), "timeout", dialogue, flight);
  }

  /** Sends a packet over one link: to the router if there is one, and else, or from there, to its receivers. */
  function transmit(dialogue: MessageState, flight: Transmission, sender: string): void {
    const { delay, jitter, loss, bandwidth, queue, range } = settings;
    const perByte = bandwidth > 0 ? ticksOf(8) / bandwidth : 0;
    const wait = perByte > 0 ? Math.max(0, (busyUntil.get(sender) ?? 0) - now) : 0;
    if (wait > 0 && wait + flight.bytes * perByte > queue * perByte + SLACK)
      return schedule(0, "overflow", dialogue, flight);
    const gone = wait + flight.bytes * perByte;
    if (perByte > 0) busyUntil.set(sender, now + gone);

    const here = placeOf(sender);
    const cross = (receiver: string, what: Event["what"], part: Transmission): void => {
      const travel = Math.max(0, jitter > 0 ? random.uniform(delay - jitter, delay + jitter) : delay);
      if (range > 0 && !inRange(here, placeOf(receiver), range)) what = "unreachable";
      else if (loss > 0 && random.chance(loss)) what = "lost";
      schedule(gone + Math.round(ticksOf(travel)), what, dialogue, part);
    };
    if (host.router && sender !== ROUTER) cross(ROUTER, "forward", flight);
    else for (const node of flight.to) cross(node, "delivered", { ...flight, to: [node] });
  }

  function schedule(ticks: number, what: Event["what"], dialogue: MessageState, flight: Transmission): void {
    dialogue.events++;
    pending.add(now + ticks, { what, dialogue, flight });
  }

  /** Sweeps only when the map has doubled. */
  function forgetIdle(): void {
    if (busyUntil.size < sweepAt) return;
    for (const [node, until] of busyUntil) if (until <= now) busyUntil.delete(node);
    sweepAt = 1 + 2 * busyUntil.size;
  }

  function placeOf(node: string): NodePosition | undefined {
    return node === ROUTER ? host.router : host.placeOf(node);
  }

  function ticksOf(seconds: number): number {
    return seconds * host.ticksPerSecond;
  }

  function currentTick(): number {
    return Math.max(0, Math.ceil(now - SLACK));
  }

  return {
    open(saved) {
      if (!saved) return;
      const [events, busy] = saved as Saved;
      pending.load(events);
      busyUntil = busy;
    },

    save() {
      return [pending.save(), busyUntil];
    },

    advance(tick, transfers) {
      runTo(tick);
      for (const transfer of transfers) {
        const reliable = settings.retries > 0;
        sendAttempt({ transfer, reliable, reached: new Set(), confirmed: new Set(), events: 0 }, transfer.to, 1);
      }
      runTo(tick);
      forgetIdle();
      return Math.ceil(pending.nextTime - SLACK);
    },
  };
}
