import { FusimCommand, listFlag } from "../../command.js";
import { fomArgument } from "../../fom-flags.js";
import { counted, type DiagnosticJson, diagnosticJson, formatDiagnostics } from "../../../diagnostics/print.js";
import { countModel, type ModelCounts } from "../../../omt/counts.js";

export default class FomCheck extends FusimCommand {
  static override summary = "Check FOM modules, and that each SOM is a subset of them.";
  static override description =
    "Reads IEEE 1516-2000, 1516-2010 and 1516-2025 XML and HLA 1.3 FED files, merges them in any order, and reports every problem. Errors give exit status 1; warnings do not.";
  static override examples = [
    "fusim fom check foms/fish.xml",
    "fusim fom check foms/fish.xml foms/pike.xml --som hunter.som.xml",
    "fusim fom check foms/fish.xml --json",
  ];
  static override enableJsonFlag = true;
  static override strict = false;
  static override args = fomArgument;
  static override flags = {
    som: listFlag({ description: "A SOM to check against the FOM", helpValue: "SOM" }),
  };

  async run(): Promise<ModelCounts & { ok: boolean; diagnostics: DiagnosticJson[] }> {
    const { argv, flags } = await this.parse(FomCheck);
    const { checkFiles } = await import("../../../omt/index.js");
    const { model, diagnostics } = checkFiles(argv as string[], flags.som);
    const counts = countModel(model);
    const ok = diagnostics.every(({ severity }) => severity !== "error");

    if (!this.jsonEnabled()) process.stderr.write(formatDiagnostics(diagnostics));
    if (ok) this.log(summarize(counts));
    else process.exitCode = 1;
    return { ok, ...counts, diagnostics: diagnostics.map(diagnosticJson) };
  }
}

function summarize({ objectClasses, attributes, interactionClasses, parameters }: ModelCounts): string {
  const objects = `${counted(objectClasses, "object class")} with ${counted(attributes, "attribute")}`;
  return `OK: ${objects}, ${counted(interactionClasses, "interaction class")} with ${counted(parameters, "parameter")}.`;
}
