import { hostname } from "node:os";
import { FusimCommand } from "../command.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { guestFlags, rtiAccessOf, timeUnitFlag } from "../guest-flags.js";
import { webFlags } from "../run-command.js";

export default class Attach extends FusimCommand {
  static override summary = "Watch and steer a run, or watch anyone's federation, in a terminal or a browser.";
  static override description = "The run goes on when you leave. It prints its RTI's address when it starts.";
  static override examples = [
    "fusim attach --rti 127.0.0.1:15170",
    "fusim attach --rti 127.0.0.1:15170 --web",
    "fusim attach --rti fedpro://127.0.0.1:15164 --federation Exercise --web",
  ];
  static override flags = { ...guestFlags, ...webFlags, "time-unit": timeUnitFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Attach);
    if (!flags.rti) throw new UserError("Say where the RTI is: --rti HOST:PORT.", 2);
    const [{ connectRti }, { hasTerminal }, { soleFederation }, { attach }] = await Promise.all([
      import("../../launcher/embed.js"),
      import("../../launcher/processes/front-ends.js"),
      import("../../launcher/sole-federation.js"),
      import("../../exercise/attach.js"),
    ]);
    const web = flags.web || flags["web-listen"] !== undefined;
    if (!web && !hasTerminal()) throw new UserError("The dashboard needs a terminal. Try --web.", 2);
    const connect = (): ReturnType<typeof connectRti> => connectRti(flags.rti!, rtiAccessOf(flags));
    const federation = flags.federation ?? (await soleFederation(await connect()));
    const kind = web ? "visualizer" : "dashboard";
    const visit = { link: await connect(), federation, name: `${kind}@${hostname()}:${process.pid}`, launched: false };
    await attach({ kind, listen: flags["web-listen"] }, { ...visit, say: this.say }, connect, flags["time-unit"]);
  }
}
