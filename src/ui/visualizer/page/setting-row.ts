import type { SettingForm, SettingValue } from "../../web/protocol.js";
import { inWords, make, tell } from "../../web/page/dom.js";
import { numberBox } from "../../web/page/number-box.js";
import { withDecimalPoint } from "../../web/typed-number.js";
import { send } from "./connection.js";
import { HeldValue, slider, type Slider } from "./slider.js";

/** A range that is this many times the starting value leaves a slider no room for fine moves. */
const TOO_WIDE = 15;

/** One setting: its name, its box, a slider for a live number, and why its last value was refused. */
export class SettingRow {
  readonly form: SettingForm;
  readonly element: HTMLElement;
  readonly #box: HTMLInputElement | HTMLSelectElement;
  readonly #slider?: Slider;
  readonly #problem = make("small", { className: "problem", hidden: true });
  readonly #held = new HeldValue<SettingValue>((value) => this.#display(value));
  #isTyping = false;

  constructor(form: SettingForm) {
    const { key, value, fixed, integer, unit = "", description } = (this.form = form);
    const box = (this.#box = boxOf(form));
    const set = (text: string): void => send({ type: "set", key, value: text });
    box.ariaLabel = key;
    box.oninput = () => (this.#isTyping = true);
    const commit = (): void => {
      try {
        for (const text of this.takeUnsent()) set(text);
      } catch (error) {
        tell((error as Error).message, true);
      }
    };
    box.onblur = commit;
    box.onchange = () => {
      if (box.type !== "text") this.#isTyping = true;
      commit();
    };
    // A browser sees no change in a value that was typed before, and then refused.
    box.onkeydown = (event) => void (event.key === "Enter" && commit());

    const name = inWords(key.slice(key.lastIndexOf(".") + 1));
    const title = [key, description].filter(Boolean).join(": ");
    this.element = make("div", { className: "row", title }, make("span", {}, name), box);
    if (typeof value === "number") this.element.append(make("small", {}, unit));
    if (typeof value === "number" && !fixed) {
      const step = integer ? 1 : undefined;
      this.#slider = slider({ label: key, range: sliderRange(form), step, moved: (to) => set(String(to)) });
      const { input } = this.#slider;
      input.addEventListener("input", () => {
        this.#hold();
        this.#display(input.valueAsNumber);
      });
      this.element.append(input);
    }
    if (description) this.element.append(make("small", { className: "hint" }, description));
    this.element.append(this.#problem);
  }

  show(value: SettingValue): void {
    this.#held.receive(value);
    this.#slider?.show(value as number);
    this.element.classList.toggle("changed", !!this.form.fixed && value !== this.form.value);
  }

  /** What the user has typed and the run has not heard, if anything. Throws for a text that is no one number. */
  takeUnsent(): string[] {
    this.#slider?.flush();
    if (!this.#isTyping) return [];
    this.#hold();
    const box = this.#box;
    if (typeof this.form.value === "boolean") return [String((box as HTMLInputElement).checked)];
    try {
      return [typeof this.form.value === "number" ? withDecimalPoint(box.value) : box.value];
    } catch (error) {
      const text = `${this.form.key}: ${(error as Error).message}`;
      this.hearRefusal(text);
      throw new Error(text, { cause: error });
    }
  }

  /** If a refusal names this setting, its box goes back to the value that counts, and says why. */
  hearRefusal(text: string): void {
    const start = `${this.form.key}: `;
    const line = text.split("\n").find((each) => each.startsWith(start));
    if (line === undefined) return;
    Object.assign(this.#problem, { textContent: `Not taken: ${line.slice(start.length)}`, hidden: false });
    this.#held.release();
  }

  #hold(): void {
    this.#isTyping = false;
    this.#problem.hidden = true;
    this.#held.hold();
  }

  #display(value: SettingValue): void {
    if (this.#isTyping) return;
    Object.assign(this.#box, typeof value === "boolean" ? { checked: value } : { value: String(value) });
  }
}

function boxOf(form: SettingForm): HTMLInputElement | HTMLSelectElement {
  const { key, value, choices, range, integer } = form;
  if (typeof value === "boolean") return make("input", { type: "checkbox" });
  if (choices) return make("select", {}, ...choices.map((choice) => make("option", { value: choice }, choice)));
  if (typeof value === "string") return make("input", { type: "text" });
  const [least, most] = sliderRange(form);
  const step = integer ? 1 : 10 ** Math.floor(Math.log10((most - least) / 10 || 1));
  return numberBox({ label: key, step, least: range?.[0] ?? undefined, most: range?.[1] ?? undefined });
}

/** The declared range, narrowed round the starting value where it is open or very wide. The box takes any value. */
function sliderRange({ range, value }: SettingForm): [number, number] {
  const [start, least, most] = [value as number, range?.[0] ?? -Infinity, range?.[1] ?? Infinity];
  if (most - least <= TOO_WIDE * Math.abs(start) || (start === 0 && most - least <= 1000)) return [least, most];
  const reach = Number((start === 0 ? 10 : 5 * Math.abs(start)).toPrecision(1));
  return [Math.max(least, start > 0 && least === -Infinity ? 0 : -reach), Math.min(most, reach)];
}
