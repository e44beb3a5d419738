import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { Pool, readExperiment, Sweep, Worker } from "../../dist/internals.js";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { lab, tableOf } from "./support.js";

const read = (...args) => readExperiment(join(lab(...args), "e.xml"));
function pool() {
  const executor = new Pool(1);
  onTestFinished(() => executor.close());
  return executor;
}

test("a job needs none of the files that it was made from", async () => {
  const own = lab('<measure name="x" value="mean(Forager.position.x)"/>');
  const { model, space } = await readExperiment(join(own, "e.xml"));
  rmSync(own, { recursive: true });
  const worker = new Worker();
  onTestFinished(() => worker.close());
  const outcomes = [];
  await worker.run(JSON.parse(JSON.stringify({ model, runs: [space.orderOf(1)] })), {
    onOutcome: (each) => outcomes.push(each),
  });
  expect(outcomes).toEqual([{ run: 1, status: "ok", measures: "10" }]);
  await expect(worker.run({ model: { ...model, id: "x", fusim: "99" }, runs: [space.orderOf(1)] }, {})).rejects.toThrow(
    /from fusim 99/,
  );
});

test("of two sweeps on one pool the higher priority goes first, and a sweep can be paused and cancelled", async () => {
  const executor = pool();
  const [low, high] = [await read("", 'replicates="6"'), await read("", 'replicates="6" priority="1"')].map(
    (experiment) => new Sweep(experiment, { out: folder(), executor }),
  );
  const [, highEnded] = await Promise.all([low.run(), high.run().then(() => low.progress)]);
  expect(highEnded.done).toBe(1);

  const out = folder();
  const sweep = new Sweep(await read("", 'replicates="1000000000"'), { out, executor });
  sweep.once("outcome", () => sweep.pause());
  const running = sweep.run();
  while (sweep.progress.status !== "paused" || executor.busy > 0) await once(sweep, "progress");
  const { done: whenPaused } = sweep.progress;
  await once(sweep, "progress");
  expect([executor.busy, sweep.progress.done]).toEqual([0, whenPaused]);
  sweep.on("outcome", ({ run }) => run === 20 && sweep.cancel());
  sweep.resume();
  const { status, done } = await running;
  expect([status, done >= 20]).toEqual(["cancelled", true]);
  expect(tableOf(out, "results.csv").map(({ run }) => run)).toEqual(Array.from({ length: done }, (_, n) => n + 1));
});

test("mail and a webhook tell of the first failure and of the end", async () => {
  const mails = [];
  const smtp = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) => done(password === "p@ss" ? null : new Error("no"), { user: username }),
    onData: async (stream, { envelope }, done) =>
      done(void mails.push([envelope.rcptTo[0].address, await text(stream)])),
  });
  const posts = [];
  const web = createServer(async (request, response) =>
    response.end(void posts.push([request.url, await json(request)])),
  );
  for (const server of [smtp.server, web]) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
  }
  const cwd = lab(
    `<vary key="c.fault" values="throw, none"/><watchdog retries="0"/>
    <notify on="end" mail="me@example.org"/><notify webhook="$FUSIM_HOOK"/>`,
    'replicates="2"',
  );
  const run = (more) =>
    fusim(["sweep", "e.xml", "--workers", "1"], { cwd, env: { ...process.env, FUSIM_SMTP_URL: "", ...more } });
  expect(await run({})).toMatchObject({ code: 1, stderr: expect.stringMatching(/set FUSIM_SMTP_URL/) });
  expect((await run({ FUSIM_SMTP_URL: `smtp://me:5%@127.0.0.1:${smtp.server.address().port}` })).stderr).toMatch(/%25/);
  await run({
    FUSIM_SMTP_URL: `smtp://me:p%40ss@127.0.0.1:${smtp.server.address().port}`,
    FUSIM_HOOK: `http://127.0.0.1:${web.address().port}/secret`,
  });
  expect(mails).toEqual([
    ["me@example.org", expect.stringMatching(/Subject: fusim: e has ended[^]*4 runs, of which 2 failed/)],
  ]);
  expect(posts).toMatchObject([
    ["/secret", { event: "failure", text: expect.stringMatching(/Run 1 .*out of luck/) }],
    ["/secret", { event: "end", runs: 4, done: 4, failed: 2 }],
  ]);
});
