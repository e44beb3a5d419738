import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { model, open } from "../../dist/index.js";
import { simulate } from "../../dist/testing.js";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { logsOf, recordOf, rowsOf } from "../support/runs.js";

const env = { ...process.env, FUSIM_CHECK_TYPES: "false" };

/** One fire goes out in each step. The model stops only once, so nothing but the checkpoint can stop it again. */
const FIRES = `import { model } from "fusim";
export default model({
  steps: 50,
  parameters: { fires: 6 },
  agents: { Fire: { heat: 1 } },
  start({ Fire, stop }, { fires }) {
    for (let n = 0; n < fires; n++) Fire.create();
    if (fires === 0) stop();
  },
  step({ Fire, stop }) {
    if (Fire.count() === 1) stop();
    if (Fire.count() > 0) Fire.delete(Fire.all[0]);
  },
  measures: { burning: "count(Fire)", end: ({ time }) => time },
});`;

async function succeeds(cwd, ...args) {
  const result = await fusim(args, { cwd, env });
  expect(result, result.stderr).toMatchObject({ code: 0 });
  return result;
}

test("a run that its model stops has finished, and a resume ends at the same step", async () => {
  const cwd = folder({ "model.ts": FIRES });
  const out = join(cwd, "out");
  const { stdout } = await succeeds(cwd, "run", "--headless", "--set", "checkpoint.every=5", "--out", "out");
  expect(stdout).toMatch(/Finished 6 steps[^]*At the end: end 6, burning 0\./);
  const logs = logsOf(out);
  expect(rowsOf(logs["measures.csv"]).map(({ burning }) => burning)).toEqual([6, 5, 4, 3, 2, 1, 0]);
  expect((await succeeds(cwd, "run", "--resume", "out", "--headless")).stdout).toBe(
    "out has finished its 6 steps, and stays as it is. Its model has ended it.\n",
  );
  // The checkpoint at step 5 is saved after the call of stop().
  const { stderr } = await succeeds(cwd, "run", "--resume", "out", "--headless", "--steps", "60");
  expect(stderr).not.toMatch(/warning|again|beginning|further/);
  expect(recordOf(out)).toMatchObject({ status: "finished", steps: 6 });
  expect(logsOf(out)).toEqual(logs);
  await succeeds(cwd, "verify", "out");
});

test("each run of a sweep is measured where it stops", async () => {
  const cwd = folder({
    "model.ts": FIRES,
    "study.xml": `<experiment scenario="model.ts"><vary key="fires" values="0 3 60"/></experiment>`,
  });
  await succeeds(cwd, "sweep", "study.xml", "--workers", "1", "--out", "out");
  const results = rowsOf(readFileSync(join(cwd, "out", "results.csv")));
  expect(results.map(({ burning, end }) => [burning, end].join())).toEqual(["0,0", "0,3", "10,50"]);
});

test("a program's steps end where the model stops", async () => {
  const run = await open(join(folder({ "model.ts": FIRES }), "model.ts"));
  onTestFinished(() => run.close());
  await run.step(4);
  expect(run.finished).toBe(false);
  await run.step(10);
  expect([run.finished, run.stepsTaken, run.measures]).toEqual([true, 6, { burning: 0, end: 6 }]);
  await expect(run.step()).rejects.toThrow("has ended");
});

test("a measure cannot stop the run", async () => {
  const federates = { model: model({ measures: { late: ({ stop }) => stop() } }) };
  await expect(simulate({ federates })).rejects.toThrow('Only "start" and "step" can call stop()');
});
