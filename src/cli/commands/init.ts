import { resolve } from "node:path";
import { Args, Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";

export default class Init extends FusimCommand {
  static override summary = "Make a project that runs at once.";
  static override description =
    "Copies a bundled scenario and its FOM, and generates its code. It never replaces a file.";
  static override examples = [
    "fusim init my-tank",
    "fusim init . --example schelling",
    "fusim init mine --example empty",
  ];
  static override args = { dir: Args.string({ description: "The project's folder", default: ".", ignoreStdin: true }) };
  static override flags = {
    example: Flags.string({
      description: 'The scenario to copy, or "empty" for a model with nothing in it',
      helpValue: "NAME",
      default: "fish",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Init);
    const { initProject } = await import("../../project/init.js");
    await initProject(args.dir, flags.example);
    this.log(`Made a project in ${resolve(args.dir)} from the ${flags.example} example. Next:\n`);
    if (resolve(args.dir) !== process.cwd())
      this.log(`  cd ${/^[\w./\\:-]+$/.test(args.dir) ? args.dir : JSON.stringify(args.dir)}`);
    this.log("  fusim run");
  }
}
