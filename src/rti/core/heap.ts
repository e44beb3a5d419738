import type { Parcel } from "./state.js";

function before(a: Parcel, b: Parcel): boolean {
  if (a.time !== b.time) return a.time < b.time;
  return a.sender === b.sender ? a.serial < b.serial : a.sender < b.sender;
}

export function push(heap: Parcel[], parcel: Parcel): void {
  let at = heap.length;
  while (at > 0 && before(parcel, heap[(at - 1) >> 1])) {
    heap[at] = heap[(at - 1) >> 1];
    at = (at - 1) >> 1;
  }
  heap[at] = parcel;
}

export function pop(heap: Parcel[]): Parcel {
  const first = heap[0];
  const last = heap.pop()!;
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && before(heap[child + 1], heap[child])) child++;
    if (!before(heap[child], last)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = last;
  return first;
}
