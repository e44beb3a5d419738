import { Flags } from "@oclif/core";
import type { SweepTable, TankResult } from "../../../bench/sweep.js";
import { FusimCommand } from "../../command.js";

export default class BenchSweep extends FusimCommand {
  static override summary =
    "Time an experiment with one worker, with two and through Redis, beside the same runs in a bare loop.";
  static override description =
    "Each run is the fish tank with 25 fish for 100 steps. A sweep's time includes starting its workers, measuring and writing the results. The Redis row starts a redis-server of its own, and is skipped if there is none. Last, one warm worker does up to 100 runs of the default tank, of 1,500 steps, beside a floor: the same fish in bare JavaScript. Each figure is the median of three.";
  static override examples = ["fusim bench sweep", "fusim bench sweep --runs 500 --json"];
  static override enableJsonFlag = true;
  static override flags = {
    runs: Flags.integer({ description: "How many runs", default: 2000, min: 1 }),
    tank: Flags.boolean({ description: "Time only the default tank beside its floor" }),
  };

  async run(): Promise<SweepTable | { tank: TankResult }> {
    const { flags } = await this.parse(BenchSweep);
    const { benchSweep, benchTank, formatSweep, formatTank } = await import("../../../bench/sweep.js");
    const { say } = this;
    if (flags.tank) {
      const tank = await benchTank(flags.runs, say);
      this.log(formatTank(tank));
      return { tank };
    }
    const results = await benchSweep(flags.runs, say);
    this.log(formatSweep(results));
    return results;
  }
}
