import { join, resolve } from "node:path";
import { Args, Flags, type Interfaces } from "@oclif/core";
import { UserError } from "../../diagnostics/diagnostic.js";
import { counted } from "../../diagnostics/print.js";
import { shortPath } from "../../system/short-path.js";
import type { OpenExperiment } from "../../experiment/stored.js";
import { hidePassword, executorFlags } from "../experiment-flags.js";
import { FAILURES_FILE, RESULTS_FILE } from "../../experiment/folder-format.js";
import type { Shard } from "../../experiment/results/results.js";
import type { SearchBest } from "../../analysis/sweep/search.js";
import type { Progress } from "../../experiment/sweep.js";
import { dataFlag, RunCommand, runFlags, type RunJson } from "../run-command.js";

const CONFIDENCE = 0.95;
const ONE_RUN = { dependsOn: ["only"], helpGroup: "One run" };
const OF_A_SWEEP = ["workers", "queue", "hosts", "shard", "retry-failed"];

const forOneRun = <F>(flag: F): F => ({ ...flag, ...ONE_RUN });

type Counts = Pick<Progress, "runs" | "done" | "failed" | "out" | "mistakes">;
type SweepFlags = Interfaces.InferredFlags<typeof SweepCommand.flags>;
type SweepJson =
  (Progress & { best?: SearchBest }) | Counts | RunJson | { runs: number; settings: number; replicates: number };

export default class SweepCommand extends RunCommand {
  static override summary = "Run an experiment: every setting, every replicate.";
  static override description =
    "Results are kept as they come. If it is stopped or killed, the same command does only what is missing. It exits with 1 if some runs failed.";
  static override examples = [
    "fusim sweep foraging --dry-run",
    "fusim sweep experiments/speeds.xml --workers 4 --out speeds",
    "fusim sweep speeds --only 17",
    "fusim sweep speeds --hosts lab.xml",
    "fusim sweep speeds --queue redis://localhost:6379",
    "fusim sweep speeds --shard 2/8",
    "fusim sweep speeds --merge speeds-shard-*",
  ];
  static override args = {
    experiment: Args.string({
      description: "A file, a folder with an experiment.xml or with results, or a name",
      ignoreStdin: true,
    }),
  };
  static override flags = {
    out: Flags.string({ description: "The folder for the results (default: the experiment's name)", helpValue: "DIR" }),
    data: dataFlag,
    ...executorFlags,
    "dry-run": Flags.boolean({ description: "Check the experiment and count its runs", exclusive: ["only", "merge"] }),
    "retry-failed": Flags.boolean({ description: "Do the failed runs again too" }),
    shard: Flags.custom<Shard>({
      description: "Do only every Nth run, from run I. I goes from 1 to N, or from 0 to N-1",
      helpValue: "I/N",
      parse: async (text) => {
        const [index, count] = /^(\d{1,9})\/(\d{1,9})$/.exec(text.trim())?.slice(1).map(Number) ?? [];
        if (!(count > 0 && index <= count))
          throw new Error(`Expected I/N with I at most N, such as 2/8, not "${text}"`);
        return { first: index || count, count };
      },
    })(),
    merge: Flags.string({
      description: "Run nothing, and take in the results of these folders",
      helpValue: "DIR",
      multiple: true,
      exclusive: ["only", ...OF_A_SWEEP],
    }),
    only: Flags.integer({
      description: "Open this row as an ordinary run, in the dashboard. --out is then for its logs",
      helpValue: "RUN",
      helpGroup: ONE_RUN.helpGroup,
      min: 1,
      exclusive: OF_A_SWEEP,
    }),
    headless: forOneRun(runFlags.headless),
    web: forOneRun(runFlags.web),
    "web-listen": forOneRun(runFlags["web-listen"]),
    "keep-open": forOneRun(runFlags["keep-open"]),
    fps: forOneRun(runFlags.fps),
  };

