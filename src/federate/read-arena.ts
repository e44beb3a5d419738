import { arenaFrom } from "../agents/arena-settings.js";
import type { Arena } from "../agents/arena.js";
import { currentContext } from "./run/context.js";

/** Declares the scenario's `<tank>`, or a like element at `path`. Call it in a field initializer of a federate. */
export function readArena(path = "tank"): Arena {
  return arenaFrom(currentContext().settings, path);
}
