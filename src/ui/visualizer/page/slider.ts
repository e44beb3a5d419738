import { make } from "../../web/page/dom.js";

const SEND_MILLISECONDS = 60;
/** How long the user's own value stays in a control before the run's is shown again. */
const HOLD_MILLISECONDS = 1000;

/** Shows the run's value in a control, except while the user's own change is on its way there and back. */
export class HeldValue<T> {
  #value?: T;
  #waiting?: number;
  readonly #display: (value: T) => void;

  constructor(display: (value: T) => void) {
    this.#display = display;
  }

  receive(value: T): void {
    this.#value = value;
    if (this.#waiting === undefined) this.#display(value);
  }

  hold(): void {
    clearTimeout(this.#waiting);
    this.#waiting = setTimeout(() => this.release(), HOLD_MILLISECONDS);
  }

  release(): void {
    clearTimeout(this.#waiting);
    this.#waiting = undefined;
    if (this.#value !== undefined) this.#display(this.#value);
  }
}

export interface SliderOptions {
  readonly label: string;
  readonly range: readonly [number, number];
  readonly step?: number;
  /** Called with each new value of the slider, whoever set it. */
  readonly shown?: (value: number) => void;
  /** Called with the user's values, no faster than a run can use them. */
  readonly moved: (value: number) => void;
}

export interface Slider {
  readonly input: HTMLInputElement;
  show(value: number): void;
  /** Passes on at once a move that is still to be passed on. */
  flush(): void;
}

export function slider({ label, range: [least, most], step, shown, moved }: SliderOptions): Slider {
  const fineStep = 10 ** Math.floor(Math.log10((most - least) / 100 || 1));
  const input = make("input", { type: "range", min: `${least}`, max: `${most}`, step: `${step ?? fineStep}` });
  input.ariaLabel = label;
  const display = (value: number): void => {
    input.valueAsNumber = value;
    input.style.setProperty("--filled", `${(100 * (value - least)) / (most - least) || 0}%`);
    shown?.(value);
  };
  const held = new HeldValue(display);
  let due: number | undefined;
  const flush = (): void => {
    if (due === undefined) return;
    clearTimeout(due);
    due = undefined;
    moved(input.valueAsNumber);
  };
  input.oninput = () => {
    held.hold();
    display(input.valueAsNumber);
    due ??= setTimeout(flush, SEND_MILLISECONDS);
  };
  return { input, flush, show: (value) => Number.isFinite(value) && held.receive(value) };
}
