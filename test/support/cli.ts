import { spawn } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { root } from "./files.js";

/** Starts a program, which is killed if it outlives the test. */
export function launch(command, args, options = {}) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const output = { stdout: "", stderr: "" };
  const watchers = new Set();
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
      for (const watcher of watchers) watcher();
    });
  }
  const done = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
  });
  onTestFinished(() => void child.kill("SIGKILL"));

  /** Resolves with the match once either stream has printed `pattern`. */
  const prints = (pattern) =>
    new Promise((resolve, reject) => {
      const watcher = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      watchers.add(watcher);
      watcher();
      done.then(() => reject(new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`)));
    });
  return { child, done, prints, output };
}

/** Starts the built `fusim` command. */
export const startFusim = (args, options) => launch(process.execPath, [join(root, "bin", "run.js"), ...args], options);

/** Runs the built `fusim` command to its end: `{ code, stdout, stderr }`. */
export const fusim = (args, options) => startFusim(args, options).done;
