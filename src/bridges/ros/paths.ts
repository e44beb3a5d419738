import { UserError } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { fieldNamed } from "./convert.js";
import { emptyValue, type RecordValue, type ValueKind, type RecordKind } from "./kinds.js";

/** Stands for the element that belongs to one object, in a message that lists several. */
const EACH = Symbol("each");
type Step = string | number | typeof EACH;

/** A checked path into a record, such as `pose.position.x`, `ranges[3]` or `poses[].position`. */
export class Path {
  readonly kind: ValueKind;
  readonly #steps: Step[] = [];
  /** The kind at the end of each step. */
  readonly #kinds: ValueKind[] = [];

  constructor(root: RecordKind, text: string, owner: string) {
    let kind: ValueKind = root;
    let reached = owner;
    for (const [token, index] of text.matchAll(/\[(\d{0,6})\]|[^.[]+|\[/g)) {
      if (index !== undefined) {
        if (kind.is !== "list") throw new UserError(`${reached} is not a list`);
        if (index === "" && (this.lists || kind.length !== undefined || kind.bytes))
          throw new UserError(`${reached} cannot hold one element for each object`);
        if (Number(index) >= (kind.length ?? Infinity))
          throw new UserError(`${reached} has only ${kind.length} elements`);
        this.#steps.push(index === "" ? EACH : Number(index));
        kind = kind.element;
      } else {
        const record: RecordKind | undefined = kind.is === "record" ? kind : undefined;
        const name: string | undefined = record && fieldNamed(record, token);
        if (!record || name === undefined) throw noField(reached, token, [...(record?.fields.keys() ?? [])]);
        this.#steps.push(name);
        kind = record.fields.get(name)!;
      }
      this.#kinds.push(kind);
      reached += index === undefined ? `.${token}` : token;
    }
    if (this.#steps.length === 0) throw new UserError(`"${text}" names no field of ${owner}`);
    this.kind = kind;
  }

  /** The field of the root that it starts with. */
  get first(): string {
    return this.#steps[0] as string;
  }

  /** Whether it has a `[]`. */
  get lists(): boolean {
    return this.#steps.includes(EACH);
  }

  /** How many elements the list at its `[]` has. */
  count(root: unknown): number {
    return (walk(root, this.#steps.slice(0, this.#steps.indexOf(EACH)), 0) as unknown[]).length;
  }

  get(root: unknown, each = 0): unknown {
    return walk(root, this.#steps, each);
  }

  /** Changes `root`, and everything on the way, in place. */
  set(root: RecordValue, value: unknown, each = 0): void {
    let holder = root as Record<string | number, unknown>;
    this.#steps.forEach((step, depth) => {
      const key = step === EACH ? each : step;
      if (typeof key === "number" && Array.isArray(holder))
        while (holder.length <= key) holder.push(emptyValue(this.#kinds[depth]));
      const next = this.#steps.at(depth + 1);
      holder[key] = next === undefined ? value : copy(holder[key] ?? emptyValue(this.#kinds[depth]), next);
      holder = holder[key] as RecordValue;
    });
  }
}

/** Values may be frozen or shared, so a write copies what it passes through. A list at `[]` was made for this message. */
function copy(value: unknown, next: Step): unknown {
  if (next === EACH) return value;
  return Array.isArray(value) || value instanceof Uint8Array ? value.slice() : { ...(value as RecordValue) };
}

function walk(root: unknown, steps: readonly Step[], each: number): unknown {
  let value = root as Record<string | number, unknown> | undefined;
  for (const step of steps) value = value?.[step === EACH ? each : step] as typeof value;
  return value;
}

function noField(owner: string, name: string, names: string[]): UserError {
  const advice = didYouMean(name, names) ?? (names.length > 0 && `It has ${names.join(", ")}.`);
  return new UserError(`${owner} has no field "${name}"${advice ? `. ${advice}` : ""}`);
}
