import { Args } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { makeEnvironment } from "../../environment/index.js";
import type { Sample } from "../../environment/spaces.js";
import { overridesOf, settingFlags } from "../run-command.js";

export default class Env extends FusimCommand {
  static override summary = "Offer a scenario's reset and step to a learner in another language.";
  static override description =
    'Reads {"reset": SEED} and {"step": ACTION} from standard input, one per line, and answers each with a line of JSON.';
  static override examples = ["fusim env robot-fish --set fish.count=5"];
  static override args = {
    scenario: Args.string({ description: "A file, a folder or a name", ignoreStdin: true }),
  };
  static override flags = settingFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Env);
    const { servedEnvironment, serveLines } = await import("../../environment/serve.js");
    const options = { set: overridesOf(flags) };
    await serveLines(async () => servedEnvironment(await makeEnvironment<Sample, Sample>(args.scenario, options)));
  }
}
