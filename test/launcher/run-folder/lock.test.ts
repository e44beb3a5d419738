import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lockFolder } from "../../../src/launcher/run-folder/lock.js";
import { launch } from "../../support/cli.js";
import { folder } from "../../support/files.js";
import { until } from "../../support/processes.js";

function locked(text, seconds) {
  const out = folder({ "run.lock": text });
  const time = new Date(Date.now() - 1000 * seconds);
  utimesSync(join(out, "run.lock"), time, time);
  return [out, join(out, "run.lock")];
}

test.each([
  ["that is empty", "", 1.9],
  ["of another machine", "12 node-7", 60],
  ["of another machine, after a wait", "12 node-7", 19.8],
  ["from an earlier process with this one's number", `${process.pid} ${hostname()}`, 0],
  ["whose number has long been another process's", `${process.ppid} ${hostname()}`, 7200],
])("a lock %s expires", (_, text, seconds) => {
  const [out, path] = locked(text, seconds);
  const unlock = lockFolder(out);
  expect(readFileSync(path, "utf8")).toContain(`${process.pid} ${hostname()} `);
  expect(() => lockFolder(out)).toThrow(/Another run is writing/);
  unlock();
  expect(existsSync(path)).toBe(false);
});

test("a live process of this machine keeps its lock, even if it stands still", () => {
  expect(() => lockFolder(locked(`${process.ppid} ${hostname()}`, 25)[0])).toThrow(`process ${process.ppid}`);
});

test.runIf(process.platform === "linux")("a zombie's lock expires at once", async () => {
  const parent = launch("sh", ["-c", 'sleep 200 & echo "pid $! "; exec sleep 200']);
  const [, pid] = await parent.prints(/pid (\d+) /);
  const hasState = (id, state) => until(() => readFileSync(`/proc/${id}/stat`, "utf8").includes(state));
  await hasState(parent.child.pid, "(sleep)");
  const [out, path] = locked(`${pid} ${hostname()}`, 0);
  expect(() => lockFolder(out)).toThrow(`process ${pid}`);
  process.kill(Number(pid), "SIGKILL");
  await hasState(pid, ") Z ");
  lockFolder(out)();
  expect(existsSync(path)).toBe(false);
});

test("another machine keeps a lock that it renews", async () => {
  const [out, path] = locked("12 node-7", 0);
  const renew = `setInterval(() => { fs.utimesSync(process.argv[1], new Date(), new Date()); console.log("on"); }, 50)`;
  await launch(process.execPath, ["-e", renew, path]).prints(/on/);
  expect(() => lockFolder(out)).toThrow(/process 12 on node-7/);
});

test("the holder renews its lock, and never removes another's", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const out = folder();
  const path = join(out, "run.lock");
  const unlock = lockFolder(out);
  utimesSync(path, 0, 0);
  vi.advanceTimersByTime(2000);
  expect(statSync(path).mtimeMs).toBeGreaterThan(0);
  writeFileSync(path, "12 node-7");
  unlock();
  expect(existsSync(path)).toBe(true);
});
