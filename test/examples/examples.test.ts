import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fusim, launch } from "../support/cli.js";
import { folder, root } from "../support/files.js";

const cwd = join(root, "docs", "examples");
const manual = readFileSync(join(cwd, "README.md"), "utf8");

/** The manual's terminal blocks, each as its commands and what they print. */
const blocks = [...manual.matchAll(/```console\n(.*?)```/gs)].map(([, block]) =>
  [...block.matchAll(/^\$ (.*)\n((?:[^$].*\n)*)/gm)].map(([, command, prints]) => ({ command, prints })),
);

function run(command, out) {
  const [program, ...args] = command.split(" ").map((word) => (word.startsWith("runs/") ? out : word));
  if (program === "node") return launch(process.execPath, args, { cwd }).done;
  return fusim(args.includes(out) ? args : [...args, "--out", out], { cwd });
}

test("the examples' generated code is up to date", async () => {
  const result = await fusim(["gen", "--check"], { cwd });
  expect(result, result.stderr).toMatchObject({ code: 0 });
});

test.each(blocks.map((block) => [block[0].command, block]))("%s prints what the manual says", async (_, block) => {
  const out = folder();
  for (const { command, prints } of block) {
    const { code, stdout, stderr } = await run(command, out);
    expect(code, stderr).toBe(0);
    expect(stdout.replace(/^Finished \d+ steps[^]*/m, "")).toBe(prints);
  }
});

test("the manual runs every example", () => {
  const words = blocks.flat().flatMap(({ command }) => command.split(/[ /]/));
  const examples = ["programs", "scenarios"].flatMap((kind) => readdirSync(join(cwd, kind)));
  expect(examples.filter((name) => !words.includes(name))).toEqual(["harbour.mjs"]);
});
