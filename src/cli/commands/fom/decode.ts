import { Flags } from "@oclif/core";
import { FusimCommand } from "../../command.js";
import { fomArgument, readModel } from "../../fom-flags.js";

export default class FomDecode extends FusimCommand {
  static override summary = "Print the value that some bytes encode, as JSON.";
  static override description = "The JSON has the form that `fom encode` takes. See docs/data-types.md.";
  static override examples = [
    "fusim fom decode foms/fish.xml --type Position --hex 3ff80000000000004000000000000000",
    `fusim fom decode foms/fish.xml --type HLAASCIIstring --hex "00 00 00 02 68 69"`,
  ];
  static override strict = false;
  static override args = fomArgument;
  static override flags = {
    type: Flags.string({ description: "The data type of the bytes", helpValue: "NAME", required: true }),
    hex: Flags.string({ description: "The bytes, two hex digits each", helpValue: "HEX", required: true }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(FomDecode);
    const { hexToJson } = await import("../../../encoding/inspect.js");
    this.log(hexToJson(await readModel(argv), flags.type, flags.hex));
  }
}