  async run(): Promise<SweepJson> {
    const { args, flags } = await this.parse(SweepCommand);
    hidePassword(flags.queue);
    if (flags.out === "") throw new UserError('--out needs a folder, and "" is none.', 2);
    const { chooseExperiment } = await import("../../experiment/choose.js");
    const { experiment, out } = await chooseExperiment(args.experiment, flags, this.say);
    try {
      const { checkTypes } = await import("../../project/check-types.js");
      const { code, original } = experiment.files;
      // A temporary copy was checked when it was stored, and cannot be edited.
      if (!flags.merge)
        await checkTypes(
          [...code.keys()].filter((path) => original(path) === path),
          this.say,
        );
      return await this.#carryOut(experiment, out, flags);
    } finally {
      experiment.close();
    }
  }

  async #carryOut(experiment: OpenExperiment, out: string, flags: SweepFlags): Promise<SweepJson> {
    const { shard } = flags;
    if (flags.only) {
      const { config, commands } = await (
        await import("../../experiment/single-run.js")
      ).singleRun(experiment, flags.only);
      const scenario = { config, commands, restored: experiment.restored };
      return this.runAndShow(scenario, flags);
    }
    const { Results, runsIn } = await import("../../experiment/results/results.js");
    if (flags["dry-run"]) {
      if (flags.hosts !== undefined) (await import("../../launcher/hosts/file.js")).readHosts(flags.hosts);
      const { settings, replicates } = experiment.space;
      const runs = runsIn(experiment.space, shard);
      this.log(
        `${counted(runs, "run")}${shard ? " in this shard" : ""}: ${counted(settings, "setting")}, ${counted(replicates, "replicate")}`,
      );
      return { runs, settings, replicates };
    }
    if (flags.merge) {
      const results = new Results(out, experiment);
      results.warn = this.say;
      try {
        results.merge(flags.merge.map((folder) => resolve(folder)));
      } finally {
        results.close();
      }
      const { runs, done, failed, warnings } = results;
      return this.#report({ runs, done, failed, out, ...(warnings.length > 0 && { mistakes: warnings }) }, "");
    }

    const [{ Sweep }, { runWithProgress, formatDuration }, { openExecutor }] = await Promise.all([
      import("../../experiment/sweep.js"),
      import("../../experiment/show-progress.js"),
      import("../../experiment/open-executor.js"),
    ]);
    const executor = await openExecutor(flags, this.say);
    try {
      const progress = await runWithProgress(
        new Sweep(experiment, { out, executor, shard, retryFailed: flags["retry-failed"] }),
      );
      this.#report(
        progress,
        ` This took ${formatDuration(progress.seconds)} for ${progress.ran} of them.`,
        Boolean(shard),
      );
      const isSearched = experiment.record.search && progress.status === "finished";
      return isSearched ? { ...progress, best: await this.#reportBest(out) } : progress;
    } finally {
      await executor.close();
    }
  }

  async #reportBest(out: string): Promise<SearchBest | undefined> {
    const [{ readSweeps }, { bestOf, describeBest }] = await Promise.all([
      import("../../analysis/sweep/runs.js"),
      import("../../analysis/sweep/search.js"),
    ]);
    const sweep = readSweeps([out], []);
    const best = bestOf(sweep, CONFIDENCE);
    for (const line of describeBest(sweep, best, CONFIDENCE)) this.log(line);
    if (!best?.n) process.exitCode = 1;
    return best;
  }

  #report<T extends Counts>(counts: T, effort: string, isShard = false): T {
    const { runs, done, failed, out } = counts;
    this.log(`${done} of ${runs} runs are in ${shortPath(join(out, RESULTS_FILE))}.${effort}`);
    if (done < runs) this.log(`"fusim sweep" with this experiment and folder does the other ${runs - done}.`);
    if (failed > 0) {
      this.log(`${failed} failed: ${shortPath(join(out, FAILURES_FILE))} says why. --retry-failed does them again.`);
      process.exitCode = 1;
    }
    for (const line of counts.mistakes ?? []) this.say(line);
    // The runs of another shard may have the key.
    if (counts.mistakes && done === runs && !isShard) process.exitCode = 1;
    return counts;
  }
}
