import { onStopSignal } from "../../system/signals.js";
import { runViewer, type ViewerOptions } from "../viewer/viewer.js";
import { DashboardFederate } from "./federate.js";
import { Dashboard } from "./dashboard.js";
import { startDisplay } from "./display.js";
import { complete } from "./input/commands.js";
import { press } from "./input/keys.js";
import { Terminal } from "./terminal.js";

/** Joins the run, and takes the terminal from the first frame until the end. */
export async function showDashboard(options: ViewerOptions): Promise<void> {
  let close: (() => void) | undefined;
  class Shown extends DashboardFederate {
    override frame(): void {
      super.frame();
      close ??= show(this);
    }
  }
  try {
    await runViewer(options, Shown);
  } finally {
    close?.();
  }
}

/** Returns the function that gives the terminal back, which may be called more than once. */
function show(viewer: DashboardFederate): () => void {
  const { launched, say, onQuit } = viewer.options;
  const dashboard = new Dashboard(viewer, quit, complete);
  const terminal = new Terminal((key) => {
    if (key.name === "ctrl+l") terminal.invalidate();
    else press(dashboard, key);
    display.drawSoon();
  }, dashboard.picture.wantsMouse);
  const display = startDisplay(dashboard, terminal);
  const releaseSignals = onStopSignal(() => quit(false));
  process.on("exit", close);

  function quit(interrupt: boolean): void {
    if (!launched) {
      viewer.detach();
      return close();
    }
    // A raw terminal sends no signal for Ctrl-C, and only the launcher can end a run that is stuck.
    // On Windows SIGINT kills at once, so there the first Ctrl-C only sends a stop request.
    if (interrupt && (dashboard.stopping || process.platform !== "win32")) process.kill(process.ppid, "SIGINT");
    dashboard.stopping = true;
    onQuit?.();
    viewer.request("FusimStop");
  }

  function close(): void {
    if (!terminal.isOpen) return;
    display.close();
    terminal.close();
    releaseSignals();
    process.off("exit", close);
    if (!launched || process.connected) for (const line of dashboard.exitLines) say(line);
  }
  return close;
}
