import { dirname, resolve } from "node:path";
import { shortPath } from "../../system/short-path.js";
import { Federate } from "../../federate/federate.js";
import { federateServices } from "../../federate/services.js";
import { isLocalHost } from "../../transport/zeromq/address.js";
import { about, BadKey } from "../../settings/bad-key.js";
import { Classes } from "./classes.js";
import { rosKinds, secondsOf, timeOf, type RecordValue } from "./kinds.js";
import type { LinkReports, RosLink } from "./link.js";
import type { RouteContext } from "./mapping.js";
import { MessageLibrary } from "./msg/library.js";
import { publishRoute } from "./publish.js";
import { BRIDGE, PUBLISH, STAGE, SUBSCRIBE } from "./settings.js";
import { newStageState, stageRoute } from "./stage.js";
import { subscribeRoute } from "./subscribe.js";
import { RosTopics, type Route } from "./topics.js";
import { Waits } from "./waits.js";

const CLOCK = { topic: "/clock", type: "rosgraph_msgs/Clock" };
const DEFAULT_MASTER = "http://localhost:11311";
const MAX_WARNINGS = 100;

/** Joins a federation to a ROS system, through a ROS 1 master or a rosbridge server. */
export default class RosBridge extends Federate {
  /** The last, so that ROS sees every sensor of a time, and its answer moves the step that starts there. */
  static override readonly phase = 11;

  override state = newStageState();

  readonly #services = federateServices();
  readonly #parameters = this.settings(BRIDGE);
  readonly #version = this.#parameters.rosbridge && this.#parameters.version === 2 ? 2 : 1;
  readonly #warned = new Set<string>();
  readonly #reports: LinkReports = {
    say: (line) => console.warn(`${this.name}: ${line}`),
    warn: (key, line) => {
      if (this.#warned.has(key) || this.#warned.size >= MAX_WARNINGS) return;
      this.#warned.add(key);
      console.warn(`warning: ${this.name}: ${line.slice(0, 1000).replace(/\p{Cc}+/gu, " ")}`);
    },
    fail: (cause) => this.#waits.fail(cause),
  };
  readonly #waits: Waits = new Waits(this.#parameters, this.#reports);
  readonly #topics = new RosTopics(this.#reports);
  readonly #library = this.#checked("", () => about("messages", () => this.#readMessages())) ?? new MessageLibrary();
  readonly #kindOf = rosKinds(this.#library, this.#version);
  readonly #routes = this.#makeRoutes();
  #link?: RosLink;
  /** When the clock is followed: its messages, its last reading, and how far it is ahead of the federation's. */
  #followed?: { readonly inbox: RecordValue[]; time?: number; lead?: number };

