import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { logsOf } from "../support/runs.js";

/** Notes what V8 made of each script's compiled code. With SPOIL, that code is cut short first. */
const SPY = `const [fs, vm] = [require("fs"), require("vm")];
vm.Script = class extends vm.Script {
  constructor(code, { filename, cachedData }) {
    super(code, { filename, cachedData: process.env.SPOIL ? cachedData.subarray(0, 1000) : cachedData });
    fs.appendFileSync(process.env.NOTES, process.argv[2] + " " + this.cachedDataRejected + "\\n");
  }
};`;

test("each process of a run loads compiled code, and the logs are the same where V8 refuses that", async () => {
  const cwd = folder({ "spy.cjs": SPY });
  const run = async (out, more) => {
    const NOTES = join(cwd, `${out}.txt`);
    const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(join(cwd, "spy.cjs"))}`, NOTES, ...more };
    const result = await fusim(["run", "fish", "--headless", "--steps", "20", "--out", out], { cwd, env });
    expect(result, result.stderr).toMatchObject({ code: 0 });
    return [...new Set(readFileSync(NOTES, "utf8").trim().split("\n"))].sort();
  };
  const processes = ["logger", "run", "statistics", "swarm"];
  expect(await run("cached")).toEqual(processes.map((name) => `${name} false`));
  expect(await run("refused", { SPOIL: "1" })).toEqual(processes.map((name) => `${name} true`));
  expect(logsOf(join(cwd, "refused"))).toEqual(logsOf(join(cwd, "cached")));
});
