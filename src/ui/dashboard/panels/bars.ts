import { leafName } from "../../../omt/lookup.js";
import { calendarText } from "../../web/clock.js";
import type { Playhead } from "../../viewer/playhead.js";
import type { DashboardFederate } from "../federate.js";
import { PAGES, type Dashboard, type DashboardPage } from "../dashboard.js";
import type { Prompt } from "../input/prompt.js";
import { brief, clamp, COLOUR, fit, lineWidth, widthOf, wrap, type TextRow, type StyledText } from "../text.js";

const STATUS_COLOURS = { Running: COLOUR.good, Finished: COLOUR.accent, Failed: COLOUR.bad } as Record<string, string>;
const MAX_MESSAGE_ROWS = 3;
const MAX_SHOWN_WORDS = 60;

const RUN_HINTS = ["n step", "+ - speed", "s save", ": command"];
const PAGE_HINTS: Partial<Record<DashboardPage, readonly string[]>> = {
  Objects: ["↑↓ object", "←→ class", "pgup pgdn values"],
  Settings: ["↑↓ choose", "←→ change", "enter type", "s save"],
  Federates: ["↑↓ scroll", ...RUN_HINTS],
  Log: ["↑↓ scroll", "end follow", ": command"],
};

/** The rows above the page: how the run stands, the pages' tabs, and the position in a recording. */
export function header(dashboard: Dashboard, width: number): TextRow[] {
  const { playhead, now } = dashboard.viewer;
  return [statusLine(dashboard, width), tabs(dashboard, width), ...(playhead ? [seekBar(playhead, now, width)] : [])];
}

/** The rows below the page: the command line, or an answer, or the keys. */
export function footer(dashboard: Dashboard, width: number): TextRow[] {
  const { prompt, message, stopping } = dashboard;
  if (prompt.isOpen) return [offers(prompt, width), commandLine(prompt, width + 1).line];
  if (stopping) return [[{ text: "Stopping at the next step. Ctrl-C twice stops at once.", colour: COLOUR.warning }]];
  if (!message) return [hints(dashboard, width)];
  const colour = message.isError ? COLOUR.bad : COLOUR.good;
  return wrap(message.text, width)
    .slice(0, MAX_MESSAGE_ROWS)
    .map((text) => [{ text, colour }]);
}

/** The part of the command that fits round the cursor, and the cursor's column on a screen of this width. */
export function commandLine({ before, after }: Prompt, width: number): { line: TextRow; cursor: number } {
  let shown = before.slice(-width);
  while (shown && widthOf(shown) > width - 4) shown = shown.replace(/^./u, "");
  const line = [{ text: ":", colour: COLOUR.accent, bold: true }, { text: shown + after.slice(0, width) }];
  return { line, cursor: 2 + widthOf(shown) };
}

/** Seconds with as many decimals as the run's step needs. */
export function secondsText({ stepSeconds }: DashboardFederate, seconds: number): string {
  const exact = [0, 1, 2].find((decimals) => Number(stepSeconds.toFixed(decimals)) === stepSeconds);
  return seconds.toFixed(exact ?? clamp(Math.ceil(-Math.log10(stepSeconds)), 2, 6));
}

function statusLine({ viewer }: Dashboard, width: number): TextRow {
  const { run, plan, pace, seconds, playhead, federates } = viewer;
  const isReady = run.status === "Paused" && run.currentStep === 0;
  const status = federates.isSilent ? "No answer" : isReady ? "Ready" : run.status;
  const real = run.status === "Running" ? pace.perSecond : 0;
  const rate = `${real.toFixed(real < 100 ? 1 : 0)} of ${run.frameRate ? brief(run.frameRate) : "max"} steps/s`;
  const step = `step ${run.currentStep}${playhead ? "" : ` of ${run.finalStep}`}`;
  const clock = calendarText(seconds, viewer.stepSeconds) ?? `${secondsText(viewer, seconds)} s`;
  const parts: StyledText[] = [
    { text: `● ${status}`, colour: STATUS_COLOURS[status] ?? COLOUR.warning, bold: true },
    { text: `  ${clock}`, bold: true },
    { text: `  ${step}` },
    { text: `  ${rate}` },
  ];
  if (viewer.isExercise) parts.splice(2);
  if (lineWidth(parts) > width) parts.splice(2, 1);
  const room = width - lineWidth(parts);
  const name = fit(`  ${plan.name}`, room, "right");
  return [...parts, { text: room > 4 ? name : "", bold: true, colour: COLOUR.accent }];
}

