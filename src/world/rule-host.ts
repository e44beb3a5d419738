import { Federate, type Timing } from "../federate/federate.js";
import { TokenChannel } from "./token-channel.js";
import { RuleRunner, type Delegate } from "./rule-runner.js";
import { worldServices } from "./protocol.js";

/** Runs a world's rule modules when a token comes, and drives a whole cycle when the world asks it to. */
export class RuleHost extends Federate {
  static override readonly timing: Timing = "events";

  readonly #services = worldServices();
  readonly #runner = new RuleRunner(this.#services);
  readonly #channel: TokenChannel = new TokenChannel(this.#services, (job, entities) =>
    this.#runner.canRun(job.tree) ? this.#runner.run(job, entities, this.#delegate) : undefined,
  );

  constructor() {
    super();
    if (this.#services.member.resignAction !== "delete")
      this.reject("resignAction", 'a rule host needs "delete", which is how the others learn of its loss');
  }

  override start(): Promise<void> {
    return this.#channel.start();
  }

  /** A module goes to the host that it names. The first branch stays here, and the others go to the next hosts in turn. */
  readonly #delegate: Delegate = async (job, entities, branch) => {
    const named = "module" in job.tree ? job.tree.module.host : "";
    if (!named && !branch) return undefined;
    const { hosts } = this.#channel;
    const here = hosts.findIndex(({ name }) => name === this.name);
    const host = named ? hosts.find(({ name }) => name === named) : hosts[(here + branch!) % hosts.length];
    return host && host.name !== this.name ? this.#channel.ask(host, job, entities) : undefined;
  };
}
