import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { UserError } from "../diagnostics/diagnostic.js";
import { startProgram, type Subprocess } from "../system/subprocess.js";
import type { Executor } from "../experiment/job/job.js";
import { FUSIM_SCRIPT } from "./measure.js";

/** A Redis on loopback that keeps nothing, or nothing if none is installed. */
export async function startRedis(): Promise<{ url: string; stop(): Promise<void> } | undefined> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const password = randomUUID();
  const server = startProgram("redis-server", ["-"], { cwd: tmpdir() });
  server.process.stdin!.end(`bind 127.0.0.1\nport ${port}\nsave ""\nrequirepass ${password}\n`);
  try {
    await prints(server, "stdout", "Ready to accept");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
  return { url: `redis://:${password}@127.0.0.1:${port}`, stop: () => stop(server) };
}

/** A queue with a `fusim worker` that waits for jobs. Its processes start with the first ones, as a pool's do. */
export async function throughRedis(url: string, workers: number): Promise<Executor> {
  const { host, password } = new URL(url);
  const words = ["worker", "--queue", `redis://${host}`, "--workers", String(workers)];
  const worker = startProgram(process.execPath, [FUSIM_SCRIPT, ...words], {
    env: { ...process.env, FUSIM_QUEUE_PASSWORD: password },
  });
  await prints(worker, "stderr", "takes work");
  const queue = await (await import("../experiment/cluster/queue.js")).openQueue(url);
  return {
    capacity: workers,
    run: (job, options) => queue.run(job, options),
    close: () => queue.close().finally(() => stop(worker)),
  };
}

function prints({ process, ended }: Subprocess, stream: "stdout" | "stderr", sign: string): Promise<void> {
  return new Promise((resolve, reject) => {
    let text = "";
    process[stream]!.on("data", (chunk: Buffer) => (text += chunk.toString()).includes(sign) && resolve());
    void ended.then(({ error }) => reject(error ?? new UserError(`${process.spawnfile} has ended:\n${text}`)));
  });
}

async function stop(child: Subprocess): Promise<void> {
  child.kill("SIGTERM");
  await child.ended;
}
