import { Args, Flags } from "@oclif/core";
import { UserError } from "../../diagnostics/diagnostic.js";
import { guestFlags, rtiAccessOf, timeUnitFlag } from "../guest-flags.js";
import { overridesOf, RunCommand, runFlags, settingFlags, type RunJson } from "../run-command.js";
import { listFlag } from "../command.js";

const helpGroup = "WITHOUT A MASTER";
const UNITS_PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

const masterlessFlags = {
  guest: Flags.boolean({
    description: "Do without a master, or with --no-guest wait for one (default: as the federation shows)",
    allowNo: true,
    helpGroup,
  }),
  time: Flags.option({
    description: "The logical time of a new federation (default: float), or none to step by the wall clock",
    options: ["float", "integer", "none"] as const,
    helpGroup,
  })(),
  "time-unit": { ...timeUnitFlag, helpGroup },
  sync: listFlag({
    description: "A synchronization point to wait at before the start. Repeat it for several",
    helpValue: "LABEL",
    helpGroup,
  }),
  federates: Flags.integer({
    description: "Register those points once this many federates have joined",
    helpValue: "N",
    min: 1,
    dependsOn: ["sync"],
    helpGroup,
  }),
};

export default class Join extends RunCommand {
  static override summary = "Run one federate of a scenario in a run elsewhere, or in anyone's federation.";
  static override description =
    'The federate takes its code from this machine, and its settings from the master. Join as "master" to lead a run ' +
    "whose federates all join this way: its --seed, --steps and --set then count for all. " +
    "In a federation with no master it is a guest: it makes the federation if there is none, takes the scenario's steps and resigns.";
  static override examples = [
    "fusim join fish master --rti 127.0.0.1:15170 --steps 500",
    "fusim join fish swarm --rti lab-server:15170 --key pc.secret --rti-key rti.public",
    "fusim join fish swarm --rti fedpro://127.0.0.1:15164 --federation Exercise --sync ReadyToRun",
  ];
  static override args = {
    scenario: Args.string({ description: "A file, a folder or a name", required: true, ignoreStdin: true }),
    federate: Args.string({
      description: 'A federate of it, such as "swarm", "swarm.2" or "master"',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = { ...guestFlags, ...masterlessFlags, ...settingFlags, out: runFlags.out, fps: runFlags.fps };

  async run(): Promise<RunJson | { federate: string; status: string }> {
    const { args, flags } = await this.parse(Join);
    if (!flags.rti) throw new UserError("Say where the RTI is: --rti HOST:PORT.", 2);
    const [{ chooseScenario }, { clientKeys }, { isFedproAddress }] = await Promise.all([
      import("../../launcher/prepare/choose.js"),
      import("../../launcher/processes/key-files.js"),
      import("../../launcher/embed.js"),
    ]);
    const { rti: address, time, "time-unit": unit, sync, federates, fps } = flags;
    const needsGuest = isFedproAddress(address) || (time ?? unit ?? sync) !== undefined;
    const isGuest = flags.guest ?? (needsGuest || undefined);
    if (args.federate === "master" ? isGuest || needsGuest : needsGuest && !isGuest)
      throw new UserError("fedpro://, --guest, --time and --sync are for a federation that has no master.", 2);
    const { config, restored } = chooseScenario(args.scenario, overridesOf(flags), {}, () => {});
    const { federation, out } = flags;
    if (args.federate === "master") {
      const { runScenario } = await import("../../launcher/run.js");
      const rti = { address, connection: clientKeys(flags.key, flags["rti-key"]) };
      const options = this.runOptions({ ...flags, headless: true }, 0, { rti, federation, masterOnly: true });
      return this.summarize(await runScenario({ config, restored }, options));
    }

    const [{ refreshCode }, { joinRun }] = await Promise.all([
      import("../../launcher/prepare/refresh-code.js"),
      import("../../launcher/join.js"),
    ]);
    try {
      if (!restored || restored.isStale) await refreshCode(config, this.say);
      const guest = { time, unitsPerSecond: unit && UNITS_PER_SECOND[unit], sync, federates, fps };
      await joinRun(config, args.federate, {
        address,
        credentials: rtiAccessOf(flags),
        isGuest,
        guest,
        federation,
        out,
        say: this.say,
      });
    } finally {
      restored?.close();
    }
    this.log(`${args.federate} has finished.`);
    return { federate: args.federate, status: "finished" };
  }
}
