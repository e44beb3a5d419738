import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Args, Flags } from "@oclif/core";
import { FusimCommand, listFlag } from "../command.js";
import { DiagnosticError, UserError } from "../../diagnostics/diagnostic.js";
import { counted, formatDiagnostics } from "../../diagnostics/print.js";
import { shortPath } from "../../system/short-path.js";
import type { GenerationJob } from "../../launcher/prepare/generation-jobs.js";

export default class Gen extends FusimCommand {
  static override summary = "Write typed classes, codecs and federate skeletons from FOM modules.";
  static override description =
    "The code goes to DIR/NAME, where NAME is that of the first module. In a project, the modules and SOMs that its " +
    "scenarios name are added, and with no FOM every scenario's code is written. For a model's file, its FOM " +
    "and SOM are first written beside it, as NAME.fom.xml and NAME.som.xml.";
  static override examples = [
    "fusim gen foms/fish.xml",
    "fusim gen rpr/*.xml --som radar.xml --out src/generated",
    "fusim gen model.ts",
    "fusim gen --check",
  ];
  static override strict = false;
  static override args = { fom: Args.string({ description: "FOM modules, or a model's file", ignoreStdin: true }) };
  static override flags = {
    som: listFlag({ description: "A SOM to write a base class and a skeleton for", helpValue: "SOM" }),
    out: Flags.string({ description: "The folder for the code (default: the project's generated/)", helpValue: "DIR" }),
    check: Flags.boolean({ description: "Write nothing, and fail if the code is stale", exclusive: ["watch"] }),
    watch: Flags.boolean({ description: "Generate again whenever a source changes" }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Gen);
    const { inputsOf, jobsFor } = await import("../../launcher/prepare/generation-jobs.js");
    const given = [argv as string[], flags.som ?? []] as const;
    let jobs: GenerationJob[] = [];
    const generateAll = async (): Promise<void> => {
      const { fomsFor } = await import("../../project/model-documents.js");
      jobs = jobsFor(await fomsFor(given[0], flags.check, (line) => this.log(line)), given[1], flags.out);
      for (const job of jobs) await this.#generate(job, flags.check);
    };
    if (!flags.watch) return generateAll();

    const { rerunOnChange } = await import("../../project/watch.js");
    await rerunOnChange(async () => {
      await generateAll().catch((error: unknown) => {
        if (!(error instanceof UserError) || error.exitCode === 2) throw error;
        this.logToStderr(error.message);
      });
      return [...given.flat().map((path) => resolve(path)), ...inputsOf(jobs)];
    });
  }

  async #generate(job: GenerationJob, check: boolean): Promise<void> {
    const { generate } = await import("../../launcher/prepare/generate.js");
    const folder = shortPath(job.folder);
    const { changed, skeletons, warnings } = await generate(job, check).catch((error: unknown) => {
      if (!(error instanceof DiagnosticError)) throw error;
      throw new UserError(`${formatDiagnostics(error.diagnostics)}${folder} is unchanged.`);
    });
    process.stderr.write(formatDiagnostics(warnings));
    if (changed.length === 0) this.log(`${folder} is up to date.`);
    else if (check) throw new UserError(`${folder} is stale (${changed.join(", ")}). Run "fusim gen".`);
    else this.log(`Wrote ${counted(changed.length, "file")} in ${folder}.`);
    for (const skeleton of skeletons) this.log(`Wrote ${shortPath(skeleton)}. It is yours to edit.`);
    const unnamed = job.soms.filter(({ codeFiles }) => codeFiles.length === 0).map(({ path }) => shortPath(path));
    if (!check && unnamed.length > 0 && existsSync(join(job.folder, "..", "..", "scenarios"))) {
      this.log(
        `No scenario names ${unnamed.join(", ")}. Add <federate name= file= som=> to one, or a later run drops its class.`,
      );
    }
  }
}
