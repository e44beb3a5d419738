import { Flags } from "@oclif/core";
import { FusimCommand } from "../../command.js";
import { fomArgument } from "../../fom-flags.js";
import { UserError } from "../../../diagnostics/diagnostic.js";
import { formatDiagnostics } from "../../../diagnostics/print.js";
import type { ObjectModel } from "../../../omt/model.js";

export default class FomShow extends FusimCommand {
  static override summary = "Print the class tree of FOM modules, with their data types.";
  static override description =
    "Each class lists the members that it declares, and inherits those above it. With --json it prints the whole merged model.";
  static override examples = ["fusim fom show foms/fish.xml", "fusim fom show foms/fish.xml foms/pike.xml --all"];
  static override enableJsonFlag = true;
  static override strict = false;
  static override args = fomArgument;
  static override flags = {
    all: Flags.boolean({ description: "Also show the standard MIM, and the types that no class uses" }),
  };

  async run(): Promise<ObjectModel & { version: 1 }> {
    const { argv, flags } = await this.parse(FomShow);
    const [{ checkFiles }, { showModel }] = await Promise.all([
      import("../../../omt/index.js"),
      import("../../../omt/show.js"),
    ]);
    const { model, diagnostics } = checkFiles(argv as string[]);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length) throw new UserError(formatDiagnostics(errors).trimEnd());
    this.log(showModel(model, flags));
    return { version: 1, ...model };
  }
}
