import type { StartupTimes } from "../../../bench/startup.js";
import { FusimCommand } from "../../command.js";

export default class BenchStartup extends FusimCommand {
  static override summary = "Time the start of fusim beside that of Node itself.";
  static override examples = ["fusim bench startup"];
  static override enableJsonFlag = true;

  async run(): Promise<StartupTimes> {
    await this.parse(BenchStartup);
    const { benchStartup } = await import("../../../bench/startup.js");
    const times = await benchStartup();
    this.log(`node -e 0                       ${times.nodeMs.toFixed(0)} ms`);
    this.log(`fusim --help                    ${times.helpRatio.toFixed(1)} times that (target: at most 6)`);
    this.log(`fusim run --headless --steps 1  ${times.runRatio.toFixed(1)} times that (target: at most 25)`);
    return times;
  }
}