  constructor() {
    super();
    this.#services.allowNaN();
    this.#checked("", () => this.#checkAddresses());
    this.#topics.onMessage = () => this.#waits.wake();
    if (this.#parameters.clock === "follow") this.#followed = { inbox: this.#topics.listen(CLOCK.topic, CLOCK.type) };
  }

  override async start(): Promise<void> {
    const link = (this.#link = await this.#makeLink());
    let lacking: string | undefined = this.#parameters.rosbridge ? "the rosbridge server" : "the ROS master";
    link.open().then(
      () => {
        lacking = undefined;
        this.#waits.wake();
      },
      (error: Error) => this.#waits.fail(error.message),
    );
    await this.#waits.until(() => lacking, link);
    this.#topics.attach(link);
  }

  override async resumed(): Promise<void> {
    await this.start();
  }

  override async step(dt: number): Promise<void> {
    const { time } = this;
    // ROS takes time 0 to mean that there is no clock yet, so no node can be expected to answer then.
    const isSilent = time === 0 && this.#parameters.clock === "publish";
    if (this.#parameters.clock === "publish") {
      if (isSilent) this.#topics.offer(CLOCK);
      else this.#topics.post(CLOCK, { clock: timeOf(time) });
    }
    for (const route of this.#routes) route.post?.(time);
    const repeat = await this.#topics.flush();
    await this.#waits.pace(dt);
    if (!isSilent) await this.#waits.until(() => this.#lacking(), this.#link!, repeat);
    for (const route of this.#routes) route.collect?.(time);
  }

  override async finish(): Promise<void> {
    await this.#link?.close();
  }

  #lacking(): string | undefined {
    const { missing } = this.#topics;
    if (this.#isAheadOfClock()) return `/clock to reach the step at ${this.time} s`;
    return missing.length > 0 ? `a message on ${missing.slice(0, 5).join(", ")} at ${this.time} s` : undefined;
  }

  #isAheadOfClock(): boolean {
    const followed = this.#followed;
    if (!followed) return false;
    for (const { clock } of followed.inbox.splice(0)) {
      const time = secondsOf(clock);
      // The simulator has just been found, or has been reset.
      if (time < (followed.time ?? Infinity)) followed.lead = time - this.time;
      followed.time = time;
    }
    return followed.time === undefined || followed.time - followed.lead! < this.time - 1e-9;
  }

  #makeRoutes(): Route[] {
    const { member, plan } = this.#services;
    const classes = new Classes(this.#services);
    const routing: RouteContext = { classes, topics: this.#topics, kindOf: this.#kindOf, version: this.#version };
    const each = <E>(name: string, elements: E[], make: (element: E) => Route): Route[] =>
      elements.flatMap((element, index) => this.#checked(`${name}.${index + 1}.`, () => make(element)) ?? []);
    const hasStage = this.#services.settings.count(`${member.section}.stage`) > 0;
    const routes = [
      ...each("publish", this.settingsList(`${member.section}.publish`, PUBLISH), (element) =>
        publishRoute(element, routing, member.step / plan.ticksPerSecond),
      ),
      ...each("subscribe", this.settingsList(`${member.section}.subscribe`, SUBSCRIBE), (element) =>
        subscribeRoute(element, routing),
      ),
      ...each("stage", hasStage ? [this.settings(`${member.section}.stage`, STAGE)] : [], (element) =>
        stageRoute(element, routing, () => this.state),
      ),
    ];
    classes.declare();
    return routes;
  }

  #readMessages(): MessageLibrary {
    const folder = dirname(this.#services.plan.scenario.file);
    const paths = this.#parameters.messages.split(";").filter((path) => path.trim());
    return new MessageLibrary(paths.map((path) => shortPath(resolve(folder, path.trim()))));
  }

  /** Reports a mistake with the scenario's file and line, and goes on to find the others. */
  #checked<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof BadKey)) throw error;
      return void this.reject(`${this.#services.member.section}.${path}${error.key}`, error.message);
    }
  }

  get #master(): string {
    return this.#parameters.master || process.env.ROS_MASTER_URI || DEFAULT_MASTER;
  }

  #checkAddresses(): void {
    const { master, rosbridge, host, node } = this.#parameters;
    const origin = master ? "" : "ROS_MASTER_URI ";
    const isUrl = (text: string, scheme: RegExp): boolean => scheme.test(text) && URL.canParse(text);
    if (this.part.count > 1)
      throw new BadKey("federates", "a bridge cannot be shared. Add a second one under another name");
    if (master && rosbridge) throw new BadKey("rosbridge", "a bridge uses either a master or a rosbridge server");
    if (rosbridge && !isUrl(rosbridge, /^wss?:\/\/[^#]+$/))
      throw new BadKey("rosbridge", `"${rosbridge}" is not an address such as ws://localhost:9090`);
    if (!rosbridge && !isUrl(this.#master, /^http:\/\//))
      throw new BadKey("master", `${origin}"${this.#master}" is not an address such as ${DEFAULT_MASTER}`);
    if (!/^[\w.:-]+$/.test(host) || /^[0.:]+$/.test(host))
      throw new BadKey("host", "give the one name or address at which other nodes reach this machine");
    if (node && !/^\/?[A-Za-z]\w*(\/\w+)*$/.test(node)) throw new BadKey("node", `"${node}" is not a ROS name`);
  }

  async #makeLink(): Promise<RosLink> {
    const { rosbridge, host, node } = this.#parameters;
    const clock = this.#parameters.clock === "publish";
    if (rosbridge) {
      const { rosbridgeLink } = await import("./rosbridge.js");
      return rosbridgeLink({ url: rosbridge, version: this.#version, clock }, this.#library, this.#reports);
    }
    if (isLocalHost(host) && !isLocalHost(new URL(this.#master).hostname))
      this.#reports.warn("host", `only this machine's nodes can reach the bridge. For others, set ${this.name}.host.`);
    const { ros1Link } = await import("./ros1.js");
    const name = (node || `fusim_${this.name.replace(/\W/g, "_")}`).replace(/^\/?/, "/");
    return ros1Link({ master: this.#master, host, node: name, clock }, this.#library, this.#reports);
  }
}
