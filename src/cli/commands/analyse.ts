import { join } from "node:path";
import { Args, Flags, type Interfaces } from "@oclif/core";
import { FusimCommand, listFlag } from "../command.js";
import { trackFlags, trackSettings } from "../track-flags.js";
import { PICTURE_FORMATS, type PictureFormat } from "../../analysis/plot/pictures.js";
import type { Analysis } from "../../analysis/index.js";
import { CORRECTIONS, type Correction } from "../../analysis/stats/correction.js";

const measuring = (description: string, helpValue: string): Interfaces.OptionFlag<string | undefined> =>
  Flags.string({ description, helpValue, helpGroup: "Recordings and runs" });

export default class Analyse extends FusimCommand {
  static override summary = "Describe recordings and runs, compare trials, or work out an experiment's statistics.";
  static override description =
    "For trackers' files and runs: speed, turning, bouts, spacing, group shape, following and maps, side by side. For " +
    "a table of trials or an experiment: means with confidence intervals, t-tests, Mann-Whitney, ANOVA and regression. " +
    "It writes report.html, figures as SVG, PDF and PNG, and exports for CSV, LaTeX, R, gnuplot and Scilab.";
  static override examples = [
    "fusim analyse trajectories.csv --clean --scale 0.05",
    'fusim analyse trajectories.csv runs/fish-1 --scale 0.05 --interval 0.2s --where "time>10s"',
    "fusim analyse zones trajectories.csv --scale 0.05",
    'fusim analyse trials.csv --baseline treatment=control --axis-unit "BL=3.2 cm"',
    'fusim analyse zones --measure polarization --by fish.count --label "fish.count=group size"',
    "fusim analyse zones --baseline fish.count=25 --correction fdr --confidence 99%",
    'fusim analyse zones --compare "fish.count=50,fish.speed=8 vs fish.count=25,fish.speed=4"',
  ];
  static override hiddenAliases = ["analyze"];
  static override strict = false;
  static override enableJsonFlag = true;
  static override args = {
    path: Args.string({
      description: "Trackers' files and runs' folders, a table of trials, or experiments' folders",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    measure: listFlag({ description: "What to analyse (default: every measure)", helpValue: "NAME" }),
    by: listFlag({ description: "What to group by (default: every parameter)", helpValue: "NAME" }),
    where: listFlag({ description: "Keep only what meets this, with = != < <= > or >=", helpValue: "NAME=VALUE" }),
    baseline: listFlag({ description: "Compare the other groups with this one", helpValue: "NAME=VALUE" }),
    compare: listFlag({
      description: 'Test only these settings, such as "a=1,b=2 vs a=3,b=2", or "each vs a=1,b=2"',
      helpValue: "PAIR",
      exclusive: ["baseline"],
    }),
    figure: Flags.option({
      description: "Draw only this for each measure, over the one or two parameters of --by",
      options: ["means", "runs", "heat"] as const,
    })(),
    confidence: Flags.string({ description: "The level of the intervals", helpValue: "LEVEL", default: "95%" }),
    correction: Flags.string({ description: "For multiple tests", options: Object.keys(CORRECTIONS), default: "holm" }),
    label: listFlag({ description: "Other words for an axis", helpValue: "AXIS=WORDS" }),
    "axis-unit": listFlag({
      description: 'Another unit for the axes, such as mm, min, rad or "BL=3.2 cm"',
      helpValue: "UNIT",
    }),
    format: listFlag({ description: "Of the figures (default: all)", options: PICTURE_FORMATS, delimiter: "," }),
    out: Flags.string({
      description: "Where to write (default: DIR/analysis, FILE-analysis, or analysis for several)",
      helpValue: "DIR",
    }),
    unit: measuring("The unit of length of those that record none", "UNIT"),
    tank: measuring('The corners of the tank, as "0 0, 60 40", or "circle X Y RADIUS", or "circle"', "SHAPE"),
    class: measuring("The class of a run to measure (default: that of its statistics)", "NAME"),
    interval: measuring("The time between the frames that are measured (default: every frame)", "TIME"),
    "bout-speed": measuring("The speed at which a bout starts (default: half the mean speed)", "SPEED"),
    "group-distance": measuring("Links animals into subgroups (default: 3 nearest-neighbour distances)", "LENGTH"),
    "max-lag": measuring("The longest lag of a follower (default: 2 s)", "TIME"),
    together: Flags.boolean({
      description: "The files hold the animals of one recording",
      helpGroup: "Recordings and runs",
    }),
    ...trackFlags,
  };

  async run(): Promise<Analysis["results"] & { out: string; report: string }> {
    const { argv, flags } = await this.parse(Analyse);
    const { analyse, withPictures, writeAnalysis } = await import("../../analysis/index.js");
    const { recordingOptions } = await import("../../tracks/settings.js");
    const level = Number(flags.confidence.replace(/%$/, ""));
    const analysis = analyse(argv as string[], {
      ...flags,
      confidence: level > 1 || flags.confidence.endsWith("%") ? level / 100 : level,
      correction: flags.correction as Correction,
      axisUnit: flags["axis-unit"],
      boutSpeed: flags["bout-speed"],
      groupDistance: flags["group-distance"],
      maxLag: flags["max-lag"],
      reading: recordingOptions(trackSettings(flags)),
    });
    const out = flags.out ?? analysis.defaultFolder;
    writeAnalysis(out, await withPictures(analysis.files(), flags.format as PictureFormat[] | undefined));
    const report = join(out, "report.html");
    this.log(`${analysis.summary}\nOpen ${report}. The figures, tables and scripts are beside it.`);
    return { ...analysis.results, out, report };
  }
}
