import { realpathSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { folder, root } from "../support/files.js";
import { fusim, launch } from "../support/cli.js";

test("a new project can still import fusim after npm has installed a package there", async () => {
  const path = folder({ "other/package.json": '{"name":"other","version":"1.0.0"}' });
  symlinkSync(join(root, "bin", "run.js"), join(path, "fusim"));
  await fusim(["init", "lab", "--example", "empty"], { cwd: path });
  const options = { cwd: join(path, "lab"), env: { ...process.env, PATH: path + delimiter + process.env.PATH } };
  const { code } = await launch("npm", ["install", "--offline", "--no-audit", "../other"], options).done;
  expect(code).toBe(0);
  expect(realpathSync(join(path, "lab/node_modules/other"))).toBe(realpathSync(join(path, "other")));
  expect(realpathSync(join(path, "lab/node_modules/fusim"))).toBe(realpathSync(root));
});
