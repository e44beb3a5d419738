// Each folder here holds what one release stored. Later releases must open it, so it is never changed or made again.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openSource } from "../../src/analysis/recordings/sources.js";
import { readFit } from "../../src/fit/index.js";
import { readHosts } from "../../src/launcher/hosts/file.js";
import { encodeKey, readAllowList, readKeyPair } from "../../src/transport/keys.js";
import { served, visitor } from "../serve/support.js";
import { fusim, startFusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { logsOf, recordOf, rowsOf } from "../support/runs.js";

const releases = readdirSync(import.meta.dirname)
  .filter((name) => /^\d/.test(name))
  .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const RESULTS = "served/hops-1";
const RECORDING = "runs/recordings/tracks/recording.json";
const STARTS_AGAIN = /left aside|starts again/;

function projectOf(samples) {
  const cwd = folder();
  cpSync(samples, cwd, { recursive: true });
  for (const name of readdirSync(cwd, { recursive: true }).filter((each) => each.endsWith(".snapshot.gz"))) {
    writeFileSync(join(cwd, name.slice(0, -3)), gunzipSync(readFileSync(join(cwd, name))));
    rmSync(join(cwd, name));
  }
  if (existsSync(join(cwd, "recordings")))
    cpSync(join(cwd, "recordings"), join(cwd, "runs", "recordings"), { recursive: true });
  const attempt = (line) => fusim(line.split(" "), { cwd });
  const succeeds = async (line) => {
    const result = await attempt(line);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
  const edit = (file, from, to) => {
    const text = readFileSync(join(cwd, file), "latin1");
    expect(text.replace(from, to)).not.toBe(text);
    writeFileSync(join(cwd, file), text.replace(from, to), "latin1");
  };
  return { cwd, attempt, succeeds, edit, logs: (out) => logsOf(join(cwd, out)) };
}

describe.each(releases)("of release %s", (release) => {
  const samples = join(import.meta.dirname, release);
  const recorded = logsOf(join(samples, "run"));
  const tables = logsOf(join(samples, RESULTS));
  const project = () => projectOf(samples);

  test("the scenario runs, and gives the recorded logs up to the first live command", async () => {
    const { succeeds, logs } = project();
    await succeeds("run pond --headless --in-process --steps 3 --out new");
    expect(rowsOf(logs("new")["Fish.csv"])).toEqual(rowsOf(recorded["Fish.csv"]).filter(({ time }) => time <= 1.5));
  });

  test("the run is repeated with its live commands", async () => {
    const { succeeds, logs } = project();
    await succeeds("run run --headless --in-process --out again");
    // Release 0.1 had no log of ends. This is the fish that its Fish.csv loses.
    expect(logs("again")).toEqual({ "Fish~ended.csv": "time,id,class\n2,0,Fish\n", ...recorded });
  });

  test("the run is replayed and analysed", async () => {
    const { succeeds, logs } = project();
    await succeeds("replay run --headless --in-process --out replayed");
    expect(logs("replayed")["Fish.csv"]).toBe(recorded["Fish.csv"]);
    expect((await succeeds("analyse run --out report")).stdout).toMatch(
      /speed \(cm\/s\) by run\n.*\n.*\n +run +[\d,]+ +\d/,
    );
  });

  test("the checkpoint resumes to the recorded logs", async () => {
    const { succeeds, edit, logs } = project();
    edit("scenarios/pond/shoal.js", "start() {", 'start() { throw new Error("It has started again.");');
    edit("run/Fish.csv", /wake[^]*/, "");
    expect((await succeeds("run --headless --resume run")).stderr).not.toMatch(STARTS_AGAIN);
    expect(logs("run")).toEqual(recorded);
  });

  test("the experiment gives the recorded tables", async () => {
    const { succeeds, logs } = project();
    await succeeds("sweep hops --workers 1 --out new");
    expect(logs("new")).toEqual(tables);
  });

  test("a sweep goes on from the journal, once the results' version is set aside", async () => {
    const { succeeds, edit, logs, cwd } = project();
    edit(`${RESULTS}/experiment.json`, /"the version of fusim": "\w+",/, "");
    edit(`${RESULTS}/journal.jsonl`, /.*\n$/, "");
    for (const name of Object.keys(tables)) rmSync(join(cwd, RESULTS, name));
    const { stdout } = await succeeds(`sweep hops --workers 1 --out ${RESULTS} --json`);
    expect(JSON.parse(stdout)).toMatchObject({ done: 4, ran: 1 });
    expect(logs(RESULTS)).toEqual(tables);
  });

  test("another version's results are analysed and served, but get no further runs", async () => {
    const { attempt, succeeds, edit, logs, cwd } = project();
    edit(`${RESULTS}/experiment.json`, /"fusim": ".*"/, '"fusim": "0.0.1"');
    edit(`${RESULTS}/experiment.json`, /(the version of fusim": ")\w+/, "$1other");
    const { stdout } = await succeeds(`analyse ${RESULTS} --out analysis`);
    const reaches = rowsOf(tables["results.csv"]).map(({ reach }) => reach);
    expect(stdout).toContain(`The mean is ${(reaches.reduce((a, b) => a + b) / 4).toFixed(2)}`);
    expect(existsSync(join(cwd, "analysis", "report.html"))).toBe(true);

    const page = await visitor((await served(cwd, "--out", "served")).url);
    expect(await page.experiments()).toMatchObject([{ id: "hops-1", status: "finished", done: 4 }]);

    const refusal = { code: 1, stderr: expect.stringContaining("the version of fusim") };
    expect(await attempt(`sweep hops --out ${RESULTS}`)).toMatchObject(refusal);
    expect(logs(RESULTS)).toEqual(tables);
  });

  test("the hosts file and the keys are read", () => {
    expect(readHosts(join(samples, "hosts.xml"))).toMatchObject([
      { label: "ada@one.invalid", workers: 2, conditions: { hours: "Mon-Fri 19:00-07:00", megabytes: 1024 } },
      {
        options: ["User=ada", "Port=2222", "Compression=yes"],
        program: ["/opt/node", "./fusim/bin/run.js"],
        conditions: { load: 4, nobodyLoggedIn: true },
      },
    ]);
    const line = readFileSync(join(samples, "rti.public"), "utf8");
    const key = encodeKey(Buffer.from(line.trim().slice(-64), "hex"));
    expect(readAllowList([samples])).toEqual([key]);
    // No secret is kept here. Its file differs from a public one by a word.
    const secret = join(folder({ secret: line.replace("public", "secret") }), "secret");
    expect(readKeyPair(secret).secretKey).toBe(key);
  });
});

describe.each(releases.slice(1))("of release %s, in the formats that 0.1 lacked", (release) => {
  const samples = join(import.meta.dirname, release);
  const project = () => projectOf(samples);
  const textOf = (name) => readFileSync(join(samples, name), "utf8");

  test("a run and an experiment are repeated from their stored models, with no project", async () => {
    const { cwd, succeeds } = project();
    for (const name of ["scenarios", "foms", "experiments"]) rmSync(join(cwd, name), { recursive: true });
    for (const name of ["run", RESULTS])
      expect(JSON.parse((await succeeds(`verify ${name} --json`)).stdout)).toMatchObject({
        identical: true,
        checked: true,
      });
  });

  test("a one-file model goes on from its checkpoint of a grid and a field", async () => {
    const { cwd, succeeds, logs } = project();
    await succeeds("run snails.js --headless --in-process --steps 9 --out whole");
    rmSync(join(cwd, "snails.js"));
    const { stderr } = await succeeds("run --headless --in-process --resume grid-run --steps 9");
    expect(stderr).not.toMatch(STARTS_AGAIN);
    expect(logs("grid-run")).toEqual(logs("whole"));
    expect(logs("grid-run")["Snail.csv"]).toContain(textOf("grid-run/Snail.csv"));
  });

  test("the recording of a federation is played into another, unless it is newer", async () => {
    const { cwd, attempt, succeeds, edit } = project();
    const rti = startFusim(["rti", "--listen", "127.0.0.1:0"], { cwd });
    const [, address] = await rti.prints(/listens at (\S+)/);
    const { stdout } = await succeeds(`replay federation --rti ${address} --speed 0 --json`);
    const events = rowsOf(textOf("federation/all~traffic.csv")).length;
    expect(JSON.parse(stdout)).toMatchObject({ status: "finished", events });

    edit("federation/run.json", /("recording": {\s*"format": )\d+/, (_, start) => `${start}99`);
    const refusal = { code: 1, stderr: expect.stringContaining("Upgrade fusim") };
    expect(await attempt(`replay federation --rti ${address}`)).toMatchObject(refusal);
  });

  test("a replay's report tells an analysis that the frame rate was known", () => {
    const { cwd } = project();
    expect(openSource(join(cwd, "replay"))).toMatchObject({ simulated: false, notes: [] });
    rmSync(join(cwd, "replay", "player-recording.json"));
    expect(openSource(join(cwd, "replay")).notes).toEqual([expect.stringContaining("25 frames per second")]);
  });

  test("the fit gives its draws and its model, and its journal is kept from another fit", async () => {
    const { cwd, attempt, succeeds } = project();
    const draws = rowsOf(textOf("fit/posterior.csv")).map((row) => row["shoal.hop"]);
    expect(draws).toContain(Number((await readFit(join(cwd, "fit"))).draw(1)["shoal.hop"]));

    await succeeds("run fit --headless --in-process --out fitted");
    const { estimate } = JSON.parse(textOf("fit/fit.json")).parameters["shoal.hop"];
    expect(recordOf(join(cwd, "fitted")).scenario.settings["shoal.hop"]).toBe(`${estimate} cm`);

    const { stderr } = await attempt("fit experiments/fit.xml --seed 4 --workers 1 --out fit");
    expect(stderr).toMatch(/holds another fit, which differs in the (seed|version of fusim)/);
    expect(readFileSync(join(cwd, "fit", "journal.jsonl"), "utf8")).toBe(textOf("fit/journal.jsonl"));
  });

  test("the lab page has its recording, with the scale and the tank", async () => {
    const page = await visitor((await served(project().cwd)).url);
    const { choices } = JSON.parse(textOf("recordings/tracks/recording.json"));
    expect(choices).toMatchObject({ fields: { scale: "0.5" }, tank: { shape: "rectangle" } });
    const view = () => page.call("recording", { id: "tracks" });
    await expect.poll(view, { timeout: 60_000 }).toMatchObject({ choices, facts: { animals: 3, frames: 11 } });
  });
});

describe("of a later release", () => {
  const samples = join(import.meta.dirname, releases.at(-1));
  const project = () => projectOf(samples);
  const [recorded, tables] = ["run", RESULTS].map((name) => logsOf(join(samples, name)));
  const snapshot = join("run", "checkpoint", readdirSync(join(samples, "run", "checkpoint"))[0].slice(0, -3));
  const XML = [/(<\w+ version=")\d+/, (_, start) => `${start}99`];
  const RECORD = [/"format": ?\d+/, '"format": 99'];

  test.each([
    ["scenarios/pond/scenario.xml", XML, "run --headless"],
    ["experiments/hops.xml", XML, "sweep hops"],
    ["hosts.xml", XML, "sweep hops --hosts hosts.xml --dry-run"],
    ["run/run.json", RECORD, "run run --headless"],
    ["run/run.json", RECORD, "replay run --headless"],
    ["run/run.json", RECORD, "analyse run"],
    [snapshot, [/(snapshot\n)./, "$1\x63"], "run --headless --resume run"],
    [`${RESULTS}/experiment.json`, RECORD, `sweep hops --out ${RESULTS}`],
    [`${RESULTS}/experiment.json`, RECORD, `analyse ${RESULTS}`],
    ["replay/player-recording.json", RECORD, "analyse replay"],
    ["run/model/manifest.json", RECORD, "run run --headless"],
    ["fit/.fusim-fit.json", RECORD, "fit experiments/fit.xml --workers 1 --out fit"],
    ["analysis/.fusim-analysis.json", RECORD, `analyse ${RESULTS} --out analysis`],
    ["rti.public", [/key \d+/, "key 99"], "run --headless --allow rti.public"],
  ])("a newer %s is refused (%#)", async (file, change, line) => {
    const { attempt, edit, logs } = project();
    edit(file, ...change);
    const { code, stderr } = await attempt(line);
    expect(stderr).toMatch(/Upgrade fusim|format (version )?99, and this fusim reads/);
    expect(code).toBe(1);
    expect([logs("run"), logs(RESULTS)]).toEqual([recorded, tables]);
  });

  test("a newer submission or recording is left out, and the server says so", async () => {
    const { cwd, edit } = project();
    edit(`${RESULTS}/submission.json`, ...RECORD);
    edit(RECORDING, ...RECORD);
    const server = await served(cwd, "--out", "served");
    expect(await (await visitor(server.url)).until((all) => all)).toMatchObject({ experiments: [], recordings: [] });
    const { stderr } = await server.stop();
    expect(stderr).toMatch(/submission\.json .*Upgrade fusim/);
    expect(stderr).toMatch(/recording\.json .*Upgrade fusim/);
  });
});
