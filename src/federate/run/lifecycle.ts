/** Lets other code act around a federate's `step` and `finish`, and records that the federate wants to leave. */
export class Lifecycle {
  readonly #beforeStep: (() => void)[] = [];
  readonly #beforeSend: (() => void)[] = [];
  readonly #afterFinish: (() => Promise<unknown>)[] = [];
  /** Whether the model has taken the ambassador, and so may count on a grant before each step. */
  usesRti = false;
  /** Whether it resigns after this step. */
  isLeaving = false;

  beforeStep(listener: () => void): void {
    this.#beforeStep.push(listener);
  }

  /** The listener is called after `start` and after each step, and what it writes is sent with theirs. */
  beforeSend(listener: () => void): void {
    this.#beforeSend.push(listener);
  }

  afterFinish(listener: () => Promise<unknown>): void {
    this.#afterFinish.push(listener);
  }

  stepping(): void {
    for (const listener of this.#beforeStep) listener();
  }

  sending(): void {
    for (const listener of this.#beforeSend) listener();
  }

  finished(): Promise<unknown> {
    return Promise.all(this.#afterFinish.splice(0).map((listener) => listener()));
  }
}
