import { Flags } from "@oclif/core";
import type { SchoolResult, SchoolTable } from "../../../bench/school.js";
import { FusimCommand } from "../../command.js";

export default class BenchSchool extends FusimCommand {
  static override summary = "Time the fish tank as the school grows, and the logger.";
  static override description =
    "It takes 50 steps in one process at 25 fish per square metre. With no flags it runs 1,000 to 100,000 fish, and the logger beside csv-stringify's stream. Each figure is the median of three.";
  static override examples = ["fusim bench school", "fusim bench school --fish 10000 --json"];
  static override enableJsonFlag = true;
  static override flags = { fish: Flags.integer({ description: "How many fish", min: 1 }) };

  async run(): Promise<SchoolResult | SchoolTable> {
    const { flags } = await this.parse(BenchSchool);
    const { benchSchool, benchSchoolTable, formatSchool } = await import("../../../bench/school.js");
    if (flags.fish === undefined) {
      const results = await benchSchoolTable(this.say);
      this.log(formatSchool(results));
      return results;
    }
    const [result] = await benchSchool([flags.fish]);
    this.log(`${result.agentStepsPerSecond.toFixed(0)} agent steps/s`);
    return result;
  }
}
