import { nameArgument, ScaffoldCommand, scenarioFlag } from "../../scaffold-command.js";

export default class NewFederate extends ScaffoldCommand {
  static override summary = "Add a federate, with its FOM module, SOM and test, to a scenario.";
  static override examples = ["fusim new federate traffic", "fusim new federate pike --scenario fish"];
  static override args = nameArgument;
  static override flags = scenarioFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(NewFederate);
    const { newFederate } = await import("../../../project/scaffold.js");
    this.report(await newFederate(args.name, flags.scenario));
  }
}
