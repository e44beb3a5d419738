import { Flags } from "@oclif/core";
import { FusimCommand } from "../../command.js";
import { fomArgument, readModel } from "../../fom-flags.js";

export default class FomEncode extends FusimCommand {
  static override summary = "Print the HLA encoding of one value, in hex.";
  static override description =
    "Records are JSON objects, enumerators are their names, and 64-bit integers are decimal strings. See docs/data-types.md.";
  static override examples = [
    `fusim fom encode foms/fish.xml --type Position --value '{"x": 1.5, "y": 2}'`,
    `fusim fom encode foms/fish.xml --type HLAunicodeString --value '"pike"'`,
  ];
  static override strict = false;
  static override args = fomArgument;
  static override flags = {
    type: Flags.string({ description: "The data type of the value", helpValue: "NAME", required: true }),
    value: Flags.string({ description: "The value", helpValue: "JSON", required: true }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(FomEncode);
    const { jsonToHex } = await import("../../../encoding/inspect.js");
    this.log(jsonToHex(await readModel(argv), flags.type, flags.value));
  }
}
