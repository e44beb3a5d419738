import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";

const model = (more = "") => `import { model } from "fusim";
export default model({ steps: 2, agents: { Ant: { size: 1 } }, start: ({ Ant }) => void Ant.create(), ${more} });`;

test("a misspelt import of fusim is shown in its own file, with the right name", async () => {
  const cwd = folder({
    "model.ts": `import { space } from "./space.js";\n${model("space")}`,
    "space.ts": `// No gird here.\nimport {\n  Vector as V,\n  gird,\n} from "fusim";\nexport const space = () => gird(3, V.length);`,
  });
  const { code, stderr } = await fusim(["run", "model.ts", "--headless"], { cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/space\.ts:4:3: error: "fusim" exports no "gird"[^]*Did you mean "grid"/);
});

test("a simulation's failure has the model's line, and no frame of fusim", async () => {
  const cwd = folder({
    "model.ts": model('step() { throw new Error("no food"); }'),
    "model.test.ts": `import { test } from "node:test";\nimport { simulate } from "fusim/testing";
      test("ants", async () => void (await simulate({ scenario: "model.ts" })));`,
  });
  const { code, stdout } = await fusim(["test", "model.test.ts"], {
    cwd,
    env: { ...process.env, FUSIM_CHECK_TYPES: "false" },
  });
  expect(code).toBe(1);
  expect(stdout).toMatch(/no food\s+at model\.ts:2/);
  expect(stdout).not.toContain("fusim:");
});

test("after an edit, a repeat suggests --current-code, and verify, which lacks that flag, does not", async () => {
  const cwd = folder({ "model.ts": model() });
  await fusim(["run", "model.ts", "--headless", "--in-process", "--out", "out"], { cwd });
  writeFileSync(join(cwd, "model.ts"), model("step() {}"));
  const repeat = await fusim(["run", "out", "--headless", "--in-process"], { cwd });
  expect(repeat.stderr).toContain("To take the edits to model.ts, add --current-code.");
  const verify = await fusim(["verify", "out", "--in-process"], { cwd });
  expect(verify).toMatchObject({ code: 0, stderr: expect.stringContaining("with its stored model\n") });
});
