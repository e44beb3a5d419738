import { isKindOf, type ClassInfo, type HlaInteraction } from "../../federate/store/classes.js";
import type { Untyped } from "../../federate/store/dynamic-classes.js";
import { ThrottledLines } from "../viewer/throttled-lines.js";
import { valuesText } from "../viewer/values.js";

export interface LogEntry {
  readonly seconds: number;
  readonly source: string;
  readonly text: string;
}

interface ReceivedClass {
  readonly type: { readonly fom: ClassInfo };
  readonly received: readonly Untyped<HlaInteraction>[];
}

const KEPT_ENTRIES = 2000;
const MAX_ENTRY_LENGTH = 4000;

/** The latest notices and interactions, a line each. */
export class EventLog {
  readonly entries: LogEntry[] = [];
  /** How many entries there have been, so that a reader can keep their place while old ones go. */
  count = 0;
  readonly #interactions = new ThrottledLines<LogEntry>();

  add(entry: LogEntry): void {
    for (const text of entry.text.slice(0, MAX_ENTRY_LENGTH).split(/\r?\n/)) {
      this.count++;
      if (this.entries.push({ ...entry, text }) > KEPT_ENTRIES) this.entries.shift();
    }
  }

  addInteractions(classes: readonly ReceivedClass[]): void {
    const active = classes.filter(({ received }) => received.length > 0);
    for (const each of active) {
      const own = ownInteractions(each, active);
      const [latest, { name, members }] = [own.at(-1), each.type.fom];
      if (!latest) continue;
      this.#interactions.add(name, "received", own.length, (title) => {
        const values = valuesText(Object.fromEntries(members.map(({ name, property }) => [name, latest[property]])));
        return { seconds: latest.time, source: latest.sender, text: values ? `${title} ${values}` : title };
      });
    }
    for (const entry of this.#interactions.takeDue()) this.add(entry);
  }
}

/** An interaction is also received in each class above its own. Those copies have its time and sender. */
function ownInteractions(each: ReceivedClass, active: readonly ReceivedClass[]): Untyped<HlaInteraction>[] {
  const stamp = ({ time, sender }: HlaInteraction): string => `${time} ${sender}`;
  const below = active.filter((other) => other !== each && isKindOf(other.type.fom.name, each.type.fom.name));
  const copies = new Set(below.flatMap(({ received }) => received.map(stamp)));
  return each.received.filter((each) => copies.size === 0 || !copies.has(stamp(each)));
}
