import { Flags } from "@oclif/core";
import type { FlockingResult } from "../../../bench/flocking.js";
import { FusimCommand } from "../../command.js";

const SIZES = ["small", "large"] as const;

export default class BenchFlocking extends FusimCommand {
  static override summary = "Time the flocking model that other agent frameworks publish.";
  static override description =
    "The figure is for 100 steps in one process with no logger, as the median of 100 seeds. With no flags it runs both sizes. Here all birds move at once, where the other frameworks move them one by one.";
  static override examples = ["fusim bench flocking", "fusim bench flocking --size large --json"];
  static override enableJsonFlag = true;
  static override flags = {
    size: Flags.option({ description: "200 birds that see 5 far, or 400 that see 15 far", options: SIZES })(),
  };

  async run(): Promise<FlockingResult | Record<string, FlockingResult>> {
    const { flags } = await this.parse(BenchFlocking);
    const { benchFlocking } = await import("../../../bench/flocking.js");
    const results: Record<string, FlockingResult> = {};
    for (const size of flags.size ? [flags.size] : SIZES) {
      results[size] = await benchFlocking(size);
      this.log(`${size}  ${results[size].milliseconds.toFixed(1)} ms`);
    }
    return flags.size ? results[flags.size] : results;
  }
}
