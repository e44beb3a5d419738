import { closeSync, openSync, readSync } from "node:fs";

/** Fills `bytes` from a place in a file. False if the file ends before they are full. */
export function readAt(path: string, offset: number, bytes: Uint8Array): boolean {
  const descriptor = openSync(path, "r");
  try {
    return readSync(descriptor, bytes, 0, bytes.length, offset) === bytes.length;
  } finally {
    closeSync(descriptor);
  }
}
