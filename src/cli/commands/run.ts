import { resolve } from "node:path";
import { Args, Flags } from "@oclif/core";
import { UserError } from "../../diagnostics/diagnostic.js";
import {
  connectFlags,
  dataFlag,
  fedproAccess,
  fedproFlags,
  listenFlags,
  overridesOf,
  RunCommand,
  runFlags,
  settingFlags,
  type RunJson,
} from "../run-command.js";

export default class Run extends RunCommand {
  static override summary = "Run a scenario.";
  static override description =
    "Starts an RTI and one process per federate, and logs to CSV files. The same scenario and seed give the same files.";
  static override examples = [
    "fusim run --headless",
    "fusim run fish --headless --seed 7 --set fish.count=100 --set tank.width=2m",
    "fusim run --headless --set checkpoint.every=500 --out long-run",
    "fusim run --headless --resume long-run",
    "fusim run fish --headless --set fish.count=100000 --set swarm.federates=8 --hosts lab.xml",
    "fusim run fish --fedpro 15164",
  ];
  static override args = {
    scenario: Args.string({
      description:
        "A file, a folder, a name, or a past run's folder to repeat it (default: the project's own scenario, else fish)",
      ignoreStdin: true,
    }),
  };
  static override flags = {
    ...runFlags,
    ...settingFlags,
    resume: Flags.string({ description: "Go on from the last checkpoint of the run in this folder", helpValue: "DIR" }),
    "current-code": Flags.boolean({
      description: "Resume or repeat with the project's code as it is now, and not the run's stored model",
    }),
    data: dataFlag,
    hosts: Flags.string({
      description: "Start the parts of a split federate on the machines of this file, over ssh",
      helpValue: "FILE",
      helpGroup: "Several machines",
      exclusive: ["in-process", "rti"],
    }),
    ...listenFlags,
    ...connectFlags,
    ...fedproFlags,
  };

  async run(): Promise<RunJson> {
    const { args, flags } = await this.parse(Run);
    if (flags.rti && (flags.listen || flags.allow))
      throw new UserError("--rti uses an RTI elsewhere, so it goes with neither --listen nor --allow.", 2);
    const [{ chooseScenario, finishedRecord }, { clientKeys, serverKeys }] = await Promise.all([
      import("../../launcher/prepare/choose.js"),
      import("../../launcher/processes/key-files.js"),
    ]);
    const overrides = overridesOf(flags);
    const finished =
      flags.resume !== undefined &&
      resolve(flags.out ?? flags.resume) === resolve(flags.resume) &&
      finishedRecord(flags.resume, overrides);
    if (finished) {
      const { status, steps = 0, seed } = finished;
      const isEndedByModel = steps < Number(finished.scenario.settings?.steps);
      const more = isEndedByModel ? "Its model has ended it." : "To lengthen it, add --steps.";
      this.log(`${flags.resume} has finished its ${steps} steps, and stays as it is. ${more}`);
      return { status, steps, seed, seconds: 0, stepsPerSecond: 0, out: resolve(flags.resume!) };
    }
    const serves = !flags.rti && (flags.listen ?? flags.key ?? flags.allow) !== undefined;
    const placement = {
      hosts:
        flags.hosts === undefined ? undefined : (await import("../../launcher/hosts/file.js")).readHosts(flags.hosts),
      federation: flags.federation,
      fedpro: await fedproAccess(flags),
      listen: serves ? { address: flags.listen, ...serverKeys(flags.key, flags.allow) } : undefined,
      rti: flags.rti ? { address: flags.rti, connection: clientKeys(flags.key, flags["rti-key"]) } : undefined,
    };
    const choice = { ...flags, currentCode: flags["current-code"] ?? false };
    const scenario = chooseScenario(args.scenario, overrides, choice, this.say);
    return this.runAndShow(scenario, flags, placement);
  }
}
