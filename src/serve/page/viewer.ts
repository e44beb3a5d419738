import { addressOf } from "./address.js";
import { call } from "./connection.js";
import { complain } from "./elements.js";
import type { Calls } from "./messages.js";

let isAsking = false;

/** Starts a run, and goes to its visualizer. A double click starts only one. */
export async function openViewer<Name extends "runModel" | "watchRun">(
  method: Name,
  request: Parameters<Calls[Name]>[0],
): Promise<void> {
  if (isAsking) return;
  isAsking = true;
  await call(method, request).then(({ viewer }) => void (location.hash = addressOf("models", viewer)), complain);
  isAsking = false;
}
