import { formatValue } from "../../../settings/parameters.js";
import { PAGES, type Dashboard, type DashboardPage } from "../dashboard.js";
import type { Key } from "../terminal.js";
import { clamp } from "../text.js";
import { runCommand } from "./commands.js";

interface Binding {
  readonly keys: readonly string[];
  /** The keys as the help shows them. */
  readonly label: string;
  readonly help: string;
  act(dashboard: Dashboard, key: string): void;
}

const ROWS: Record<string, number> = { up: -1, down: 1, pageup: -10, pagedown: 10, home: -Infinity, end: Infinity };
const SIDES: Record<string, number> = { left: -1, right: 1 };
const SEEKS: Record<string, number> = { left: -5, right: 5, "shift+left": -60, "shift+right": 60 };

export const BINDINGS: readonly Binding[] = [
  {
    keys: ["space", "p"],
    label: "space",
    help: "Start, pause or resume",
    act: ({ controls }) => (controls.paused = !controls.paused),
  },
  { keys: ["n", "."], label: "n", help: "Take one step", act: ({ controls }) => controls.step() },
  {
    keys: ["+", "=", "-", "_"],
    label: "+ -",
    help: "Faster, slower",
    act: ({ controls }, key) => ("+=".includes(key) ? controls.faster() : controls.slower()),
  },
  {
    keys: ["r", "m"],
    label: "r m",
    help: "Real time, full speed",
    act: ({ controls, viewer }, key) => (controls.frameRate = key === "r" ? 1 / viewer.stepSeconds : 0),
  },
  {
    keys: Object.keys(SEEKS),
    label: "← →",
    help: "Seek 5 s (shift: 60 s)",
    act: ({ controls, viewer }, key) => viewer.playhead && controls.seekBy(SEEKS[key]),
  },
  { keys: ["enter"], label: "enter", help: "Act on what was clicked", act: (dashboard) => dashboard.actOnClicked() },
  { keys: ["s"], label: "s", help: "Save a tuned scenario", act: (dashboard) => dashboard.saveScenario() },
  { keys: ["c"], label: "c", help: "Save a checkpoint", act: (dashboard) => dashboard.saveCheckpoint() },
  {
    keys: PAGES.map((_, index) => String(index + 1)),
    label: `1-${PAGES.length}`,
    help: "Choose a page",
    act: (dashboard, key) => turnTo(dashboard, Number(key) - 1),
  },
  {
    keys: ["tab", "shift+tab"],
    label: "tab",
    help: "Next page",
    act: (dashboard, key) => turnTo(dashboard, PAGES.indexOf(dashboard.page) + (key === "tab" ? 1 : -1)),
  },
  { keys: [":"], label: ":", help: "Type a command", act: ({ prompt }) => prompt.open() },
  {
    keys: ["?", "h", "escape"],
    label: "?",
    help: "Show or hide this page",
    act: (dashboard, key) => (dashboard.showsHelp = key !== "escape" && !dashboard.showsHelp),
  },
  {
    keys: ["q", "ctrl+c"],
    label: "q",
    help: "Quit",
    act: (dashboard, key) => dashboard.quit(key !== "q"),
  },
];

/** Each returns whether the key was one of its page's own. */
const PAGE_KEYS: Partial<Record<DashboardPage | "Help", (dashboard: Dashboard, key: string) => boolean>> = {
  Objects: (dashboard, key) => {
    const { inspector } = dashboard;
    if (key === "enter") dashboard.clickChosen();
    else if (key.startsWith("page")) inspector.scroll += ROWS[key];
    else if (key in ROWS) inspector.moveObject(ROWS[key]);
    else if (key in SIDES) inspector.moveClass(SIDES[key]);
    return key in ROWS || key in SIDES || key === "enter";
  },
  Settings: ({ controls, rows, prompt }, key) => {
    const { settings } = controls;
    const setting = settings[rows.setting];
    if (!setting) return false;
    if (key in ROWS) rows.setting = clamp(rows.setting + ROWS[key], 0, settings.length - 1);
    else if (key in SIDES) controls.nudge(setting, SIDES[key]);
    else if (key === "enter") prompt.open(`set ${setting.key} ${formatValue(setting.value, setting.parameter)}`);
    return key in ROWS || key in SIDES;
  },
  Log: (dashboard, key) => {
    if (!(key in ROWS)) return false;
    const { count } = dashboard.viewer.log;
    const end = Math.max(0, (dashboard.logEnd ?? count) + ROWS[key]);
    dashboard.logEnd = end < count ? end : undefined;
    return true;
  },
  Federates: (dashboard, key) => scroll(dashboard, "federate", key),
  Help: (dashboard, key) => scroll(dashboard, "help", key),
};

export function press(dashboard: Dashboard, key: Key): void {
  dashboard.attempt(() => {
    if (key.cell) dashboard.useMouse(key.name, key.cell);
    else if (dashboard.prompt.isOpen) {
      const command = dashboard.prompt.press(key);
      if (command) runCommand(dashboard, command);
    } else if (!PAGE_KEYS[dashboard.showsHelp ? "Help" : dashboard.page]?.(dashboard, key.name)) {
      BINDINGS.find(({ keys }) => keys.includes(key.name))?.act(dashboard, key.name);
    }
  });
}

function turnTo(dashboard: Dashboard, index: number): void {
  dashboard.page = PAGES.at(index % PAGES.length)!;
  dashboard.showsHelp = false;
}

/** The page knows its length, and brings the row back within it. */
function scroll({ rows }: Dashboard, list: "federate" | "help", key: string): boolean {
  if (key in ROWS) rows[list] += ROWS[key];
  return key in ROWS;
}
