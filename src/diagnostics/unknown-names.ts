import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { packageRoot } from "../system/installation.js";
import { firstFew } from "./print.js";
import { didYouMean, nearest } from "./suggest.js";

/** Properties that JavaScript reads from any object, and a point's optional `z`. */
const ALWAYS_OPTIONAL = ["then", "toJSON", "z"];
const LISTED_NAMES = 20;
const OWN_CODE = ["dist", "src"]
  .map((folder) => join(packageRoot, folder, sep))
  .flatMap((path) => [path, pathToFileURL(path).href]);

/** One kind of object whose property names are all known. */
export interface KnownNames<T> {
  namesOf(object: T): readonly string[];
  /** The first sentence of the error. */
  refusal(object: T, name: string): string;
  /** Whether code may read a name to learn that it is absent. A near miss is an error even then. */
  readonly mayProbe: boolean;
}

/** The error for a name that is not among `names`, with the likeliest of them or else a list. */
export function unknownName(refusal: string, name: string, names: readonly string[]): TypeError {
  return new TypeError(
    `${refusal} ${didYouMean(name, names) ?? `It has: ${firstFew(names, LISTED_NAMES) || "none"}.`}`,
  );
}

export function checkOptions(method: string, options: object, names: readonly string[]): void {
  for (const name in options)
    if (!names.includes(name)) throw unknownName(`${method} has no option "${name}".`, name, names);
}

/**
 * A prototype that turns the use of an unknown property into an error. A look-up that finds its property never gets
 * this far up the chain, so correct code is not slowed.
 */
export function refusingPrototype<T extends object>(kind: KnownNames<T>): object {
  /** By class, the absent names that have been read for a good reason. */
  const probed = new WeakMap<object, Set<string>>();
  const refuse = (object: T, name: string): never => {
    throw unknownName(kind.refusal(object, name), name, kind.namesOf(object));
  };
  const isExempt = (object: object, name: string): boolean => name[0] === "$" || Object.hasOwn(object, "constructor");
  const traps = {
    get(target: object, name: string | symbol, object: T): unknown {
      if (typeof name === "symbol" || name in target) return Reflect.get(target, name, object);
      const type = Object.getPrototypeOf(object) as object;
      if (!probed.has(type)) probed.set(type, new Set(ALWAYS_OPTIONAL));
      if (probed.get(type)!.has(name) || isExempt(object, name)) return undefined;
      const isSuspect = !kind.mayProbe || nearest(name, kind.namesOf(object)) !== undefined;
      if (isSuspect && !isCalledByLibrary(traps.get)) refuse(object, name);
      return void probed.get(type)!.add(name);
    },
    set(target: object, name: string | symbol, value: unknown, object: T): boolean {
      if (typeof name === "string" && !isExempt(object, name)) refuse(object, name);
      return Reflect.set(target, name, value, object);
    },
  };
  return new Proxy({}, traps);
}

const shapes = new Map<string, object>();

/**
 * Gives a prototype to an object that was filled in from `{}`. An object with its former shape is kept, since V8 would
 * otherwise give the next run's object another shape after a garbage collection, and compile the model again.
 * `retainLastFederate` does not cover this, since no object of a federate still has that shape.
 */
export function withPrototype<T extends object>(object: T, prototype: object): T {
  const names = Object.keys(object);
  if (!shapes.has(String(names))) {
    const shape: Record<string, unknown> = {};
    for (const name of names) shape[name] = undefined;
    shapes.set(String(names), shape);
  }
  return Object.setPrototypeOf(object, prototype) as T;
}

/** A model may hand its settings to fusim or to a package as options, of which those read more than are given. */
function isCalledByLibrary(callee: (...args: never[]) => unknown): boolean {
  const trace = { stack: "" };
  Error.captureStackTrace(trace, callee);
  const frame = trace.stack.split("\n").find((line) => /:\d+:\d+\)?$/.test(line)) ?? "";
  return /[ (](node|fusim):|[\\/]node_modules[\\/]/.test(frame) || OWN_CODE.some((folder) => frame.includes(folder));
}
