import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { withinTime } from "../../system/time-limit.js";
import { rosKinds, type RecordValue, type ValueKind } from "./kinds.js";
import { causeOf, MAX_BACKLOG_BYTES, RETRY_MILLISECONDS, type LinkReports, type RosLink } from "./link.js";
import type { MessageLibrary } from "./msg/library.js";
import { parseCborFrame, suitsCbor } from "./rosbridge-cbor.js";
import { fragmentJoiner, type FragmentJoiner } from "./rosbridge-fragments.js";
import { messageFromJson, messageToJson, parseFrame } from "./rosbridge-json.js";
import { PUBLISHERS_SERVICE, Renewals } from "./rosbridge-renewals.js";

export interface RosbridgeOptions {
  readonly url: string;
  /** The version of ROS behind the server. */
  readonly version: 1 | 2;
  readonly clock: boolean;
}

const HANDSHAKE_MILLISECONDS = 10_000;
/** The protocol does not say when a new topic's subscribers have connected. */
const SETTLE_MILLISECONDS = 1000;
const QUEUE_SIZE = 1000;
const NULL_CAUSE = "rosbridge sent JSON, in which it writes null for infinity and NaN alike.";

/** A client of the rosbridge v2 protocol, over a WebSocket. */
export function rosbridgeLink(options: RosbridgeOptions, library: MessageLibrary, reports: LinkReports): RosLink {
  let problem: string | undefined;
  let current: WebSocket | undefined;
  const closing = new AbortController();
  /** What each new connection has to be told. */
  const declarations: RecordValue[] = [];
  const kinds = new Map<string, ValueKind>();
  const listeners = new Map<string, (message: RecordValue) => void>();
  /** The last frame of each latched topic, for a server that has restarted. */
  const latched = new Map<string, string | undefined>();
  let unsettled = false;
  let renewals: Renewals | undefined;
  const kindOf = rosKinds(library, options.version);

  async function stayConnected(opened: () => void): Promise<void> {
    const { url } = options;
    const { signal } = closing;
    for (let first = true; !signal.aborted; await sleep(RETRY_MILLISECONDS, null, { signal }).catch(() => {})) {
      let cause = "it closed the connection";
      const socket = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MILLISECONDS, maxPayload: MAX_BACKLOG_BYTES });
      current = socket;
      socket.on("error", (error) => (cause = causeOf(error)));
      const join = fragmentJoiner((why) => dropped("rosbridge", why));
      socket.on("message", (data: Buffer, isBinary) => receive(isBinary ? data : String(data), join));
      socket.on("open", () => {
        if (problem) reports.say(`${first ? "Connected" : "Reconnected"} to the rosbridge server at ${url}.`);
        [problem, first] = [undefined, false];
        if (options.version === 2) renewals = new Renewals((each) => send(JSON.stringify(each)));
        for (const operation of declarations) tell(operation);
        for (const frame of latched.values()) if (frame) send(frame);
        opened();
      });
      await new Promise((closed) => socket.on("close", closed));
      renewals?.stop();
      if (signal.aborted) return;
      const trouble = `The rosbridge server at ${url} does not answer (${cause}). Start rosbridge_websocket there.`;
      if (!problem) reports.say(`${trouble} Trying again...`);
      problem = trouble;
    }
  }

  function declare(operation: RecordValue): void {
    declarations.push(operation);
    tell(operation);
    unsettled = true;
  }

  function tell(operation: RecordValue): void {
    send(JSON.stringify(operation));
    if (operation.op === "subscribe") renewals?.watch(operation);
  }

  function send(frame: string): void {
    const socket = current;
    if (socket?.readyState !== WebSocket.OPEN) return;
    if (socket.bufferedAmount <= MAX_BACKLOG_BYTES) return socket.send(frame);
    reports.warn("stalled", `rosbridge fell ${MAX_BACKLOG_BYTES / 2 ** 20} MiB behind. Lower the speed.`);
    socket.terminate();
  }

  function receive(data: string | Buffer, join: FragmentJoiner): void {
    let about = "rosbridge";
    try {
      const frame = typeof data === "string" ? parseFrame(data) : parseCborFrame(data);
      const { op, topic, msg, level, result, service } = frame;
      const listener = listeners.get(topic as string);
      if (op === "publish" && listener) {
        about = topic as string;
        renewals?.heard(about);
        const onNull = (path: string): void =>
          reports.warn(`${about} null`, `${path} of ${about} arrives as NaN: ${NULL_CAUSE}`);
        listener(messageFromJson(kinds.get(about)!, msg, onNull) as RecordValue);
      } else if (op === "fragment") {
        const whole = join(frame);
        if (whole !== undefined) receive(whole, join);
      } else if (op === "service_response" && service === PUBLISHERS_SERVICE) {
        renewals?.answered(frame);
      } else if (op === "status" && (level === "error" || level === "warning")) {
        reports.warn(String(msg), `rosbridge says: ${String(msg)}`);
      } else if (op === "service_response" && result === false && options.version === 1) {
        reports.warn("rosapi", "rosapi did not set /use_sim_time. Run: rosparam set /use_sim_time true");
      }
    } catch (error) {
      dropped(about, (error as Error).message);
    }
  }

  function dropped(about: string, cause: string): void {
    reports.warn(about, `dropped a message from ${about}: ${cause}.`);
  }

  function typeName(type: string): string {
    return options.version === 2 ? type.replace("/", "/msg/") : type;
  }

  return {
    get trouble() {
      return problem;
    },

    open() {
      if (options.clock && options.version === 1)
        declare({ op: "call_service", service: "/rosapi/set_param", args: { name: "/use_sim_time", value: "true" } });
      return new Promise((opened) => void stayConnected(opened));
    },

    advertise(topic, type, latch) {
      kinds.set(topic, kindOf(type));
      if (latch) latched.set(topic, undefined);
      declare({ op: "advertise", topic, type: typeName(type), latch, queue_size: QUEUE_SIZE });
    },

    subscribe(topic, type, listener) {
      kinds.set(topic, kindOf(type));
      listeners.set(topic, listener);
      // rosbridge fails on CBOR that it would have to split.
      const cbor = { compression: "cbor", fragment_size: MAX_BACKLOG_BYTES };
      const encoding = suitsCbor(library, type, options.version) ? cbor : {};
      declare({ op: "subscribe", topic, type: typeName(type), ...encoding });
    },

    async settle() {
      if (unsettled) await sleep(SETTLE_MILLISECONDS);
      unsettled = false;
    },

    publish(topic, message) {
      const json = messageToJson(kinds.get(topic)!, message, options.version);
      const frame = `{"op":"publish","topic":${JSON.stringify(topic)},"msg":${json}}`;
      if (latched.has(topic)) latched.set(topic, frame);
      send(frame);
    },

    async close() {
      closing.abort();
      const socket = current;
      if (socket?.readyState === WebSocket.OPEN)
        await withinTime(2000, new Promise((closed) => socket.once("close", closed).close()));
      socket?.terminate();
    },
  };
}
