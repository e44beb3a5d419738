import { execFileSync } from "node:child_process";
import { FUSIM_SCRIPT, inScratchFolder, medians, secondsOf } from "./measure.js";

export interface StartupTimes {
  readonly nodeMs: number;
  /** As multiples of `node -e 0`. */
  readonly helpRatio: number;
  readonly runRatio: number;
}

export async function benchStartup(): Promise<StartupTimes> {
  const commands = [
    ["-e", "0"],
    [FUSIM_SCRIPT, "--help"],
    [FUSIM_SCRIPT, "run", "--headless", "--steps", "1"],
  ];
  // Extra certificates would slow every start of Node, and flatter the ratios.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const time = (args: string[], cwd: string): Promise<number> =>
    secondsOf(() => execFileSync(process.execPath, args, { cwd, env, stdio: "ignore" }));
  const [node, help, run] = await inScratchFolder((cwd) => medians(commands.map((args) => () => time(args, cwd))));
  return { nodeMs: 1000 * node, helpRatio: help / node, runRatio: run / node };
}
