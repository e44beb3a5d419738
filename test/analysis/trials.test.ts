import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/index.js";
import { commonInterval } from "../../src/analysis/recordings/common-settings.js";
import { folder } from "../support/files.js";

/** Two fish swim side by side, 30 apart, at `speed` pixels a second. */
function pairAt(speed, frames = 20) {
  const row = (frame) =>
    ["a", "b"].map((id, at) => `${frame / 10},${id},${(speed * frame) / 10},${30 * at}\n`).join("");
  return `time,id,x (px),y (px)\n${Array.from({ length: frames }, (_, frame) => row(frame)).join("")}`;
}

const recordings = () =>
  Object.fromEntries([4, 5, 6, 9, 11, 13].map((speed) => [`data/${speed}.csv`, pairAt(speed, 10 * speed)]));
const analysed = (table, options) =>
  analyse(join(folder({ ...recordings(), "trials.csv": table }), "trials.csv"), options);
const rows = [
  "4.csv,control,A",
  "5.csv,Control,B",
  "6.csv,control,C",
  "9.csv,drug,A",
  "11.csv,drug,B",
  "13.csv,drug,C",
];
const TABLE = `file,treatment,subject\n${rows.map((row) => `data/${row}\n`).join("")}`;
const testOf = ({ results }, name) => results.comparisons.find((row) => row.measure === "speed" && row.test === name);

test("treatments are compared with the trial as the unit, however long each is", () => {
  const analysis = analysed(TABLE);
  expect(testOf(analysis, "welch")).toMatchObject({
    group: "drug",
    versus: "control",
    n: 6,
    difference: expect.closeTo(6, 9),
    statistic: expect.closeTo(6 / Math.sqrt(5 / 3), 9),
  });
  expect(testOf(analysis, "paired")).toMatchObject({ n: 3, statistic: expect.closeTo(6 * Math.sqrt(3), 9) });
  expect(testOf(analysis, "mann-whitney").p).toBeCloseTo(0.1, 9);
  const trials = parse(analysis.files().get("trials.csv"), { columns: true, cast: true });
  expect(trials[3]).toMatchObject({ trial: "9.csv", treatment: "drug", speed: expect.closeTo(9, 9), meanDistance: 30 });
  expect(testOf(analysed(TABLE, { baseline: ["treatment=drug"] }), "welch").difference).toBeCloseTo(-6, 9);
});

test("a treatment that is named like a measure keeps its own column", () => {
  const { results } = analysed("file,speed\ndata/4.csv,slow\ndata/9.csv,fast\n", { measure: ["speed"] });
  expect(results.trials).toEqual([
    { trial: "4.csv", speed: "slow", "speed.fromPositions": expect.closeTo(4, 9) },
    { trial: "9.csv", speed: "fast", "speed.fromPositions": expect.closeTo(9, 9) },
  ]);
});

test("a spreadsheet's table gives each trial its own scale", () => {
  const table = "\ufeffMy study\r\nFile;Dose;Scale\r\ndata\\4.csv;0;0,5\r\n\r\ndata/5.csv;0;\r\ndata/9.csv;1,5;2\r\n";
  const { results } = analysed(table, { reading: { scale: 0.1 }, measure: ["speed"] });
  expect(results.trials).toEqual([
    { trial: "4.csv", Dose: 0, speed: expect.closeTo(2, 9) },
    { trial: "5.csv", Dose: 0, speed: expect.closeTo(0.5, 9) },
    { trial: "9.csv", Dose: 1.5, speed: expect.closeTo(18, 9) },
  ]);
});

test.each([
  ["file,treatment\ndata/4.csv,a\ndata/7.csv,b\n", /trials.csv:3.*no file "data\/7.csv"/],
  ["file,treatment\ndata/4.csv,a\ndata/4.csv,b\n", /trials.csv:3.*on line 2 too/],
  ["file,treatment\ndata/4.csv,a\ndata/5.csv,\n", /trials.csv:3.*no treatment/],
  ["file,treatment,scale\ndata/4.csv,a,big\n", /trials.csv:2.*scale/],
  ["file,treatment,scale\ndata/4.csv,a,0.1\ndata/5.csv,b,\n", /Units cannot be mixed/],
  ["file,notes\ndata/4.csv,shy\n", /needs a column such as "treatment"/],
])("%j is refused", (table, message) => expect(() => analysed(table)).toThrow(message));

test("axes take other words and units, and their numbers follow", () => {
  const file = join(folder({ "pair.csv": pairAt(10) }), "pair.csv");
  const filesWith = (options) => analyse(file, { reading: { scale: 0.5 }, ...options }).files();
  const lastPoint = (files) => parse(files.get("figures/speed-over-time.csv"), { columns: true, cast: true }).at(-1);
  const files = filesWith({ label: ["speed=Tempo <v>", "time=Zeit (ms)"], axisUnit: ["BL=2 cm"] });
  expect(files.get("figures/speed-over-time.svg")).toMatch(/>Zeit \(ms\)<[^]*>Tempo &#60;v&#62; \(BL\/s\)</);
  expect(lastPoint(files)).toMatchObject({ x: expect.closeTo(1900, 6), y: expect.closeTo(2.5, 9) });
  expect(lastPoint(filesWith({ axisUnit: ["mm", "m/s"] })).y).toBeCloseTo(0.05, 9);
  expect(() => filesWith({ label: ["sped=v"] })).toThrow(/Did you mean "speed"/);
  expect(() => filesWith({ label: ["speed=v (kg)"] })).toThrow("cm/s cannot be converted to kg");
  expect(() => filesWith({ axisUnit: ["kg"] })).toThrow("fits no axis");
});

test("trials of different frame rates are measured at one interval, with thresholds that their order does not change", () => {
  // The tracker's noise is the same in each frame, so it adds more speed at a higher rate.
  const noisy = (rate, speed) => {
    const row = (frame) => `${frame / rate},${(speed * frame) / rate},${frame % ((2 * rate) / 5) === 1 ? 1 : 0}\n`;
    return `time,x,y\n${Array.from({ length: 2 * rate }, (_, frame) => row(frame)).join("")}`;
  };
  const files = { "a.csv": noisy(25, 4), "b.csv": noisy(30, 4), "c.csv": noisy(60, 16) };
  for (const order of ["abc", "cba"]) {
    const table = `file,treatment\n${[...order].map((name) => `${name}.csv,${name}\n`).join("")}`;
    const { results } = analyse(join(folder({ ...files, "trials.csv": table }), "trials.csv"));
    const speeds = Object.fromEntries(results.trials.map(({ treatment, speed }) => [treatment, speed]));
    expect(speeds).toEqual({ a: expect.closeTo(4, 9), b: expect.closeTo(4, 9), c: expect.closeTo(16, 9) });
    for (const run of results.runs) expect(run).toMatchObject({ interval: 0.2, boutSpeed: expect.closeTo(4, 9) });
  }
});

test.each([
  [[25, 50], 0.04],
  [[25, 30, 60], 0.2],
  [[29.97, 60], 1 / 29.97],
  [[28, 25], 0.32],
])("the rates %j share an interval of %d s", (rates, interval) => {
  expect(commonInterval(rates)).toBeCloseTo(interval, 9);
});
