import { Args } from "@oclif/core";
import { FusimCommand } from "../command.js";

export default class Keygen extends FusimCommand {
  static override summary = "Make a pair of keys for an RTI or a federate on another machine.";
  static override description =
    "Writes NAME.secret, which stays on this machine, and NAME.public, which you hand to the other side. " +
    "It never overwrites a file.";
  static override examples = ["fusim keygen rti", "fusim keygen keys/lab-pc --json"];
  static override enableJsonFlag = true;
  static override args = {
    name: Args.string({
      description: "The name of both files, with a folder if you like",
      required: true,
      ignoreStdin: true,
    }),
  };

  async run(): Promise<{ secretFile: string; publicFile: string }> {
    const { args } = await this.parse(Keygen);
    const { writeKeyFiles } = await import("../../transport/keys.js");
    const files = writeKeyFiles(args.name);
    this.log(`${files.secretFile}  keep this on this machine`);
    this.log(`${files.publicFile}  give this to the other side`);
    return files;
  }
}
