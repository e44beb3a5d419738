interface Appointment {
  readonly tick: number;
  readonly sequence: number;
  readonly event: unknown;
}

const before = (a: Appointment, b: Appointment): boolean => (a.tick - b.tick || a.sequence - b.sequence) < 0;

/** A federate's own future events, as a binary heap. Those of one tick come in the order in which they were made. */
export class Agenda {
  #heap: Appointment[] = [];
  #sequence = 0;

  get nextTick(): number {
    return this.#heap.length > 0 ? this.#heap[0].tick : Infinity;
  }

  add(tick: number, event: unknown): void {
    const heap = this.#heap;
    const appointment = { tick, sequence: this.#sequence++, event };
    let index = heap.length;
    for (; index > 0 && before(appointment, heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1];
    }
    heap[index] = appointment;
  }

  /** Removes and returns the events up to `tick`. */
  take(tick: number): unknown[] {
    const events: unknown[] = [];
    while (this.nextTick <= tick) events.push(this.#pop().event);
    return events;
  }

  save(): [heap: Appointment[], sequence: number] {
    return [this.#heap, this.#sequence];
  }

  load(saved: ReturnType<Agenda["save"]>): void {
    [this.#heap, this.#sequence] = saved;
  }

  #pop(): Appointment {
    const heap = this.#heap;
    const [first] = heap;
    const last = heap.pop()!;
    if (heap.length === 0) return first;
    let index = 0;
    for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && before(heap[child + 1], heap[child])) child++;
      if (!before(heap[child], last)) break;
      heap[index] = heap[child];
    }
    heap[index] = last;
    return first;
  }
}
