export interface Queued<T> {
  readonly time: number;
  readonly sequence: number;
  readonly item: T;
}

export const isBefore = (a: Queued<unknown>, b: Queued<unknown>): boolean =>
  a.time < b.time || (a.time === b.time && a.sequence < b.sequence);

/** Items by time, as a binary heap. Those of one time come in the order in which they were added. */
export class TimeQueue<T> {
  #heap: Queued<T>[] = [];
  #sequence = 0;

  get first(): Queued<T> | undefined {
    return this.#heap[0];
  }

  get nextTime(): number {
    return this.#heap.length > 0 ? this.#heap[0].time : Infinity;
  }

  /** Queues that are merged share one `sequence`. */
  add(time: number, item: T, sequence = this.#sequence++): void {
    const heap = this.#heap;
    const entry = { time, sequence, item };
    let index = heap.length;
    for (; index > 0 && isBefore(entry, heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1];
    }
    heap[index] = entry;
  }

  pop(): T {
    const heap = this.#heap;
    const { item } = heap[0];
    const last = heap.pop()!;
    if (heap.length === 0) return item;
    let index = 0;
    for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[index] = heap[child];
    }
    heap[index] = last;
    return item;
  }

  /** Removes and returns the items up to `time`. */
  take(time: number): T[] {
    const items: T[] = [];
    while (this.nextTime <= time) items.push(this.pop());
    return items;
  }

  save(): [heap: Queued<T>[], sequence: number] {
    return [this.#heap, this.#sequence];
  }

  load(saved: ReturnType<TimeQueue<T>["save"]>): void {
    [this.#heap, this.#sequence] = saved;
  }
}
