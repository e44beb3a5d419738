import { Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { overridesOf, settingFlags } from "../run-command.js";
import { stopSignal } from "../../system/signals.js";

export default class EmulatorCommand extends FusimCommand {
  static override summary = "Emulate a two-wheeled robot that speaks the line protocol.";
  static override description = "It answers on a socket of this machine or on a serial device, until Ctrl-C.";
  static override examples = [
    "fusim emulator --port 15180",
    "fusim emulator --device /dev/ttyUSB1 --set clock=real --set mismatch=3%",
  ];
  static override flags = {
    port: Flags.integer({ description: "The TCP port (default: a free one)", helpValue: "N", min: 0, max: 65535 }),
    device: Flags.string({ description: "A serial device to answer on", helpValue: "PATH", exclusive: ["port"] }),
    baud: Flags.integer({ description: "That device's bits per second", helpValue: "N", default: 115_200, min: 50 }),
    seed: settingFlags.seed,
    set: settingFlags.set,
  };

  async run(): Promise<void> {
    const { port = 0, device, baud, seed = 1, set } = (await this.parse(EmulatorCommand)).flags;
    const { emulatorFrom, serveOnDevice, serveOnPort } = await import("../../bridges/robot-line/stand-alone.js");
    const emulator = emulatorFrom(overridesOf({ set }), seed);
    const interrupted = stopSignal();
    const served = await (device ? serveOnDevice(emulator, device, baud) : serveOnPort(emulator, port));
    this.log(`The emulator listens at ${served.place}`);
    const isLost = await Promise.race([interrupted.then(() => false), served.lost.then(() => true)]);
    await served.close();
    if (isLost) throw new UserError(`The serial device ${device} is no longer connected.`);
  }
}
