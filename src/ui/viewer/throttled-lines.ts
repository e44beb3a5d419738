import { leafName } from "../../omt/lookup.js";

const LINE_MILLISECONDS = 1000;

/** Gives each kind of event a line once a second at most, so that a busy one leaves room for the rest. */
export class ThrottledLines<Line> {
  readonly #kinds = new Map<string, { count: number; saidAt: number; line: () => Line }>();

  /** `line` gets a title such as `Feed (last of 3)`. It is called only for the latest event of a class and kind. */
  add(className: string, kind: string, events: number, line: (title: string) => Line): void {
    const key = `${className} ${kind}`;
    const { count: before = 0, saidAt = -Infinity } = this.#kinds.get(key) ?? {};
    const count = before + events;
    const title = `${leafName(className)}${count > 1 ? ` (last of ${count})` : ""}`;
    this.#kinds.set(key, { count, saidAt, line: () => line(title) });
  }

  takeDue(): Line[] {
    const now = performance.now();
    const due = [...this.#kinds.values()].filter(({ count, saidAt }) => count > 0 && now >= saidAt + LINE_MILLISECONDS);
    return due.map((kind) => Object.assign(kind, { count: 0, saidAt: now }).line());
  }
}
