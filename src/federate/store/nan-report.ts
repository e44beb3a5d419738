import type { FederateClock } from "../run/clock.js";
import { describeFailure } from "../run/failure.js";

/** Whether a number, or any number within a record or an array, is NaN. */
export function holdsNaN(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return Number.isNaN(value);
  if (ArrayBuffer.isView(value))
    return (value instanceof Float64Array || value instanceof Float32Array) && value.includes(NaN);
  return (Array.isArray(value) ? value : Object.values(value)).some(holdsNaN);
}

let told: Set<string> | undefined;

/** A sweep's worker tells of each attribute once, and not once per run. */
export function reportNaNOncePerProcess(): void {
  told ??= new Set();
}

/** Tells the user of the first NaN that a federate writes. Later ones mostly follow from it. */
export class NanReporter {
  isOn = true;
  readonly #federate: string;
  readonly #clock: FederateClock;
  /** The members that may be NaN, such as `Laser.ranges`. */
  readonly #allowed = new Set<string>();

  constructor(federate: string, clock: FederateClock) {
    this.#federate = federate;
    this.#clock = clock;
  }

  allow(label: string): void {
    this.#allowed.add(label);
  }

  report(label: string, id: string | undefined): void {
    if (!this.isOn || this.#allowed.has(label)) return;
    this.isOn = false;
    if (told?.has(label)) return;
    told?.add(label);
    const { time, writtenTime } = this.#clock;
    const step = writtenTime === time ? "" : `, in its step at ${time} s`;
    const message =
      `${label} of "${id}" is NaN at time ${writtenTime} s. It is the first NaN that ${this.#federate} wrote${step}. ` +
      `If that is meant, call allowNaN("${label.slice(label.indexOf(".") + 1)}") on the class.`;
    console.warn(`warning: ${describeFailure(new Error(message))}`);
  }
}
