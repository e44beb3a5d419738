import { Args, Flags } from "@oclif/core";
import type { FilmResult } from "../../analysis/film/film.js";
import { FusimCommand } from "../command.js";
import { trackFlags, trackSettings } from "../track-flags.js";

export default class Film extends FusimCommand {
  static override summary = "Render a run or a recording as a video, without a browser.";
  static override description =
    "Each step or frame becomes one picture, seen from above. An .mp4 or .webm file needs ffmpeg. A folder of PNG " +
    "frames does not.";
  static override examples = [
    "fusim film runs/fish-1",
    "fusim film trajectories.csv --clean --scale 0.05 --to 30s --size 1920x1080 --out trial.mp4",
    "fusim film runs/traffic-1 --every 100 --out stills",
  ];
  static override strict = false;
  static override enableJsonFlag = true;
  static override args = {
    recording: Args.string({
      description: "A run's folder, or trackers' files that play together",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    out: Flags.string({ description: "An .mp4 or .webm file, or a folder (default: NAME.mp4)", helpValue: "PATH" }),
    size: Flags.string({
      description: "In pixels (default: 720 high, in the tank's shape)",
      helpValue: "WIDTHxHEIGHT",
    }),
    fps: Flags.string({ description: "Pictures per second of film (default: the recording's rate)", helpValue: "N" }),
    every: Flags.integer({ description: "Take every so many frames, for a quicker film", min: 1, helpValue: "N" }),
    trail: Flags.string({ description: "How long trails are, or 0 for none (default: 1 s)", helpValue: "TIME" }),
    tank: Flags.string({ description: "The tank to draw round a tracker's file, as for analyse", helpValue: "SHAPE" }),
    ...trackFlags,
  };

  async run(): Promise<FilmResult> {
    const { argv, flags } = await this.parse(Film);
    const { renderFilm } = await import("../../analysis/film/film.js");
    const { recordingOptions } = await import("../../tracks/settings.js");
    const options = { ...flags, reading: recordingOptions(trackSettings(flags)) };
    const film = await renderFilm(argv as string[], options, (done, all) => {
      if (process.stderr.isTTY) process.stderr.write(`\rFrame ${done} of ${all}${done === all ? "\n" : ""}`);
    });
    for (const note of film.notes) process.stderr.write(`${note}\n`);
    this.log(
      `Wrote ${film.out}: ${film.frames} frames of ${film.width} × ${film.height} pixels, ${film.fps} a second.`,
    );
    return film;
  }
}
