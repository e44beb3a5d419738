import { Flags } from "@oclif/core";
import type { SplitResult, SplitTable } from "../../../bench/split.js";
import { FusimCommand } from "../../command.js";

export default class BenchSplit extends FusimCommand {
  static override summary = "Time one school in two parts against one, and count the bytes between the parts.";
  static override description =
    "With no flags it runs 100 to 100,000 fish, and two separate schools in both modes over a link with delay. Each figure is the median of three.";
  static override examples = ["fusim bench split", "fusim bench split --fish 100000 --json"];
  static override enableJsonFlag = true;
  static override flags = { fish: Flags.integer({ description: "How many fish", min: 1 }) };

  async run(): Promise<SplitResult | SplitTable> {
    const { flags } = await this.parse(BenchSplit);
    const { benchSplit, benchSplitTable, formatCases, formatSplit } = await import("../../../bench/split.js");
    if (flags.fish === undefined) {
      const results = await benchSplitTable(this.say);
      this.log(formatSplit(results));
      return results;
    }
    const result = await benchSplit(flags.fish);
    this.log(formatCases([result]));
    return result;
  }
}
