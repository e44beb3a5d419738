/** Ctrl-C, a batch system's or a service manager's request, and a terminal that has closed. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Calls `listener` at each request to stop, in place of ending the process. Returns the function that undoes this. */
export function onStopSignal(listener: () => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, listener));
}

/** Resolves at the first request to stop. A second one ends the process at once. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const undo = onStopSignal(() => resolve(undo()));
  });
}
