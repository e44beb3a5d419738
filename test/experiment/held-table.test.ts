import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ResultTable } from "../../src/experiment/results/table.js";
import { folder } from "../support/files.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

test("a table that another program holds open stays as it is, and each try names it", () => {
  const out = folder({ "results.csv": "run\n1\n" });
  const path = join(out, "results.csv");
  const table = new ResultTable({ path, columns: ["run"], keyLength: 1, runOf: () => 1, warn() {} });
  vi.mocked(renameSync).mockImplementation(() => {
    throw Object.assign(new Error("operation not permitted"), { code: "EPERM", syscall: "rename" });
  });
  for (const row of ["1", "2"]) {
    table.add(row);
    expect(() => table.flush()).toThrow(/results\.csv.*in use/);
  }
  table.close();
  expect(readdirSync(out)).toEqual(["results.csv"]);
  expect(readFileSync(path, "utf8")).toBe("run\n1\n");
});
