import { Args, Flags } from "@oclif/core";
import { UserError } from "../../diagnostics/diagnostic.js";
import { counted } from "../../diagnostics/print.js";
import type { ExerciseReplayJson } from "../../exercise/replay.js";
import { hasTerminal } from "../../launcher/processes/front-ends.js";
import { guestFlags, rtiAccessOf } from "../guest-flags.js";
import { overridesOf, RunCommand, runFlags, settingFlags, type RunJson } from "../run-command.js";
import { trackFlags, trackSettings } from "../track-flags.js";
import { listFlag } from "../command.js";

const INTO_FEDERATION = { helpGroup: guestFlags.rti.helpGroup, dependsOn: ["rti"] };

export default class Replay extends RunCommand {
  static override summary = "Play a tracker's files or a past run as live objects.";
  static override description =
    "Detects the tracker, reports gaps, jumps and swaps, and logs Fish.csv and SwarmStatistics.csv. " +
    "A run's folder plays the logs of any FOM. With --rti, what fusim record has kept plays into a federation.";
  static override examples = [
    "fusim replay trajectories.csv",
    "fusim replay trajectories.h5 --clean --smooth 0.2s --from 1min --to 10min",
    "fusim replay fish0.csv fish1.csv --headless --out analysis --scale 0.05 --recorded-fps 30",
    "fusim replay table.csv --frame-column Bild --id-column Tier --x-column Ost --y-column Nord",
    "fusim replay runs/fish-1",
    "fusim replay monday --rti fedpro://127.0.0.1:15164 --speed 4 --from 10min",
  ];
  static override strict = false;
  static override args = {
    recording: Args.string({
      description: "Trackers' files that play together, a folder of them, or a run's folder",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    ...runFlags,
    steps: settingFlags.steps,
    set: settingFlags.set,
    fom: listFlag({ description: "The run's FOM files, if they have moved", helpValue: "FILE" }),
    ...trackFlags,
    ...guestFlags,
    federation: Flags.string({
      ...INTO_FEDERATION,
      description: "The federation (default: the recorded one's name)",
      helpValue: "NAME",
    }),
    speed: Flags.string({
      ...INTO_FEDERATION,
      description: "Times the recorded pace, or 0 for as fast as possible",
      helpValue: "N",
    }),
    paused: Flags.boolean({ ...INTO_FEDERATION, description: 'Join, and wait until you type "resume"' }),
  };

  async run(): Promise<RunJson | ExerciseReplayJson> {
    const { argv, flags } = await this.parse(Replay);
    if (flags.rti) {
      const { from, to, ...forTracks } = trackSettings(flags);
      const unfit = (["out", "web", "web-listen", "keep-open", "fps", "steps", "set"] as const).find(
        (name) => flags[name] !== undefined,
      );
      const other = unfit ?? Object.keys(forTracks)[0] ?? argv[1];
      if (other) throw new UserError(`With --rti it plays one recording as it was, so it cannot take "${other}".`, 2);
      const { connectRti } = await import("../../launcher/embed.js");
      const { replayExercise } = await import("../../exercise/replay.js");
      const { federation, speed, paused = false, fom: foms } = flags;
      const connect = (): ReturnType<typeof connectRti> => connectRti(flags.rti!, rtiAccessOf(flags));
      const folder = argv[0] as string;
      const result = await replayExercise({
        folder,
        foms,
        federation,
        connect,
        paused,
        speed,
        from,
        to,
        say: this.say,
      });
      this.log(`Played ${counted(result.events, "event")}.`);
      return result;
    }
    const { playsTracks, replayConfig } = await import("../../launcher/prepare/replay.js");
    const watched = !flags.headless && !this.jsonEnabled() && (hasTerminal() || flags.web || !!flags["web-listen"]);
    const replay = {
      paths: argv as string[],
      player: trackSettings(flags),
      foms: flags.fom,
      openEnded: watched && flags.out === undefined,
      overrides: overridesOf(flags),
    };
    const config = replayConfig(replay);
    // This process has read the files by now. A player in another would read and hold them once more.
    const inProcess = flags["in-process"] || playsTracks(replay);
    return this.runAndShow({ config }, flags, { inProcess });
  }
}
