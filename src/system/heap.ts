// A binary heap in a plain array, which a checkpoint can store as it is. The first item is at index 0.

type IsBefore<Item> = (a: Item, b: Item) => boolean;

export function push<Item>(heap: Item[], item: Item, isBefore: IsBefore<Item>): void {
  let at = heap.length;
  while (at > 0 && isBefore(item, heap[(at - 1) >> 1])) {
    heap[at] = heap[(at - 1) >> 1];
    at = (at - 1) >> 1;
  }
  heap[at] = item;
}

/** Removes the first item of a heap that is not empty. */
export function pop<Item>(heap: Item[], isBefore: IsBefore<Item>): Item {
  const first = heap[0];
  const last = heap.pop()!;
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
    if (!isBefore(heap[child], last)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = last;
  return first;
}
