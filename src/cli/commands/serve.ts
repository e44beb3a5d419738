import { join, resolve } from "node:path";
import { Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { hidePassword, executorFlags } from "../experiment-flags.js";
import { projectRoot } from "../../launcher/paths.js";
import { stopSignal } from "../../system/signals.js";

export default class ServeCommand extends FusimCommand {
  static override summary = "Serve the lab page: watch models, work with recordings, and run studies in a browser.";
  static override description =
    "It runs the bundled scenarios and those of the project or folder that it is started in. If it is stopped or killed, the same command goes on with the studies that were running.";
  static override examples = [
    "fusim serve",
    "fusim serve --web-listen 0.0.0.0:8080 --workers 4",
    "fusim serve --queue redis://localhost:6379",
  ];
  static override flags = {
    "web-listen": Flags.string({
      description: "Where to serve the page (default: a free port on this machine). Its link holds a token",
      helpValue: "ADDRESS",
    }),
    out: Flags.string({
      description: "The folder that gets a folder for each study (default: the project's runs/experiments)",
      helpValue: "DIR",
    }),
    ...executorFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(ServeCommand);
    hidePassword(flags.queue);
    if (flags.out === "") throw new UserError('--out needs a folder, and "" is none.', 2);
    const root = projectRoot() ?? resolve();
    const { say } = this;
    const { serveLab } = await import("../../serve/site.js");
    const executor = await (await import("../../experiment/open-executor.js")).openExecutor(flags, say);
    try {
      const out = resolve(flags.out ?? join(root, "runs", "experiments"));
      const site = await serveLab({ root, out, listen: flags["web-listen"], executor, say });
      const stopped = stopSignal();
      this.log(`The lab page is at ${site.url}`);
      say("Ctrl-C stops the server. Studies that are running go on when it is started again.");
      await stopped;
      await site.close();
    } finally {
      await executor.close();
    }
  }
}
