import { availableParallelism } from "node:os";
import { Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { hidePassword, queueFlag, workersFlag } from "../experiment-flags.js";
import { onStopSignal } from "../../system/signals.js";

export default class WorkerCommand extends FusimCommand {
  static override summary = "Do the runs of the experiments in a queue.";
  static override description =
    "It needs only fusim: the model comes with the job. So whoever can write to the queue can run code here. On Ctrl-C it saves its runs, and hands them back.";
  static override examples = [
    "fusim worker --queue redis://localhost:6379",
    "FUSIM_QUEUE_PASSWORD=... fusim worker --queue rediss://server:6379 --workers 4",
  ];
  /** Otherwise an address without --queue is taken for a command's name, and shown with its password. */
  static override strict = false;
  static override flags = {
    queue: Flags.string(queueFlag),
    workers: workersFlag,
    ssh: Flags.boolean({ description: "Serve the fusim that has started this by a hosts file", hidden: true }),
  };

  async run(): Promise<void> {
    const { flags, argv } = await this.parse(WorkerCommand);
    if (flags.ssh) {
      await (await import("../../experiment/cluster/ssh-worker.js")).serveSsh();
      process.exit();
    }
    if (flags.queue === undefined || argv.length > 0)
      throw new UserError("Name the queue: fusim worker --queue redis://HOST:6379", 2);
    hidePassword(flags.queue);
    const { say } = this;
    const [{ LocalWorkerHost }, { serveQueue }, { reportChanges }] = await Promise.all([
      import("../../experiment/cluster/local-worker-host.js"),
      import("../../experiment/cluster/queue-worker.js"),
      import("../../experiment/cluster/worker-host.js"),
    ]);
    const workerHost = new LocalWorkerHost(flags.workers ?? availableParallelism());
    const service = await serveQueue(flags.queue, [workerHost], say);
    const stopped = new Promise<void>(onStopSignal);
    say(`Working for ${service.name}. Ctrl-C hands back the runs and leaves.`);
    reportChanges(workerHost, say);
    const failure = await Promise.race([stopped.then(() => undefined), service.failure]);
    await service.close();
    if (failure) say(failure.message);
    // BullMQ may still be waiting for a Redis that has gone.
    process.exit(failure ? 1 : 0);
  }
}
