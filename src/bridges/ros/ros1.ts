import { setTimeout as sleep } from "node:timers/promises";
import { RosNode, type RosXmlRpcResponse } from "@foxglove/ros1";
import { TcpServerNode, TcpSocketNode } from "@foxglove/ros1/nodejs";
import { listenError } from "../../diagnostics/listen-error.js";
import { withinTime } from "../../system/time-limit.js";
import type { RecordValue } from "./kinds.js";
import { causeOf, MAX_BACKLOG_BYTES, RETRY_MILLISECONDS, type LinkReports, type RosLink } from "./link.js";
import type { MessageLibrary } from "./msg/library.js";
import { wireType } from "./msg/wire-type.js";
import { CallServer, ownUserOnly, TopicServer } from "./ros1-servers.js";

export interface Ros1Options {
  readonly master: string;
  /** The address that it listens on, and gives to other nodes. */
  readonly host: string;
  readonly node: string;
  readonly clock: boolean;
}

const CALL_MILLISECONDS = 10_000;
const SETTLE_MILLISECONDS = 3000;
const OK = 1;

/** A ROS 1 node. A master forgets everything when it restarts, so the node keeps asking whether it is still known. */
export function ros1Link(options: Ros1Options, library: MessageLibrary, reports: LinkReports): RosLink {
  let problem: string | undefined;
  let node: RosNode;
  const topics = new TopicServer();
  const closing = new AbortController();
  /** The registrations that have been started since the last `settle`. */
  const pending: Promise<unknown>[] = [];
  let shutDown: (() => void) | undefined;

  function address(): string {
    return node.rosFollower.url()!;
  }

  async function watchMaster(opened: () => void): Promise<void> {
    const { master } = options;
    const { signal } = closing;
    for (let known: unknown; !signal.aborted; await sleep(RETRY_MILLISECONDS, null, { signal }).catch(() => {})) {
      try {
        const { name, rosMasterClient, publications, subscriptions } = node;
        const hasTopics = publications.size + subscriptions.size > 0;
        const [status] = await withTimeout(rosMasterClient.lookupNode(name, name));
        if (signal.aborted) return;
        const forgotten = hasTopics && status !== OK;
        if (!known || forgotten || problem) await register();
        if (problem || (forgotten && known === "registered"))
          reports.say(`${known ? "Reconnected" : "Connected"} to the ROS master at ${master}.`);
        known = status === OK ? "registered" : "reached";
        problem = undefined;
        opened();
      } catch (error) {
        if (signal.aborted) return;
        const trouble = `The ROS master at ${master} does not answer (${causeOf(error)}). Start roscore, or name another master.`;
        if (!problem) reports.say(`${trouble} Trying again...`);
        problem = trouble;
      }
    }
  }

  async function register(): Promise<void> {
    const { name, rosMasterClient: master, rosParamClient, rosFollower, publications, subscriptions } = node;
    if (options.clock) await withTimeout(rosParamClient.setParam(name, "/use_sim_time", true));
    for (const [topic, { dataType }] of publications)
      await withTimeout(master.registerPublisher(name, topic, dataType, address()));
    for (const [topic, subscription] of subscriptions) {
      const [, , listed] = await withTimeout(master.registerSubscriber(name, topic, subscription.dataType, address()));
      // Nodes from before a restart are unknown to the new master, but their connections still work.
      const alive = [...subscription.publishers().values()].filter(({ connection }) => connection.connected());
      const publishers = new Set([...alive.map((each) => each.publisherXmlRpcUrl()), ...(listed as string[])]);
      rosFollower.emit("publisherUpdate", topic, [...publishers], name);
    }
  }

  async function unregister(): Promise<void> {
    const { name, rosMasterClient: master, publications, subscriptions } = node;
    for (const topic of publications.keys()) await master.unregisterPublisher(name, topic, address());
    for (const topic of subscriptions.keys()) await master.unregisterSubscriber(name, topic, address());
  }

  async function awaitSubscribers(topic: string, type: string): Promise<void> {
    const { name, rosMasterClient, publications } = node;
    const [, , listed] = await withTimeout(rosMasterClient.registerPublisher(name, topic, type, address()));
    const deadline = performance.now() + SETTLE_MILLISECONDS;
    const isShort = (): boolean => (publications.get(topic)?.subscribers().size ?? Infinity) < (listed as []).length;
    while (isShort() && performance.now() < deadline) await sleep(10);
  }

  /** Of the library's warnings, these two mean that a node will never get, or send, what it expects. */
  function onLibraryWarning(line: string): void {
    const [, refusal] = /attempted to subscribe to topic (.*)/.exec(line) ?? [];
    if (refusal) reports.warn(refusal, `refused a node that asked for ${refusal}.`);
    else if (/^subscribing to .* failed/.test(line)) reports.warn(line, `${line}.`);
  }

  return {
    get trouble() {
      return problem;
    },

    async open() {
      const { master, host, node: name } = options;
      const guard = ownUserOnly(master, reports);
      await topics.listen(host, guard).catch((error: unknown) => {
        throw listenError("ROS topics", { host, port: 0 }, error);
      });
      node = new RosNode({
        name,
        hostname: host.includes(":") ? `[${host}]` : host,
        pid: process.pid,
        rosMasterUri: master,
        httpServer: new CallServer(host, guard),
        tcpServer: new TcpServerNode(topics.server),
        tcpSocketCreate: TcpSocketNode.Create,
        log: { warn: (line) => onLibraryWarning(String(line)) },
      });
      shutDown = node.shutdown.bind(node);
      // The library calls this for `rosnode kill`, and when another node takes the name.
      node.shutdown = (why) => reports.fail(`ROS shut the node ${name} down${why ? `: ${why}` : ""}.`);
      await node.start();
      await new Promise<void>((opened) => void watchMaster(opened));
    },

    advertise(topic, type, latch) {
      const { text, md5sum } = wireType(library, type);
      const options = { topic, dataType: type, latching: latch, messageDefinitionText: text, md5sum };
      const advertising = node.advertise(options);
      pending.push(advertising.then(() => awaitSubscribers(topic, type)).catch(() => {}));
    },

    subscribe(topic, type, listener) {
      const { md5sum } = wireType(library, type);
      const subscription = node.subscribe({ topic, dataType: type, md5sum, tcpNoDelay: true });
      subscription.on("message", (message, _, { connection }) => {
        // A publisher that refuses us sends no definition, and one that does not check may send another type.
        if (connection.header().get("md5sum") === md5sum) listener(message as RecordValue);
      });
      subscription.on("header", (header) => {
        if (header.get("md5sum") === md5sum) return;
        const cause = header.get("error") ?? `it sends ${header.get("type")}`;
        reports.warn(topic, `a publisher of ${topic} does not send ${type} as the bridge knows it: ${cause}`);
      });
    },

    async settle() {
      if (pending.length > 0) await withinTime(CALL_MILLISECONDS, Promise.all(pending.splice(0)));
      if (topics.dropStalled())
        reports.warn("stalled", `a subscriber fell ${MAX_BACKLOG_BYTES / 2 ** 20} MiB behind, and was cut off.`);
    },

    publish(topic, message) {
      node.publish(topic, message).catch((error: Error) => reports.warn(topic, `${topic}: ${error.message}`));
    },

    async close() {
      closing.abort();
      if (!shutDown) return;
      const { publications, subscriptions } = node;
      await topics.flush();
      // The library would not wait for this, and the process may end at once.
      if (!problem) await withinTime(SETTLE_MILLISECONDS, unregister()).catch(() => {});
      for (const each of [...publications.values(), ...subscriptions.values()]) each.close();
      publications.clear();
      subscriptions.clear();
      shutDown();
    },
  };
}

async function withTimeout(call: Promise<RosXmlRpcResponse>): Promise<RosXmlRpcResponse> {
  const response = await withinTime(CALL_MILLISECONDS, call);
  if (!response) throw new Error(`no reply in ${CALL_MILLISECONDS / 1000} s`);
  return response;
}
