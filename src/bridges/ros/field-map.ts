import { withErrorPrefix, UserError } from "../../diagnostics/diagnostic.js";
import { converter, fieldNamed, type Converter } from "./convert.js";
import { emptyValue, HEADER, NUMBER, secondsOf, TEXT, timeOf } from "./kinds.js";
import type { RecordKind, RecordValue, ValueKind } from "./kinds.js";
import { Path } from "./paths.js";

/** In a topic, a text or a field's place, this is the object's id or the interaction's sender. */
export const ID = "{id}";

const PAIR = /\s*([\w.[\]]+)\s*=\s*(?:'([^']*)'|([^\s,;*]+)(?:\s*\*\s*([^\s,;]+))?)[\s,;]*/y;

/** A ROS field, and either a place in the class or a value that is made from the id. */
interface Pair {
  readonly ros: Path;
  readonly fom?: Path;
  readonly made?: (id: string) => unknown;
  readonly convert: Converter;
}

/** Which field of a message is which attribute or parameter: `x=position.x*0.01 theta=heading`. */
export class FieldMap {
  readonly #pairs: Pair[] = [];
  readonly #message: RecordKind;

  /** With no `text`, the fields that have the same name on both sides are paired. */
  constructor(
    text: string,
    message: RecordKind,
    members: RecordKind,
    className: string,
    direction: "publish" | "subscribe",
  ) {
    this.#message = message;
    const add = (rosText: string, fomText?: string, quoted?: string, factorText?: string): void => {
      const ros = new Path(message, rosText, message.ros!);
      const outwards = direction === "publish";
      const between = (kind: ValueKind, scale?: (value: number) => number): Converter =>
        withErrorPrefix(`for ${rosText}, `, () =>
          outwards ? converter(kind, ros.kind, scale) : converter(ros.kind, kind, scale),
        );
      if (fomText === ID) return void this.#pairs.push({ ros, made: (id) => id, convert: between(TEXT) });
      if (quoted !== undefined || Number.isFinite(Number(fomText))) {
        if (!outwards) throw new UserError(`${rosText} comes from ROS, so it cannot be given a value`);
        const made = (id: string): unknown => quoted?.replaceAll(ID, () => id) ?? Number(fomText);
        return void this.#pairs.push({ ros, made, convert: between(quoted === undefined ? NUMBER : TEXT) });
      }
      const factor = Number(factorText ?? 1);
      if (!Number.isFinite(factor) || factor === 0) throw new UserError(`"${factorText}" is not a factor such as 0.01`);
      const fom = new Path(members, fomText!, className);
      if (fom.lists) throw new UserError(`[] belongs on the ROS side, before the =`);
      const scale = (value: number): number => (outwards ? value * factor : value / factor);
      this.#pairs.push({ ros, fom, convert: between(fom.kind, factor === 1 ? undefined : scale) });
    };

    const reader = new RegExp(PAIR);
    const written = text.trim();
    for (let at = 0; at < written.length; at = reader.lastIndex) {
      const [whole, ros, quoted, fom, factor] = reader.exec(written) ?? [];
      if (!whole) throw new UserError(`"${written.slice(at).split(/\s/)[0]}" is not a pair such as linear.x=speed`);
      add(ros, fom, quoted, factor);
    }
    if (written) return;
    for (const name of message.fields.keys()) if (fieldNamed(members, name)) add(name, name);
    if (this.#pairs.length === 0 && message.fields.size > 0)
      throw new UserError(
        `${message.ros} and ${className} have no field of the same name, so pair them: fields="rosField=fomField"`,
      );
  }

  /** The attributes or parameters that it uses. */
  get properties(): string[] {
    return [...new Set(this.#pairs.flatMap(({ fom }) => fom?.first ?? []))];
  }

  /** Whether one message holds several objects. */
  get lists(): boolean {
    return this.#pairs.some(({ ros }) => ros.lists);
  }

  /** Whether a message says which object it is about. */
  get carriesId(): boolean {
    return this.#pairs.some(({ made }) => made);
  }

  /** The message for one object or interaction, or for all that it lists. */
  toRos(sources: readonly (readonly [id: string, values: unknown])[], time: number): RecordValue {
    const message = emptyValue(this.#message) as RecordValue;
    sources.forEach(([id, values], each) => {
      for (const { ros, fom, made, convert } of this.#pairs) {
        const value = fom ? fom.get(values) : made!(id);
        if (value !== undefined) ros.set(message, convert(value, ros.get(message, each)), each);
      }
    });
    stampHeaders(this.#message, message, time);
    return message;
  }

  /** How many objects or interactions a message holds. */
  count(message: RecordValue): number {
    const counts = this.#pairs.filter(({ ros }) => ros.lists).map(({ ros }) => ros.count(message));
    return counts.length > 0 ? Math.min(...counts) : 1;
  }

  idIn(message: RecordValue, each: number): string | undefined {
    const pair = this.#pairs.find(({ made }) => made);
    return pair?.convert(pair.ros.get(message, each)) as string | undefined;
  }

  /** The members that a message sets. `present` gives the parts of them that it does not. */
  toFom(message: RecordValue, each: number, present: (property: string) => unknown): RecordValue {
    const values = Object.fromEntries(this.properties.map((property) => [property, present(property)]));
    for (const { ros, fom, convert } of this.#pairs) {
      const value = ros.get(message, each);
      if (fom && value !== undefined) fom.set(values, convert(value, fom.get(values)));
    }
    return values;
  }
}

/** Gives the time to the message's own header, and to those of the elements of its lists, unless they have one. */
function stampHeaders(kind: RecordKind, message: RecordValue, time: number): void {
  for (const [name, field] of kind.fields) {
    if (field.is === "list" && field.element.is === "record" && field.element.fields.has("header")) {
      for (const element of message[name] as RecordValue[]) stampHeaders(field.element, element, time);
    } else if (field.is === "record" && field.ros === HEADER) {
      const header = message[name] as RecordValue;
      if (secondsOf(header.stamp) === 0) message[name] = { ...header, stamp: timeOf(time) };
    }
  }
}
