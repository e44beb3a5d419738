// Writes the generated pages of the manual from the built package. With --check it shows how they are stale instead.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { apiPage } from "./reference/api.js";
import { commandsPage } from "./reference/commands.js";

const root = resolve(import.meta.dirname, "..");
const pages = { "docs/commands.md": await commandsPage(root), "docs/api.md": apiPage(root) };

for (const [name, text] of Object.entries(pages)) {
  if (!process.argv.includes("--check")) writeFileSync(join(root, name), text);
  else if (readFileSync(join(root, name), "utf8") !== text) {
    spawnSync("git", ["--no-pager", "diff", "--no-index", name, "-"], {
      cwd: root,
      input: text,
      stdio: ["pipe", 1, 2],
    });
    console.error(`${name} is out of date. If the change is meant, run "npm run reference" and commit the page.`);
    process.exitCode = 1;
  }
}
