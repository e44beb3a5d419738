import { Args, Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { wordsOf } from "../../settings/section.js";
import { overridesOf, settingFlags } from "../run-command.js";

export default class Open extends FusimCommand {
  static override summary = "Let a program in another language step, read and steer a scenario.";
  static override description =
    'Reads requests such as {"step": 10} and {"table": "Fish"} from standard input, one per line, and answers each. The Python package uses it.';
  static override examples = ["fusim open fish --seed 5 --set fish.count=7"];
  static override args = {
    scenario: Args.string({ description: "A file, a folder or a name", ignoreStdin: true }),
  };
  static override flags = {
    ...settingFlags,
    classes: Flags.string({ description: "The classes that can be read (default: all)", helpValue: "NAMES" }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Open);
    const { openRun } = await import("../../environment/open-run.js");
    const { servedRun, serveLines } = await import("../../environment/serve.js");
    const classes = flags.classes === undefined ? undefined : wordsOf(flags.classes);
    await serveLines(async () => servedRun(await openRun(args.scenario, { set: overridesOf(flags), classes })));
  }
}
