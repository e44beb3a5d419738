import { Args } from "@oclif/core";
import type { FomTimes } from "../../../bench/fom.js";
import { FusimCommand } from "../../command.js";

export default class BenchFom extends FusimCommand {
  static override summary = "Time checking and generating beside the bare XML parse.";
  static override examples = ["fusim bench fom netn/*.xml"];
  static override strict = false;
  static override enableJsonFlag = true;
  static override args = { fom: Args.string({ description: "FOM modules in XML", required: true, ignoreStdin: true }) };

  async run(): Promise<FomTimes> {
    const { argv } = await this.parse(BenchFom);
    const { benchFom } = await import("../../../bench/fom.js");
    const times = await benchFom(argv as string[]);
    this.log(`Parse     ${times.parseMs.toFixed(0)} ms`);
    this.log(
      `Check     ${times.checkMs.toFixed(0)} ms, ${times.checkRatio.toFixed(1)} times the parse (target: at most 3)`,
    );
    this.log(
      `Generate  ${times.generateMs.toFixed(0)} ms, ${times.generateRatio.toFixed(1)} times the parse (target: at most 25)`,
    );
    return times;
  }
}
