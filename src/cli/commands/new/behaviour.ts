import { Flags } from "@oclif/core";
import { nameArgument, ScaffoldCommand, scenarioFlag } from "../../scaffold-command.js";

export default class NewBehaviour extends ScaffoldCommand {
  static override summary = "Write a behaviour, and use it in place of the scenario's first.";
  static override hiddenAliases = ["new:behavior"];
  static override examples = ["fusim new behaviour shy", "fusim new behaviour shy --language python"];
  static override args = nameArgument;
  static override flags = {
    ...scenarioFlag,
    language: Flags.option({ options: ["typescript", "python", "cpp"] as const })({
      description: "The language to write it in",
      default: "typescript",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(NewBehaviour);
    const { newBehaviour } = await import("../../../project/scaffold.js");
    this.report(newBehaviour(args.name, flags.language, flags.scenario));
  }
}
