import { FusimCommand } from "../../command.js";

/** The workloads that need no arguments. */
const WORKLOADS = ["lockstep", "flocking", "schelling", "wolf-sheep", "school", "sweep", "split", "traffic", "startup"];

export default class Bench extends FusimCommand {
  static override summary = "Measure fusim's speed on this machine.";
  static override description = `With no workload it runs ${WORKLOADS.join(", ")}. That takes some minutes.`;
  static override examples = ["fusim bench", "fusim bench lockstep --objects 1000"];
  static override enableJsonFlag = true;

  async run(): Promise<Record<string, unknown>> {
    await this.parse(Bench);
    const results: Record<string, unknown> = {};
    for (const name of WORKLOADS) {
      this.log(`\n${name}`);
      const command: unknown = await this.config.findCommand(`bench:${name}`, { must: true }).load();
      const Workload = command as new (argv: string[], config: unknown) => FusimCommand;
      results[name] = await new Workload(this.argv, this.config).run();
    }
    return results;
  }
}
