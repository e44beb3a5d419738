import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { writeFile } from "../../formats/stored-files.js";
import { shortPath } from "../../system/short-path.js";
import { sleep } from "../../system/sleep.js";
import { unlessThrown } from "../../system/unless-thrown.js";

export const LOCK_FILE = "run.lock";
const RENEW_MILLISECONDS = 2000;
const EXPIRY_MILLISECONDS = 20_000;
/** A live process of this machine may only be suspended. After this long, its number is taken to be another's. */
const SUSPENDED_MILLISECONDS = 3_600_000;
const POLL_MILLISECONDS = 100;

/** The texts of the locks that this process holds. */
const held = new Set<string>();

interface FoundLock {
  readonly text: string;
  readonly renewed: number;
}

/** Keeps other runs out of the folder, until the returned function is called or this process ends. */
export function lockFolder(folder: string): () => void {
  const path = join(folder, LOCK_FILE);
  const text = `${process.pid} ${hostname()} ${randomUUID()}`;
  const found = read(path);
  if (found && hasExpired(path, found)) rmSync(path, { force: true });
  try {
    writeFile(path, text, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const [pid, host] = read(path)?.text.split(" ") ?? [];
    throw new UserError(`Another run is writing to ${shortPath(folder)}${host ? `: process ${pid} on ${host}` : ""}.`);
  }
  held.add(text);
  const timer = setInterval(() => renew(path, text), RENEW_MILLISECONDS).unref();
  return () => {
    clearInterval(timer);
    if (held.delete(text) && read(path)?.text === text) rmSync(path, { force: true });
  };
}

function read(path: string): FoundLock | undefined {
  // Opening the file first makes a network file system fetch its time afresh.
  return unlessThrown(() => ({ text: readFileSync(path, "utf8"), renewed: statSync(path).mtimeMs }));
}

function renew(path: string, text: string): void {
  const found = read(path);
  if (found?.text && found.text !== text) {
    // Ending in good order would write to files that are now the other run's.
    process.stderr.write(`Another run took over ${shortPath(path)} while this one stood still, so this one ends.\n`);
    process.exit(1);
  }
  // The run's own writes report a failing disk.
  unlessThrown(() => utimesSync(path, new Date(), new Date()));
}

/** A lock of another machine is watched until it is renewed or expires, so that a requeued job simply goes on. */
function hasExpired(path: string, { text, renewed }: FoundLock): boolean {
  const [pid, host] = text.trim().split(" ");
  const age = Math.max(0, Date.now() - renewed);
  if (held.has(text)) return false;
  if (host === hostname())
    return (
      Number(pid) === process.pid || !isAlive(Number(pid)) || age > Math.min(SUSPENDED_MILLISECONDS, 1e3 * uptime())
    );

  // A lock with no owner in it is being written just now, or never was.
  const wait = (host ? EXPIRY_MILLISECONDS : RENEW_MILLISECONDS) - age;
  if (host && wait > 0)
    process.stderr.write(
      `${shortPath(path)} is from ${host}. Waiting up to ${Math.ceil(wait / 1e3)} s for it to expire.\n`,
    );
  for (let waited = 0; waited < wait; waited += POLL_MILLISECONDS) {
    sleep(POLL_MILLISECONDS);
    const now = read(path);
    if (now?.renewed !== renewed || now.text !== text) return false;
  }
  return true;
}

function isAlive(pid: number): boolean {
  // A zombie has ended but still takes signals, until its parent collects it. In a container that may be never.
  if (/\) Z [^)]*$/.test(unlessThrown(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "")) return false;
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
