import { setTimeout as sleep } from "node:timers/promises";
import { federateServices } from "../../federate/services.js";
import type { Parameters } from "../../settings/parameters.js";
import type { RobotDriver } from "../robot-driver.js";
import { Emulator, EMULATOR } from "./emulator.js";
import { RobotLink } from "./link.js";

const LINE = {
  device: { default: "", fixed: true, description: "A serial device, such as /dev/ttyUSB0 or COM3." },
  baud: { default: 115_200, integer: true, range: [50, 12_000_000], fixed: true },
  address: { default: "", fixed: true, description: "HOST:PORT of a TCP socket." },
  timeout: { default: 5, unit: "s", range: [0.01, 3600], fixed: true },
} as const satisfies Parameters;

/** How much longer than its step an order lasts, so that the motors run on if the next is a little late. */
const GRACE_SECONDS = 0.25;

/** A robot behind the line protocol. With neither a device nor an address, it is an emulator in this process. */
export function lineDriver(path: string): RobotDriver {
  const { settings, plan } = federateServices();
  const { device, baud, address, timeout } = settings.section(path, LINE);
  const build = settings.section(`${path}.emulator`, EMULATOR);
  if (device && address) settings.reject(`${path}.address`, "a robot has a device or an address, not both");
  if (address && !/:\d+\s*$/.test(address)) settings.reject(`${path}.address`, "it must be HOST:PORT");

  let link: RobotLink | undefined;
  let isReal = false;
  /** When the last order's step ends, by the wall clock. */
  let dueAt = -Infinity;
  const keepPace = async (): Promise<void> => {
    while (dueAt > performance.now()) await sleep(Math.max(0, dueAt - performance.now()));
  };

  return {
    async open({ position, heading }) {
      const { openDevice, openLoop, openSocket } = await import("./wires.js");
      const wire = device
        ? await openDevice(device, baud)
        : address
          ? await openSocket(address, timeout)
          : openLoop((stream) => new Emulator(build, plan.seed).serve(stream));
      link = new RobotLink(wire, device || address ? `The robot at ${device || address}` : "The emulator", timeout);
      isReal = await link.greet();
      return link.ask("PLACE", position.x, position.y, heading);
    },
    async drive({ wheels: { left, right }, dt }) {
      if (isReal) {
        await keepPace();
        // Steps follow a fixed schedule, which restarts after a pause or a slow step.
        const now = performance.now();
        dueAt = (now - dueAt < 1000 * dt ? dueAt : now) + 1000 * dt;
      }
      const pose = await link!.ask("MOTORS", left, right, dt + GRACE_SECONDS);
      return isReal ? pose : link!.ask("TICK", dt);
    },
    async locate() {
      await keepPace();
      return link!.ask("WHERE");
    },
    async close() {
      await keepPace();
      await link?.close();
    },
  };
}
