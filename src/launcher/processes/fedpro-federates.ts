import { basename } from "node:path";
import type { Member, Plan } from "../../federate/run/plan.js";
import type { Master } from "../../builtins/master/master.js";
import { RunAdapter, type RunHost } from "../../bridges/fedpro/run-adapter.js";
import { type FedproAccess, type FedproServer, serveFedpro } from "../../bridges/fedpro/index.js";
import { ensureFolder } from "../../system/folders.js";
import type { CommandVariables } from "../prepare/command-line.js";
import { COMMAND_GRACE_MILLISECONDS, type FederateSupervisor } from "./supervisor.js";
import { timeOutsOf } from "../prepare/config.js";
import type { Prepared } from "../prepare/prepare.js";
import type { RtiEndpoint } from "./rti-endpoint.js";

/** A run's Federate Protocol federates: the ports that they join by, and the commands that start them. */
export class FedproFederates {
  readonly #servers: FedproServer[] = [];
  readonly #host: RunHost;
  /** The members whose commands have been started, and those of them that have resigned by themselves. */
  readonly #started = new Set<string>();
  readonly #resigned = new Set<string>();
  #isOver = false;
  readonly #prepared: Prepared;
  readonly #endpoint: RtiEndpoint;
  readonly #master: Master;
  readonly #plan: Plan;

  constructor(prepared: Prepared, endpoint: RtiEndpoint, master: Master, plan: Plan, federation: string) {
    this.#prepared = prepared;
    this.#endpoint = endpoint;
    this.#master = master;
    this.#plan = plan;
    this.#host = {
      federation,
      plan,
      finalStep: () => master.publisher.values.finalStep,
      listening: () =>
        master.members.whenPresent(
          plan.members.filter(({ section, late }) => !late && !prepared.fedproFederates.has(section)),
        ),
      finished: master.finished,
      member: (name) => plan.members.find((each) => each.name === name && prepared.fedproFederates.has(each.section)),
      arrived: (name) => {
        this.#resigned.delete(name);
        master.members.note(name, "running");
      },
      left: (name, byItself) => this.#left(name, byItself),
      failed: (name, what) => master.members.lose(name, what),
      say: (line) => master.say(line),
    };
    void master.finished.then(() => (this.#isOver = true));
  }

  /** Opens a port for the federates that others start. */
  async listen(access: FedproAccess): Promise<void> {
    const { address } = await this.#serve(access);
    this.#master.say(`The Federate Protocol is served at ${address}`);
  }

  /** Starts a member's command. It gets a port of its own, which identifies it whatever name it joins under. */
  async start(member: Member, supervisor: FederateSupervisor): Promise<void> {
    const [plan, prepared, master] = [this.#plan, this.#prepared, this.#master];
    const { name, section, part, step } = member;
    const server = await this.#serve({ address: { host: "127.0.0.1", port: 0 } }, member);
    const { host, port, address } = server;
    const variables: CommandVariables = {
      ...{ host, port, address, federation: this.#host.federation, name, part: part.index, parts: part.count },
      step: step / plan.ticksPerSecond,
      end: (plan.steps * plan.step) / plan.ticksPerSecond,
      seed: plan.seed,
      out: ensureFolder(plan.out),
    };
    const overrides = [process.env.FEDPRO_CLIENT_OVERRIDES, `connect.hostname=${host},connect.port=${port}`];
    const env = {
      ...Object.fromEntries(
        Object.entries(variables).map(([key, value]) => [`FUSIM_${key.toUpperCase()}`, String(value)]),
      ),
      // The open clients put this before whatever address the program gives them.
      FEDPRO_CLIENT_OVERRIDES: [...overrides, "connect.protocol=tcp"].filter(Boolean).join(),
    };
    const words = prepared.fedproFederates.get(section)!(variables);
    this.#started.add(name);
    supervisor.startCommand(name, words, { cwd: prepared.config.folder, env }, (what, code) => {
      const resigned = this.#resigned.has(name);
      if (code === 0 && resigned) master.members.note(name, "done");
      else if (code === undefined || resigned) master.members.lose(name, what);
      else master.members.lose(name, `exited with code ${code} before the run was over, and had not resigned.`);
      void server.close("Its process has ended.");
    });
  }

  async close(): Promise<void> {
    const [reason, grace] = this.#isOver
      ? ["The run is over.", COMMAND_GRACE_MILLISECONDS]
      : ["The run has failed.", 0];
    await Promise.all(this.#servers.map((server) => server.close(reason, grace)));
  }

  /** A program that fails may still resign on its way out, so its exit code decides. */
  #left(name: string, byItself: boolean): void {
    const { members, finished } = this.#master;
    if (!byItself || !this.#started.has(name)) return members.note(name, "done");
    this.#resigned.add(name);
    void finished.then(() => setTimeout(() => members.note(name, "done"), COMMAND_GRACE_MILLISECONDS).unref());
  }

  async #serve(access: FedproAccess, member?: Member): Promise<FedproServer> {
    const server = await serveFedpro({
      ...access,
      ...timeOutsOf(this.#prepared.config),
      link: this.#endpoint.link,
      findModule: (name) => this.#prepared.modules.find(({ file }) => basename(file) === name),
      log: this.#host.say,
      isPrivate: member !== undefined,
      adapt: (proxy, tell) => new RunAdapter(proxy, tell, this.#host, member),
    });
    this.#servers.push(server);
    return server;
  }
}
