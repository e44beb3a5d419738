// Brings a checkout up to date: installs the packages if the lock file is newer than they are, and builds.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInstalled = changed("node_modules/.package-lock.json") >= changed("package-lock.json");

// Installing runs the "prepare" script, which builds. npm's output goes to standard error, to leave --json clean.
const args = isInstalled ? ["run", "--silent", "build"] : ["ci", "--include=dev"];
process.exitCode =
  spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] }).status ?? 1;
