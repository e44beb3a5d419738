import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { portable } from "../../federate/code/evaluate.js";
import { dataPath, namesDataFile, pathFrom } from "../../federate/run/data-files.js";
import type { Member } from "../../federate/run/plan.js";
import { zeromq } from "../../transport/zeromq/sockets.js";
import type { SupervisorListener } from "../processes/supervisor.js";
import type { Assignment } from "../processes/federate-process.js";
import { timeOutsOf } from "../prepare/config.js";
import type { Prepared } from "../prepare/prepare.js";
import type { RtiEndpoint } from "../processes/rti-endpoint.js";
import type { Host } from "./file.js";
import type { PartsAssignment, DataFile, HostCapacity, PartsRequest, PartsMessage } from "./parts-session.js";
import { SshConnection } from "./ssh.js";

const MAX_DATA_BYTES = 256 * 2 ** 20;

interface AvailableHost {
  readonly label: string;
  readonly ssh: SshConnection<PartsRequest | PartsAssignment, PartsMessage>;
  readonly port: number;
  readonly processes: number;
  readonly parts: Set<string>;
}

/** The members that go to a hosts file's machines. */
function partsOf({ fedproFederates }: Prepared, members: readonly Member[]): Member[] {
  const parts = members.filter(
    ({ part, external, section }) => part.count > 1 && !external && !fedproFederates.has(section),
  );
  if (parts.length > 0) return parts;
  const name = members.find(({ isSplit }) => isSplit)?.section ?? "NAME";
  throw new UserError(`--hosts takes the parts of a federate, and none has several. Add --set ${name}.federates=4.`, 2);
}

/** The parts of a run that are on other machines. They reach the RTI through ssh, with keys that last for this run. */
export class RemoteParts {
  readonly #connections: AvailableHost["ssh"][] = [];
  readonly #parts: readonly Member[];
  #isClosed = false;
  readonly #prepared: Prepared;
  readonly #listener: SupervisorListener;

  constructor(prepared: Prepared, members: readonly Member[], listener: SupervisorListener) {
    this.#prepared = prepared;
    this.#listener = listener;
    this.#parts = partsOf(prepared, members);
  }

  has(member: Member): boolean {
    return this.#parts.includes(member);
  }

  /** Shares the parts among the hosts that answer. Throws if none does. */
  async start(hosts: readonly Host[], endpoint: RtiEndpoint, federation: string): Promise<void> {
    const parts = this.#parts;
    const files = dataFilesOf(this.#prepared, parts);
    // The forwarded port is open to every user of a host, and to its network if sshd is set so.
    const access = await endpoint.serve!({
      keys: zeromq.curveKeyPair(),
      ...timeOutsOf(this.#prepared.config),
      resumeWithin: 500,
    });
    if (this.#isClosed) return;
    const forward = Number(new URL(access.address).port);
    const available = (await Promise.all(hosts.map((host) => this.#ask(host, forward)))).filter((each) => !!each);
    if (this.#isClosed) return;
    if (available.length === 0) throw new UserError("None of the hosts can be used.");

    const load = ({ parts, processes }: AvailableHost): number => (parts.size + 1) / processes;
    for (const { name } of parts) available.reduce((a, b) => (load(b) < load(a) ? b : a)).parts.add(name);
    for (const { label, ssh, port, parts: names } of available) {
      if (names.size === 0) {
        void ssh.close();
        continue;
      }
      const connection = { ...access.connection, isTunnelled: true };
      const assignments = parts
        .filter(({ name }) => names.has(name))
        .map(({ name, section }): Assignment => {
          const program = this.#prepared.programs.get(section)!;
          const modules = program.modules.map(([file, code]) => [file, portable(code)] as const);
          return { address: `127.0.0.1:${port}`, connection, federation, name, program: { ...program, modules } };
        });
      ssh.send({ assignments, files });
      this.#listener.say(`${label} runs ${[...names].join(", ")}.`);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#connections.map((ssh) => ssh.close()));
  }

  #ask(host: Host, forward: number): Promise<AvailableHost | undefined> {
    const { label, workers, conditions } = host;
    const { say, lost, printed = print(this.#listener.output) } = this.#listener;
    const parts = new Set<string>();
    let port = 0;
    let offer: HostCapacity | undefined;
    return new Promise((resolve) => {
      const ssh: AvailableHost["ssh"] = new SshConnection(host, {
        forward,
        ready: (given) => {
          port = given!;
          ssh.send({ parts: { workers, conditions } });
        },
        printed: (line) => printed(label, line, true),
        hear: (message) => {
          if ("processes" in message) {
            offer = message;
            if (!message.objection) return resolve({ label, ssh, port, parts, processes: message.processes });
            say(`${label} takes no part: ${message.objection}.`);
            void ssh.close();
            resolve(undefined);
          } else if ("lost" in message) lost(message.lost, `on ${label} ${message.what}`);
          else if ("printed" in message) printed(message.name, message.printed, message.isError);
          else printed(label, `${label}: ${message.say}`, true);
        },
      });
      this.#connections.push(ssh);
      void ssh.ended.then((reason) => {
        resolve(undefined);
        if (this.#isClosed) return;
        if (!offer) say(`${label} cannot be used: ${reason}`);
        for (const name of parts) lost(name, `was lost with ${label}: ${reason}`);
      });
    });
  }
}

function print(output: number): NonNullable<SupervisorListener["printed"]> {
  return (_, line, isError) => void (isError || output === 2 ? process.stderr : process.stdout).write(`${line}\n`);
}

/** The files that the settings name, apart from code, FOMs and those of the federates that stay here. */
function dataFilesOf({ plan, config }: Prepared, parts: readonly Member[]): DataFile[] {
  const staying = config.federates.filter(({ name }) => !parts.some(({ section }) => section === name));
  const others = ["fom", ...staying.map(({ name }) => name.toLowerCase())];
  let bytes = 0;
  return plan.parameters.flatMap((setting) => {
    const [key, text] = [setting.key, String(setting.value)];
    const isData = namesDataFile(setting) || (/\.file$/i.test(key) && text.trim() !== "" && !config.code.has(text));
    if (!isData || others.includes(key.toLowerCase().split(".")[0])) return [];
    const path = namesDataFile(setting) ? dataPath(plan, key, text) : pathFrom(config.folder, text);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return [];
    if ((bytes += found.size) > MAX_DATA_BYTES)
      throw new UserError(`With ${key}, the data files are over the ${MAX_DATA_BYTES / 2 ** 20} MiB that can travel.`);
    return { key, name: basename(path), base64: readFileSync(path, "base64") };
  });
}
