import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { snapshotFolder } from "../../src/transport/snapshot-folder.js";
import { launch } from "../support/cli.js";
import { folder, root } from "../support/files.js";

test("a snapshot replaces the one of its label, and no other", () => {
  const path = join(folder(), "new");
  const snapshots = snapshotFolder(path);
  expect(snapshots.read("tank", "a")).toBeUndefined();
  snapshots.write("tank", "a", Buffer.from("old"));
  snapshots.write("tank", "b", Buffer.from("other"));
  snapshots.write("tank", "a", Buffer.from("new"));
  expect(["a", "b"].map((label) => String(snapshotFolder(path).read("tank", label)))).toEqual(["new", "other"]);
  expect(readdirSync(path)).toHaveLength(2);
});

test("any name gets a file of its own inside the folder", () => {
  const path = folder();
  const snapshots = snapshotFolder(join(path, "saves"));
  const names = [
    "../up",
    "..\\up",
    "a/b",
    "a_b",
    "A_B",
    "",
    ".",
    "CON",
    "a\0b",
    "魚",
    "x".repeat(999),
    "x".repeat(1000),
  ];
  for (const name of names) snapshots.write(name, name, Buffer.from(name));
  expect(names.map((name) => String(snapshots.read(name, name)))).toEqual(names);
  expect(readdirSync(path)).toEqual(["saves"]);
  expect(new Set(readdirSync(join(path, "saves")).map((file) => file.toLowerCase())).size).toBe(names.length);
});

test.skipIf(process.platform === "win32")("a write that runs out of room keeps the earlier file", async () => {
  const path = folder();
  snapshotFolder(path).write("tank", "a", Buffer.from("good"));
  const module = pathToFileURL(join(root, "dist", "internals.js"));
  const script = `import(process.argv[1]).then((m) => m.snapshotFolder(".").write("tank", "a", Buffer.alloc(1e6)))`;
  const limited = ["-c", 'ulimit -f 8 && exec "$@"', "sh", process.execPath, "-e", script, module.href];
  expect(await launch("sh", limited, { cwd: path }).done).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/EFBIG/),
  });
  expect(String(snapshotFolder(path).read("tank", "a"))).toBe("good");
  expect(readdirSync(path)).toHaveLength(1);
});
