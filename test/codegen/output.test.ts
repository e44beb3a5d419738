import { copyFileSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { markOf, staleFiles, writeOutput } from "../../src/codegen/output.js";
import { folder } from "../support/files.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

const output = (bodies) => new Map(Object.entries(bodies).map(([name, body]) => [name, `${markOf(name)}\n${body}\n`]));
const contents = (dir) => new Map(readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), "utf8")]));

test("writes what changed, leaves the rest alone, and removes only its own files", () => {
  const dir = join(folder(), "generated", "pond");
  writeOutput(dir, output({ "same.ts": 1, "changed.ts": 1, "gone.ts": 1 }));
  copyFileSync(join(dir, "gone.ts"), join(dir, "my-copy.ts"));
  utimesSync(join(dir, "same.ts"), 1000, 1000);

  const next = output({ "same.ts": 1, "changed.ts": 2, "new.ts": 1 });
  expect(staleFiles(dir, next)).toEqual(["changed.ts", "gone.ts", "new.ts"]);
  expect(writeOutput(dir, next)).toEqual(["changed.ts", "gone.ts", "new.ts"]);
  expect(contents(dir)).toEqual(new Map([...next, ["my-copy.ts", `${markOf("gone.ts")}\n1\n`]]));
  expect(statSync(join(dir, "same.ts")).mtimeMs).toBe(1_000_000);
  expect(staleFiles(dir, next)).toEqual([]);
});

test("refuses to overwrite a user's file, and then changes nothing", () => {
  const dir = folder({ "mine.ts": "export const mine = 1;" });
  writeOutput(dir, output({ "a.ts": 1 }));
  const before = contents(dir);
  expect(() => writeOutput(dir, output({ "a.ts": 2, "mine.ts": 1 }))).toThrow(/mine\.ts was not written by/);
  expect(contents(dir)).toEqual(before);
});

test("a failure halfway brings the earlier output back", () => {
  const dir = folder();
  writeOutput(dir, output({ "a.ts": 1, "c.ts": 1 }));
  const before = contents(dir);
  const rename = renameSync.getMockImplementation();
  renameSync
    .mockImplementationOnce(rename)
    .mockImplementationOnce(rename)
    .mockImplementationOnce(() => {
      throw new Error("EBUSY");
    });
  expect(() => writeOutput(dir, output({ "a.ts": 2, "b.ts": 2, "c.ts": 2 }))).toThrow("EBUSY");
  expect(contents(dir)).toEqual(before);
});

test("a checkout with CRLF and a byte order mark is not stale", () => {
  const files = output({ "a.ts": 1 });
  expect(staleFiles(folder({ "a.ts": `\uFEFF${files.get("a.ts").replaceAll("\n", "\r\n")}` }), files)).toEqual([]);
});
