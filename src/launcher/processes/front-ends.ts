import type { ViewerOptions } from "../../ui/viewer/viewer.js";

/** A front end to start, as plain data. `listen` is HOST:PORT or PORT. */
export type FrontEnd = { readonly kind: "dashboard" } | { readonly kind: "visualizer"; readonly listen?: string };

/** Runs a front end in this process until it ends. Each is loaded only here, since each is heavy. */
export async function runFrontEnd(frontEnd: FrontEnd, visit: ViewerOptions): Promise<void> {
  if (frontEnd.kind === "dashboard") return (await import("../../ui/dashboard/index.js")).runDashboard(visit);
  return (await import("../../ui/visualizer/site.js")).runVisualizer(visit, frontEnd.listen);
}

/** Whether the dashboard can be shown and typed into. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
}
