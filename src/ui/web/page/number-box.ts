import { typedNumber } from "../typed-number.js";
import { make } from "./dom.js";

export interface NumberBoxOptions {
  readonly label: string;
  readonly value?: number | string;
  /** What the up and down arrows add. Default: 1. */
  readonly step?: number;
  /** The arrows stay within these. */
  readonly least?: number;
  readonly most?: number;
}

/**
 * A box for one number, to be read with `typedNumber` or `withDecimalPoint`. It is a text box, because the browser's
 * own number box drops a comma that its language does not use, and `7,5` becomes 75.
 */
export function numberBox(options: NumberBoxOptions): HTMLInputElement {
  const { label, value = "", step = 1, least = -Infinity, most = Infinity } = options;
  // A phone's number pad has no minus.
  const inputMode = least >= 0 ? "decimal" : "text";
  const box = make("input", { type: "text", className: "number", ariaLabel: label, inputMode, autocomplete: "off" });
  box.value = String(value);
  box.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    try {
      const next = Number((typedNumber(box.value) + direction * step).toPrecision(15));
      box.value = String(Math.max(least, Math.min(most, next)));
    } catch {
      return;
    }
    event.preventDefault();
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, { bubbles: true }));
  });
  return box;
}
