import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fusim, startFusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { fishWith, logsOf, recordOf, rowsOf, sets, whenGrown } from "../support/runs.js";

const ENDLESS = ["--headless", "--steps", "100000000"];
const PRINTS_PID = "export default class extends Federate { start() { console.log(`pid ${process.pid}`); } }";

/** Every process of a run holds its standard error open, so `done` also shows that none is left. */
async function underway(scenario, ...args) {
  const out = folder();
  const run = startFusim(["run", scenario, ...ENDLESS, "--out", out, ...args], { detached: true });
  await whenGrown(out, "Fish.csv", 50_000);
  return { ...run, out };
}

function expectWholeRows(out) {
  for (const text of Object.values(logsOf(out))) {
    expect(text.endsWith("\n")).toBe(true);
    expect(rowsOf(text).length).toBeGreaterThan(0);
  }
}

describe.each([[[]], [["--in-process"]]])("placed %j", (placement) => {
  test("a federate that throws is named with its own file and line", async () => {
    const scenario = fishWith({
      faulty: `export default class extends Federate {
        step(): void {
          if (this.time > 1) (undefined as any).swim();
        }
      }`,
    });
    const out = folder();
    const { code, stderr } = await fusim(["run", scenario, ...ENDLESS, "--out", out, ...placement]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/Federate "faulty" failed: TypeError: .*swim.*\n {2}at .*faulty\.ts:4:\d+\n$/);
    expect(recordOf(out)).toMatchObject({ status: "failed", error: expect.stringContaining("faulty") });
    expectWholeRows(out);
  });

  test("Ctrl-C ends the run with complete logs", async () => {
    const { child, done, out } = await underway("fish", ...placement);
    process.kill(-child.pid, "SIGINT");
    const { code, stdout } = await done;
    expect(code).toBe(0);
    const { status, steps } = recordOf(out);
    expect(status).toBe("stopped");
    expect(stdout).toContain(`Stopped after ${steps} steps`);
    expect(rowsOf(logsOf(out)["Fish.csv"])).toHaveLength(25 * (steps + 1));
    expect(rowsOf(logsOf(out)["SwarmStatistics.csv"])).toHaveLength(steps + 1);
    expect(readdirSync(out)).not.toContain("run.lock");
  });
});

test.each([
  ["a syntax error", "export default class extends Federate {\n step( {} }", /broken\.ts:3:\d+: error/],
  ["no default export", "export class A extends Federate {}", /scenario\.xml:\d+:.*must have "export default class/],
  ["an error on loading", 'throw new Error("no luck");', /broken.ts did not load: no luck\n {2}at .*broken\.ts:2/],
  ["a name that fusim lacks", 'import { fly } from "fusim"; fly();', /broken.ts:2:10: error: "fusim" exports no "fly"/],
  [
    "an error in a timer",
    'export default class extends Federate { start() { setTimeout(() => { throw new Error("late"); }); } }',
    /"broken" failed: late/,
  ],
  [
    "an exit",
    "export default class extends Federate { step() { process.exit(0); } }",
    /"broken" (exited with code 0|was lost)/,
  ],
])("a federate with %s fails the run", async (_, code, cause) => {
  const result = await fusim(["run", fishWith({ broken: code }), ...ENDLESS], { cwd: folder() });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
});

test("a killed federate stops the run", async () => {
  const run = await underway(fishWith({ victim: PRINTS_PID }));
  process.kill(Number((await run.prints(/pid (\d+)/))[1]), "SIGKILL");
  expect(await run.done).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Federate "victim" was (killed by SIGKILL|lost)/),
  });
  expectWholeRows(run.out);
});

test("a frozen federate is noticed by its heartbeat", async () => {
  const run = await underway(fishWith({ victim: PRINTS_PID }), "--set", "connection.heartbeatTimeout=2 s");
  process.kill(Number((await run.prints(/pid (\d+)/))[1]), "SIGSTOP");
  expect(await run.done).toMatchObject({ code: 1, stderr: expect.stringMatching(/Federate "victim" was lost/) });
});

test.each([
  ["delete", 0, []],
  ["divest", 1, []],
  ["delete", 0, ["--listen", "127.0.0.1:0", "--set", "connection.resumeWithin=3600 s"]],
])("with onLoss=continue, the run applies the resign action %s and goes on: %i %j", async (action, left, flags) => {
  const scenario = fishWith({
    guest: `export default class extends Federate {
      Fish = this.objects(this.objectClass("Fish"), { publish: ["position", "heading", "speed"] });
      start() { this.Fish.create({}, { id: "guest" }); }
      step() { if (this.time > 1) process.kill(process.pid, "SIGKILL"); }
    }`,
  });
  const out = folder();
  const settings = sets({ "guest.onLoss": "continue", "guest.resignAction": action });
  const result = await fusim(["run", scenario, "--headless", "--steps", "100", "--out", out, ...settings, ...flags]);
  expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/"guest" was .*\nThe run goes on/) });
  expect(recordOf(out)).toMatchObject({ status: "finished", lost: ["guest"] });
  expect(rowsOf(logsOf(out)["Fish.csv"]).filter(({ time }) => time === 4)).toHaveLength(25 + left);
});

test("an RTI elsewhere does not wait for a child process that the launcher saw die", async () => {
  const scenario = fishWith({
    guest: `export default class extends Federate { step() { if (this.time > 1) process.kill(process.pid, "SIGKILL"); } }`,
  });
  const rti = startFusim(["rti", "--listen", "127.0.0.1:0", "--resume-within", "3600"], { cwd: folder() });
  const [address] = await rti.prints(/127\.0\.0\.1:\d+/);
  const out = folder();
  const flags = ["--rti", address, "--steps", "100", "--out", out, "--set", "guest.onLoss=continue"];
  expect((await fusim(["run", scenario, "--headless", ...flags])).code).toBe(0);
  expect(recordOf(out)).toMatchObject({ status: "finished", lost: ["guest"] });
});

test("a stall says who waits for whom, and a killed launcher leaves no process, not even one in a loop", async () => {
  const scenario = fishWith({ stuck: "export default class extends Federate { step() { while (this.time > 1); } }" });
  const out = join(folder(), "run");
  const run = startFusim(["run", scenario, ...ENDLESS, "--out", out, "--set", "connection.stallAfter=0.5 s"]);
  await run.prints(/swarm.* wait.* for stuck.*1\.04 s/);
  for (const name of ["Fish.csv", "SwarmStatistics.csv"]) await whenGrown(out, name, 1000);
  run.child.kill("SIGKILL");
  expect((await run.done).signal).toBe("SIGKILL");
  expectWholeRows(out);
});
