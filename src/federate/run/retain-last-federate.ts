import { getHeapStatistics } from "node:v8";

const MAX_BYTES = 150 * 2 ** 20;
const MAX_KEPT = 16;
const latest = new Map<string, object>();

/**
 * Keeps a federate that has had its turn in memory until the next of its name, unless the heap is large. If a full
 * collection finds no object of a class, V8 forgets their shape and drops the code that it compiled for it. Just before
 * a class's seventh object, that also makes all later ones slow dictionaries, which halves a sweep's speed.
 */
export function retainLastFederate(name: string, federate: object): void {
  const { used_heap_size: heap, external_memory: arrays } = getHeapStatistics();
  if (heap + arrays > MAX_BYTES) return;
  if (latest.size >= MAX_KEPT && !latest.has(name)) latest.clear();
  latest.set(name, federate);
}
