import { Flags } from "@oclif/core";
import type { LockstepResult, LockstepRow } from "../../../bench/lockstep.js";
import { FusimCommand } from "../../command.js";

export default class BenchLockstep extends FusimCommand {
  static override summary = "Time one publisher and its subscribers in lock-step.";
  static override description =
    "With no flags it runs the whole table, for both APIs, beside the same bytes on bare ZeroMQ sockets. Each figure is the median of three.";
  static override examples = ["fusim bench lockstep", "fusim bench lockstep --objects 1000 --api objects --json"];
  static override enableJsonFlag = true;
  static override flags = {
    objects: Flags.integer({ description: "How many objects (default: 25)", min: 0 }),
    federates: Flags.integer({ description: "How many federates, with the publisher (default: 3)", min: 2 }),
    steps: Flags.integer({ description: "How many steps (default: 2000)", min: 1 }),
    api: Flags.option({
      description: "Typed arrays or plain objects (default: bulk)",
      options: ["bulk", "objects"] as const,
    })(),
    "in-process": Flags.boolean({ description: "Put all federates in one process" }),
    link: Flags.option({
      description: "fusim's own link, or its Federate Protocol client (default: zeromq)",
      options: ["zeromq", "fedpro"] as const,
      exclusive: ["in-process"],
    })(),
  };

  async run(): Promise<LockstepResult | { cases: LockstepRow[] }> {
    const { flags } = await this.parse(BenchLockstep);
    const { benchLockstep, benchLockstepTable, formatLockstep } = await import("../../../bench/lockstep.js");
    if (Object.keys(flags).every((name) => name === "json")) {
      const cases = await benchLockstepTable(this.say);
      this.log(formatLockstep(cases));
      return { cases };
    }
    const { objects = 25, federates = 3, steps = 2000, api = "bulk", "in-process": inProcess = false } = flags;
    const result = await benchLockstep({ objects, federates, steps, api, inProcess, link: flags.link });
    this.log(`${result.stepsPerSecond.toFixed(0)} steps/s, with the right sum ${result.sum}.`);
    return result;
  }
}
