import { serveFedpro } from "../bridges/fedpro/index.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { scenariosOf } from "../launcher/paths.js";
import { hostRti } from "../launcher/processes/rti-endpoint.js";
import { packageRoot } from "../system/installation.js";
import { describeEnd, startProgram } from "../system/subprocess.js";
import { FUSIM_SCRIPT, prepareBundled, type BenchSettings } from "./measure.js";

/** Runs the lock-step scenario with each federate as a guest, in a process of its own, over the Federate Protocol. */
export async function runOverFedpro(settings: BenchSettings, out: string): Promise<void> {
  const { members } = (await prepareBundled("lockstep", settings)).plan;
  const endpoint = await hostRti({ snapshots: out, stallAfter: 60_000, say() {} });
  const server = await serveFedpro({ address: { host: "127.0.0.1", port: 0 }, link: endpoint.link, log() {} });
  const flags = [
    ...["--rti", `fedpro://${server.address}`, "--out", out, "--sync", "start", "--federates", `${members.length}`],
    ...Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
  ];
  const command = [FUSIM_SCRIPT, "join", scenariosOf(packageRoot).get("lockstep")!];
  const guests = members.map(({ name }) =>
    startProgram(process.execPath, [...command, name, ...flags], { stdio: ["ignore", "ignore", "pipe"] }),
  );
  try {
    await Promise.all(
      guests.map(async (guest, index) => {
        let said = "";
        guest.process.stderr!.on("data", (chunk) => (said += chunk));
        const end = await guest.ended;
        if (end.code !== 0) throw new UserError(`${members[index].name} ${describeEnd(end)}.\n${said}`);
      }),
    );
  } finally {
    await Promise.all(guests.map((guest) => guest.stop()));
    await server.close();
    await endpoint.close();
  }
}