function tabs({ page, showsHelp }: Dashboard, width: number): TextRow {
  const line = (isShort: boolean): TextRow =>
    PAGES.flatMap((each, index): StyledText[] => {
      const isChosen = each === page && !showsHelp;
      const text = isChosen ? `[${index + 1} ${each}]` : isShort ? ` ${index + 1} ` : ` ${index + 1} ${each} `;
      return [{ text, bold: isChosen, dim: !isChosen, colour: isChosen ? COLOUR.accent : undefined }];
    });
  return line(lineWidth(line(false)) > width);
}

function seekBar(playhead: Playhead, now: number, width: number): TextRow {
  const { duration } = playhead;
  const position = playhead.at(now);
  const clock = (seconds: number): string => {
    const tenths = Math.round(10 * seconds);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  };
  const end = clock(duration);
  const label = ` ${clock(position).padStart(end.length)} of ${end}`;
  return [...slider(position / duration, width - label.length), { text: label }];
}

/** A track with a knob at a fraction of its length. */
export function slider(fraction: number, width: number): TextRow {
  if (Number.isNaN(fraction)) return [{ text: "─".repeat(width), dim: true }];
  const knob = Math.round(clamp(fraction, 0, 1) * (width - 1));
  return [
    { text: `${"━".repeat(knob)}●`, colour: COLOUR.accent },
    { text: "─".repeat(width - knob - 1), dim: true },
  ];
}

function hints({ viewer, page, showsHelp, chosenClick }: Dashboard, width: number): TextRow {
  const { status, currentStep } = viewer.run;
  const space = status !== "Paused" ? "pause" : currentStep === 0 ? "start" : "resume";
  const own = PAGE_HINTS[page] ?? [...(viewer.playhead ? ["←→ seek"] : []), ...RUN_HINTS];
  const click = page === "Objects" && chosenClick ? [`enter ${leafName(chosenClick.interaction)}`] : [];
  const first = [`space ${space}`, ...(showsHelp ? ["↑↓ scroll", "esc back"] : [...click, ...own])];
  if (viewer.isExercise) first.splice(0, Infinity, ...first.filter((hint) => /^(↑|←|pg|end|esc)/.test(hint)));
  const last = ["? help", `q ${viewer.options.launched ? "quit" : "leave"}`];
  while (first.length > 0 && [...first, ...last].join("  ").length > width) first.pop();
  return [...first, ...last].flatMap((hint, index) => {
    const split = hint.lastIndexOf(" ");
    return [
      { text: (index > 0 ? "  " : "") + hint.slice(0, split), bold: true },
      { text: hint.slice(split), dim: true },
    ];
  });
}

function offers({ completions: { words, index, hint } }: Prompt, width: number): TextRow {
  if (words.length === 0) return [{ text: hint ?? "", dim: true }];
  const chosen = index ?? 0;
  let first = Math.max(0, chosen - MAX_SHOWN_WORDS / 2);
  while (first < chosen && widthOf(words.slice(first, chosen + 1).join("  ")) > width - 2) first++;
  return words.slice(first, first + MAX_SHOWN_WORDS).flatMap((text, offset) => {
    const isChosen = first + offset === index;
    return [{ text, inverse: isChosen, dim: !isChosen }, { text: "  " }];
  });
}
