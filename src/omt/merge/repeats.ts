import { fileAndLine } from "../../diagnostics/diagnostic.js";
import { groupBy } from "../../system/group-by.js";
import type { CellText, NamedDraft, LocatedText } from "../read/module.js";
import type { DiagnosticCollector } from "../report.js";

/** Everything that modules say under each name, in the order in which the names first appear. */
export function byName<T extends { readonly name: LocatedText }>(drafts: Iterable<T>): Map<string, T[]> {
  return groupBy(drafts, (draft) => draft.name.text);
}

/** Leaves out the properties that are undefined, so that the model survives JSON unchanged. */
export function defined<T extends object>(object: T): T {
  const result = {} as T;
  for (const key in object) if (object[key] !== undefined) result[key] = object[key];
  return result;
}

/** The declarations of one thing. Each may leave out what another states, but none may contradict another. */
export class Repeats<T extends NamedDraft> {
  constructor(
    /** What messages call the thing. */
    readonly subject: string,
    readonly drafts: readonly T[],
    readonly report: DiagnosticCollector,
  ) {}

  get name(): LocatedText {
    return this.drafts[0].name;
  }

  get semantics(): string | undefined {
    return this.drafts.find((draft) => draft.semantics)?.semantics;
  }

  /** The value of one column, on which all that state it must agree. */
  agreed(column: string, valueOf: (draft: T) => CellText): CellText {
    let first: CellText;
    for (const draft of this.drafts) {
      const word = valueOf(draft);
      first ??= word;
      if (word && first && word.text !== first.text) this.conflict(column, word, first);
    }
    return first;
  }

  /** Like `agreed`, for a column that some declaration must state. */
  required(column: string, valueOf: (draft: T) => CellText): CellText {
    const word = this.agreed(column, valueOf);
    if (!word) this.report.error(this.name, `${this.subject} has no ${column}`);
    return word;
  }

  conflict(column: string, here: LocatedText, there: LocatedText, advice = "Make them equal, or rename one."): void {
    const who = here.place.source === there.place.source ? "two declarations" : "two modules";
    const difference = `its ${column} is ${here.text} here, but ${there.text} at ${fileAndLine(there.place)}`;
    this.report.error(here, `${who} define "${this.subject}" differently: ${difference}`, advice);
  }

  /** A repeat in another module is normal. In the same one it is probably a mistake. */
  warnOfDuplicates(): this {
    for (let index = 1; index < this.drafts.length; index++) {
      const [earlier, later] = [this.drafts[index - 1].name, this.drafts[index].name];
      if (earlier.place.source === later.place.source)
        this.report.warn(later, `${this.subject} is already declared at ${fileAndLine(earlier.place)}`);
    }
    return this;
  }
}
