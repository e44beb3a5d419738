import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Args, Flags } from "@oclif/core";
import { counted } from "../../diagnostics/print.js";
import { RECORD_FILE } from "../../experiment/folder-format.js";
import type { ExperimentVerdict } from "../../experiment/verify.js";
import type { RunVerdict } from "../../launcher/verify.js";
import { FusimCommand } from "../command.js";
import { dataFlag, runFlags } from "../run-command.js";

export default class Verify extends FusimCommand {
  static override summary = "Do a past run again, or a sample of an experiment, and compare.";
  static override description =
    "Uses the model that the folder holds, and changes nothing there. " +
    "If the bytes differ, it names the first time, class and id that do, and exits with 1.";
  static override examples = [
    "fusim verify runs/fish-1",
    "fusim verify speeds --runs 20",
    "fusim verify trial --data tracks --json",
  ];
  static override enableJsonFlag = true;
  static override args = {
    folder: Args.string({ description: "A run's folder, or an experiment's", required: true, ignoreStdin: true }),
  };
  static override flags = {
    data: dataFlag,
    runs: Flags.integer({
      description: "How many runs of an experiment to do again",
      helpValue: "N",
      min: 1,
      default: 10,
    }),
    "in-process": runFlags["in-process"],
  };

  async run(): Promise<({ ok: boolean } & RunVerdict) | ExperimentVerdict> {
    const { args, flags } = await this.parse(Verify);
    const { say } = this;
    if (existsSync(join(args.folder, RECORD_FILE))) {
      const { verifyExperiment } = await import("../../experiment/verify.js");
      const verdict = await verifyExperiment(resolve(args.folder), flags.runs, { data: flags.data, say });
      this.log(verdict.difference?.message ?? `Identical: ${counted(verdict.runs.length, "run")} done again.`);
      if (!verdict.identical) process.exitCode = 1;
      return verdict;
    }
    const { verifyRun } = await import("../../launcher/verify.js");
    const verdict = await verifyRun(args.folder, { data: flags.data, inProcess: flags["in-process"], say });
    const { identical, difference, logs, steps } = verdict;
    this.log(difference?.message ?? `Identical: ${counted(logs.length, "log")} of ${counted(steps, "step")}.`);
    if (!identical) process.exitCode = 1;
    return { ok: identical, ...verdict };
  }
}
