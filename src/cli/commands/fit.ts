import { existsSync } from "node:fs";
import { join } from "node:path";
import { Args, Flags } from "@oclif/core";
import { PICTURE_FORMATS, type PictureFormat } from "../../analysis/plot/pictures.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { FIT_RUNS, parseRange, type FitRequest } from "../../fit/request.js";
import type { FitResult } from "../../fit/result.js";
import { parseQuantity } from "../../settings/units.js";
import { onStopSignal } from "../../system/signals.js";
import { FusimCommand, listFlag } from "../command.js";
import { executorFlags, hidePassword } from "../experiment-flags.js";
import { trackFlags, trackSettings } from "../track-flags.js";
import { overridesOf } from "../run-command.js";

const seconds = Flags.custom<number>({
  helpValue: "TIME",
  parse: async (text) => {
    const value = parseQuantity(text, "s");
    if (!(value > 0)) throw new Error(`Expected a time above 0, such as 0.2s, not "${text}"`);
    return value;
  },
});

export default class Fit extends FusimCommand {
  static override summary = "Fit a model to a recording, or to target values.";
  static override description =
    "With only a recording, it cleans it, takes the tank and the number of fish from it, and fits the lifelike fish. " +
    "It leaves DIR/scenario.xml, 95% intervals and a report. If it is stopped or killed, the same command goes on.";
  static override examples = [
    "fusim fit trajectories.csv --scale 0.05 --out fitted",
    "fusim fit runs/fish-1 --scenario fish --vary fish.speed=2..20 --vary fish.noise=0..0.5 --out zones",
    "fusim fit trajectories.csv --scale 0.05 --out fitted --compare zones",
    "fusim fit experiments/targets.xml --hosts lab.xml --out targets",
  ];
  static override strict = false;
  static override enableJsonFlag = true;
  static override args = {
    recording: Args.string({
      description: "Trackers' files or runs' folders, or an experiment with a <fit>",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    out: Flags.string({ description: "The folder for the fit", helpValue: "DIR", required: true }),
    scenario: Flags.string({ description: "The model to fit (default: the lifelike fish)", helpValue: "SCENARIO" }),
    vary: listFlag({
      description: "A parameter to fit, and its range. Add :log for one that is even in the logarithm",
      helpValue: "KEY=LOW..HIGH",
    }),
    set: listFlag({ description: "Hold a key at a value", helpValue: "KEY=VALUE" }),
    runs: Flags.integer({
      description: "How many runs in all (default: 250, and 125 for each parameter)",
      helpValue: "N",
      min: FIT_RUNS[0],
      max: FIT_RUNS[1],
    }),
    seed: Flags.integer({
      description: "The seed of the fit (default: 1)",
      helpValue: "N",
      min: 0,
      max: Number.MAX_SAFE_INTEGER,
    }),
    compare: Flags.string({ description: "Compare with this other fit, on the held-back part", helpValue: "DIR" }),
    interval: seconds({ description: "The time between the frames that are compared (default: 0.2 s)" }),
    length: seconds({ description: "How much of each run is measured (default: as the fitted part, within limits)" }),
    tank: Flags.string({
      description: 'The corners of the tank, as "0 0, 60 40", or "circle X Y RADIUS" (default: from the positions)',
      helpValue: "SHAPE",
    }),
    class: Flags.string({
      description: "The class of the animals (default: that of the statistics)",
      helpValue: "NAME",
    }),
    format: listFlag({ description: "Of the figures (default: all)", options: PICTURE_FORMATS, delimiter: "," }),
    ...executorFlags,
    ...trackFlags,
    raw: Flags.boolean({ description: "Do not clean the recording", helpGroup: "Cleaning", exclusive: ["clean"] }),
  };

  async run(): Promise<FitResult & { out: string }> {
    const { argv, flags } = await this.parse(Fit);
    hidePassword(flags.queue);
    if (flags.out === "") throw new UserError('--out needs a folder, and "" is none.', 2);
    const [{ fitModel }, { readFitFile }, { recordingOptions }, { openExecutor }, { ProgressLine }] = await Promise.all(
      [
        import("../../fit/fit.js"),
        import("../../fit/experiment-file.js"),
        import("../../tracks/settings.js"),
        import("../../experiment/open-executor.js"),
        import("../../experiment/show-progress.js"),
      ],
    );
    const paths = argv as string[];
    const file = [paths[0], join(paths[0], "experiment.xml")].find((path) => /\.xml$/i.test(path) && existsSync(path));
    if (file && paths.length > 1) throw new UserError(`${file} names its own recordings, so give it alone.`, 2);
    const written: Omit<FitRequest, "out"> = file ? readFitFile(file) : { recordings: paths };

    const request: FitRequest = {
      ...written,
      ...flags,
      reading: { ...written.reading, ...recordingOptions(trackSettings(flags)) },
      vary: [...(written.vary ?? []), ...(flags.vary ?? []).map(parseRange)],
      set: { ...written.set, ...overridesOf({ set: flags.set }) },
      formats: flags.format as PictureFormat[] | undefined,
    };

    const line = new ProgressLine();
    const executor = await openExecutor(flags, line.say);
    const stop = new AbortController();
    const releaseSignals = onStopSignal(() => stop.abort());
    try {
      const { summary, ...result } = await fitModel(request, {
        executor,
        signal: stop.signal,
        say: line.say,
        onProgress: (progress) => line.show(progress, `Generation ${progress.generation} of ${progress.generations}: `),
      }).finally(() => line.clear());
      this.log(
        `${summary}\nOpen ${join(flags.out, "report.html")}. "fusim run ${join(flags.out, "scenario.xml")}" runs the fitted model.`,
      );
      return { ...result, out: flags.out };
    } finally {
      releaseSignals();
      await executor.close();
    }
  }
}
