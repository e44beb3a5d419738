import { readFileSync } from "node:fs";
import { vi } from "vitest";

/** For what gives no event, such as the end of a process that is not the test's child. */
export const until = (holds) => vi.waitUntil(holds, { timeout: 100_000, interval: 50 });

export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    // In a container where nobody reaps orphans, one that has ended stays in the list.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
