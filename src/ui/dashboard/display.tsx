import { Writable } from "node:stream";
import { render } from "ink";
import type { Dashboard } from "./dashboard.js";
import { commandLine } from "./panels/bars.js";
import { Screen } from "./panels/screen.js";
import type { Terminal } from "./terminal.js";

const FRAME_MILLISECONDS = 40;
/** While the run stands still, only the federates' figures change. */
const IDLE_FRAME_MILLISECONDS = 500;
const LONGEST_REST_MILLISECONDS = 500;
/** The most of one core that drawing may take, so that a large terminal costs frames and not the run's time. */
const CORE_SHARE = 0.2;

export interface Display {
  /** Draws as soon as the waiting keys have been read. */
  drawSoon(): void;
  close(): void;
}

/** Redraws the dashboard on its own clock, which goes on while the federate waits. */
export function startDisplay(dashboard: Dashboard, terminal: Terminal): Display {
  let lastFrame = "";
  let drawn = { at: -Infinity, scene: "" };
  let timer: NodeJS.Timeout | undefined;
  // Ink's own painting erases the screen for each frame. In debug mode it hands over whole frames instead.
  const frames = new Writable({
    decodeStrings: false,
    write: (frame: string, _encoding, done) => {
      lastFrame = frame;
      done();
    },
  });
  const ink = render(null, {
    stdout: Object.defineProperty(frames, "columns", { get: () => terminal.size.width }) as NodeJS.WriteStream,
    debug: true,
    patchConsole: false,
    isScreenReaderEnabled: false,
  });
  // Ink catches an error in a component and stops drawing. Left unhandled here, it ends the process instead.
  void ink.waitUntilExit();
  drawIn(0);

  function drawIn(milliseconds: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => draw(), milliseconds);
  }

  function draw(): void {
    const { size } = terminal;
    const { run, time, log } = dashboard.viewer;
    const began = performance.now();
    const scene = [run.status, run.currentStep, run.frameRate, time, log.count, size.width, size.height].join();
    if (scene === drawn.scene && began < drawn.at + IDLE_FRAME_MILLISECONDS) return drawIn(FRAME_MILLISECONDS);
    drawn = { at: began, scene };
    ink.rerender(<Screen dashboard={dashboard} {...size} />);
    terminal.paint(lastFrame, dashboard.prompt.isOpen ? commandLine(dashboard.prompt, size.width).cursor : undefined);
    const spent = performance.now() - began;
    drawIn(Math.min(LONGEST_REST_MILLISECONDS, Math.max(FRAME_MILLISECONDS, spent / CORE_SHARE) - spent));
  }

  return {
    drawSoon() {
      drawn.at = -Infinity;
      if (terminal.isOpen) drawIn(0);
    },

    close() {
      clearTimeout(timer);
      ink.unmount();
    },
  };
}
