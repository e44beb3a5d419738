import { Flags } from "@oclif/core";
import { nameArgument, ScaffoldCommand } from "../../scaffold-command.js";

export default class NewExperiment extends ScaffoldCommand {
  static override summary = "Write an experiment that varies one setting of a scenario and measures its objects.";
  static override examples = ["fusim new experiment speeds", "fusim new experiment hunger --scenario foraging"];
  static override args = nameArgument;
  static override flags = {
    scenario: Flags.string({ description: "The scenario to run (default: the project's own)", helpValue: "SCENARIO" }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(NewExperiment);
    const { newExperiment } = await import("../../../experiment/scaffold.js");
    this.report(await newExperiment(args.name, flags.scenario));
  }
}
