import { make, setText } from "../../../ui/web/page/dom.js";
import type { TrackCanvas } from "./track-canvas.js";

const SPEEDS = [0.25, 1, 4, 16];
const FRAME_MILLISECONDS = 30;

const clock = (seconds: number): string => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;

/** Play, pause, seek and speed for pictures that share a clock. It stands still while they are out of sight. */
export class RecordingPlayback {
  readonly #button = make("button", { type: "button" });
  readonly #seek = make("input", { ariaLabel: "Time", type: "range", min: "0", step: "any", value: "0" });
  readonly #place = make("small");
  readonly #speed = make("select", {}, ...SPEEDS.map((each) => new Option(`${each} ×`, `${each}`, false, each === 1)));
  readonly element = make("div", { className: "rec-playback" }, this.#button, this.#seek, this.#place, this.#speed);
  readonly #pictures: readonly TrackCanvas[];
  #isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #isSeen = false;
  #time = 0;
  #frame = 0;

  constructor(pictures: readonly TrackCanvas[]) {
    this.#pictures = pictures;
    this.#speed.ariaLabel = "Playback speed";
    this.#seek.oninput = () => this.#show(this.#seek.valueAsNumber);
    this.#button.onclick = () => {
      this.#isPlaying = !this.#isPlaying;
      this.update();
    };
    new ResizeObserver(() => {
      this.#isSeen = this.element.offsetWidth > 0;
      this.update();
    }).observe(this.element);
  }

  get #seconds(): number {
    return Math.max(...this.#pictures.map(({ seconds }) => seconds));
  }

  /** Call it when a picture has other tracks. */
  update(): void {
    setText(this.#button, this.#isPlaying ? "Pause" : "Play");
    const seconds = this.#seconds;
    this.#seek.max = String(seconds);
    if (seconds > 0) this.#show(this.#time > seconds ? 0 : this.#time);
    cancelAnimationFrame(this.#frame);
    let before = performance.now();
    const tick = (now: number): void => {
      this.#frame = requestAnimationFrame(tick);
      if (now - before < FRAME_MILLISECONDS) return;
      this.#show((this.#time + (Number(this.#speed.value) * Math.min(now - before, 500)) / 1000) % seconds);
      before = now;
    };
    if (this.#isPlaying && this.#isSeen && seconds > 0) this.#frame = requestAnimationFrame(tick);
  }

  #show(time: number): void {
    this.#seek.valueAsNumber = this.#time = time;
    setText(this.#place, `${clock(time)} of ${clock(this.#seconds)}`);
    for (const picture of this.#pictures) picture.showTime(time);
  }
}
