import { Args, Flags } from "@oclif/core";
import { UserError } from "../../diagnostics/diagnostic.js";
import { FusimCommand } from "../command.js";
import { guestFlags, rtiAccessOf, timeUnitFlag } from "../guest-flags.js";
import { runFlags } from "../run-command.js";

export default class RecordCommand extends FusimCommand {
  static override summary = "Record anyone's federation into a run's folder, until Ctrl-C.";
  static override description = "It makes the federation if there is none. It holds no federate back.";
  static override examples = [
    "fusim record rpr/*.xml --rti fedpro://127.0.0.1:15164 --federation Exercise --out monday",
    "fusim record --rti 127.0.0.1:15170",
  ];
  static override strict = false;
  static override args = {
    fom: Args.string({ description: "FOM files. Without any, it takes the federation's own", ignoreStdin: true }),
  };
  static override flags = {
    ...guestFlags,
    federation: Flags.string({ description: "The federation's name (default: the RTI's only one)", helpValue: "NAME" }),
    out: runFlags.out,
    "time-unit": timeUnitFlag,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(RecordCommand);
    if (!flags.rti) throw new UserError("Say where the RTI is: --rti HOST:PORT or --rti fedpro://HOST:PORT.", 2);
    const { recordExercise } = await import("../../exercise/record.js");
    const { connectRti } = await import("../../launcher/embed.js");
    const summary = await recordExercise({
      foms: argv as string[],
      connect: () => connectRti(flags.rti!, rtiAccessOf(flags)),
      federation: flags.federation,
      out: flags.out,
      timeUnit: flags["time-unit"],
      say: this.say,
    });
    this.log(summary);
  }
}
