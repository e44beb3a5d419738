import type { RunState, Scene, SettingForm } from "../../web/protocol.js";
import { send } from "./connection.js";
import { brief, byId, make, setText } from "../../web/page/dom.js";
import { slider, type Slider } from "./slider.js";

/** Times as fast as real time. 0 is as fast as possible. */
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 0];
const CONFIRM_MILLISECONDS = 4000;

/** Sets up the bar that plays, paces, seeks and stops the run. Returns the function that shows a state in it. */
export function controlBar({ settings, stepSeconds }: Scene): (run: RunState) => void {
  let shown: RunState | undefined;
  const pace = byId<HTMLSelectElement>("pace");
  const seekBars = settings
    .filter(({ isSeek }) => isSeek)
    .map((form) => [form.key, seekBar(form, stepSeconds)] as const);
  byId("progress").hidden = seekBars.length > 0;
  byId("play").onclick = () => send({ type: shown?.status === "Running" ? "pause" : "resume" });
  byId("step").onclick = () => send({ type: "step" });
  byId("checkpoint").onclick = () => send({ type: "checkpoint" });
  confirmed(byId("stop"), "Really stop?", () => send({ type: "stop" }));
  pace.onchange = () => send({ type: "pace", frameRate: Number(pace.value) });

  return (run) => {
    const { status, step, finalStep, frameRate, realRate, playheads } = run;
    if (frameRate !== shown?.frameRate) pace.replaceChildren(...paceOptions(frameRate, stepSeconds));
    shown = run;
    if (finalStep === null) return void (document.querySelector("footer")!.style.display = "none");
    setText(byId("play"), status === "Running" ? "Pause" : "Play");
    const total = seekBars.length > 0 ? "" : ` of ${finalStep.toLocaleString("en")}`;
    setText(byId("steps"), `Step ${step.toLocaleString("en")}${total}`);
    setText(byId("rate"), realRate > 0 ? `${realRate.toFixed(realRate < 10 ? 1 : 0)} steps/s` : "");
    byId<HTMLProgressElement>("progress").value = finalStep > 0 ? step / finalStep : 1;
    for (const [key, bar] of seekBars) bar.show(playheads[key]);
  };
}

function paceOptions(frameRate: number, stepSeconds: number): HTMLOptionElement[] {
  const others = SPEEDS.map((speed) => speed / stepSeconds).filter((rate) => brief(rate) !== brief(frameRate));
  const textOf = (rate: number): string => (rate ? `${brief(rate * stepSeconds)} ×` : "Fastest");
  return [...others, frameRate]
    .sort((a, b) => (a || Infinity) - (b || Infinity))
    .map((rate) => make("option", { value: String(rate), defaultSelected: rate === frameRate }, textOf(rate)));
}

function seekBar({ key, range }: SettingForm, stepSeconds: number): Slider {
  const [least, most] = [range?.[0] ?? 0, range?.[1] ?? 0];
  const place = make("output", { ariaLive: "off" });
  const bar = slider({
    label: `Time in the recording (${key})`,
    range: [least, most],
    step: Math.min(stepSeconds, 0.1),
    shown: (seconds) => setText(place, `${clockOf(seconds)} / ${clockOf(most)}`),
    moved: (seconds) => send({ type: "set", key, value: String(Math.min(most, seconds)) }),
  });
  byId("timeline").append(make("label", { title: key }, bar.input, place));
  return bar;
}

/** Makes a button ask for a second click. */
function confirmed(button: HTMLElement, question: string, act: () => void): void {
  const calm = { textContent: button.textContent, className: "" };
  button.onclick = () => {
    if (button.className === "armed") return act();
    Object.assign(button, { textContent: question, className: "armed" });
    setTimeout(() => Object.assign(button, calm), CONFIRM_MILLISECONDS);
  };
}

function clockOf(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
