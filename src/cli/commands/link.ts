import { Args } from "@oclif/core";
import { FusimCommand } from "../command.js";

export default class Link extends FusimCommand {
  static override summary = 'Let Node scripts in a folder import "fusim".';
  static override description = 'Makes node_modules/fusim a link to this copy of fusim. "fusim init" does the same.';
  static override examples = ["fusim link"];
  static override args = {
    folder: Args.string({ description: "The project's folder", default: ".", ignoreStdin: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Link);
    const { linkFusim } = await import("../../project/link.js");
    this.log(
      linkFusim(args.folder) ? 'Scripts here can now import "fusim".' : "node_modules/fusim is installed already.",
    );
  }
}
