import { Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { fedproAccess, fedproFlags, listenFlags } from "../run-command.js";
import { stopSignal } from "../../system/signals.js";

const DEFAULT_ADDRESS = "127.0.0.1:15170";

export default class RtiCommand extends FusimCommand {
  static override summary = "Run an RTI by itself, for federates that others start.";
  static override description = "It serves any number of federations until Ctrl-C.";
  static override examples = [
    "fusim rti",
    "fusim rti --listen 0.0.0.0:15170 --key rti.secret --allow keys/",
    "fusim rti --fedpro 15164",
  ];
  static override flags = {
    ...listenFlags,
    ...fedproFlags,
    foms: Flags.string({
      description: "A folder of FOM modules, for federates that give only a URL or a file name",
      helpValue: "DIR",
      dependsOn: ["fedpro"],
    }),
    snapshots: Flags.string({
      description: "The folder for saved federations",
      helpValue: "DIR",
      default: "snapshots",
    }),
    "heartbeat-timeout": Flags.integer({
      description: "Seconds until a silent peer is frozen, or 0 to wait for a debugger",
      default: 10,
      min: 0,
    }),
    "resume-within": Flags.integer({
      description: "Seconds in which a dropped connection may resume",
      default: 30,
      min: 0,
    }),
    "stall-after": Flags.integer({
      description: "Seconds without progress until it says who waits for whom",
      default: 10,
      min: 1,
    }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(RtiCommand);
    const [{ hostRti }, { serverKeys }] = await Promise.all([
      import("../../launcher/processes/rti-endpoint.js"),
      import("../../launcher/processes/key-files.js"),
    ]);
    const { say } = this;
    const interrupted = stopSignal();
    const access = await fedproAccess(flags);
    const findModule =
      flags.foms === undefined
        ? undefined
        : (await import("../../bridges/fedpro/module-folder.js")).modulesIn(flags.foms);
    const patience = {
      heartbeatTimeout: 1000 * flags["heartbeat-timeout"],
      resumeWithin: 1000 * flags["resume-within"],
    };
    const endpoint = await hostRti({
      snapshots: flags.snapshots,
      stallAfter: 1000 * flags["stall-after"],
      say,
      listen: {
        address: flags.listen ?? DEFAULT_ADDRESS,
        ...serverKeys(flags.key, flags.allow),
        ...patience,
        log: say,
      },
    });
    try {
      const serve = access && (await import("../../bridges/fedpro/index.js")).serveFedpro;
      const fedpro = await serve?.({ ...access!, ...patience, findModule, link: endpoint.link, log: say });
      this.log(`The RTI listens at ${endpoint.access!.address}`);
      if (fedpro) this.log(`The Federate Protocol is served at ${fedpro.address}`);
      await interrupted;
      await fedpro?.close();
    } finally {
      await endpoint.close();
    }
  }
}
