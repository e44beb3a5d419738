/**
 * The far end of a `Reaper`. It starts with every run, so it imports nothing.
 * Its parent writes "+PID", "+PID group" and "-PID" lines. The end of that input is the sign that it has ended.
 */
const GRACE_MILLISECONDS = 500;
/** By process, what to kill: a negative number is the group that it leads. */
const pids = new Map<number, number>();
let rest = "";

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

process.stdin.setEncoding("utf8").on("data", (text: string) => {
  const lines = (rest + text).split("\n");
  rest = lines.pop()!;
  for (const line of lines) {
    const pid = parseInt(line);
    if (pid > 0) pids.set(pid, line.endsWith("group") ? -pid : pid);
    else pids.delete(-pid);
  }
});

process.stdin.on("close", () => {
  if (pids.size > 0) setTimeout(() => pids.forEach((pid) => kill(pid)), GRACE_MILLISECONDS);
});

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

export {};
