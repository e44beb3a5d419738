import { nameArgument, ScaffoldCommand } from "../../scaffold-command.js";

export default class NewScenario extends ScaffoldCommand {
  static override summary = "Start a model of your own: a scenario with one federate and a logger.";
  static override examples = ["fusim new scenario commuters"];
  static override args = nameArgument;

  async run(): Promise<void> {
    const { args } = await this.parse(NewScenario);
    const { newScenario } = await import("../../../project/scaffold.js");
    this.report(await newScenario(args.name));
  }
}
