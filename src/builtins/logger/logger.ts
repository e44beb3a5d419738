import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { Federate, type Timing } from "../../federate/federate.js";
import { watchMeasures } from "../../federate/measure.js";
import { federateServices } from "../../federate/services.js";
import { isKindOf } from "../../federate/store/classes.js";
import { findClass, withoutRoot } from "../../omt/lookup.js";
import type { ClassDefinition, ObjectModel } from "../../omt/model.js";
import { wordsOf } from "../../settings/section.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { endsFileOf, watchEnds } from "../ends.js";
import { ownClasses } from "../own-classes.js";
import { cell } from "../../encoding/csv-cell.js";
import { layoutOf, partOf, type MemberLayout } from "../../federate/store/flat-columns.js";
import { textCell } from "../../formats/csv/write.js";
import { openLog, type LogFile } from "./log-file.js";
import { claimLog, MEASURES_LOG } from "./writers.js";

/** A run that is watched, or paused, should not keep its latest rows in memory. */
const FLUSH_MILLISECONDS = 250;

interface Log {
  readonly fileName: string;
  /** The columns after `time`. */
  readonly headers: readonly string[];
  /** Whether its file is made only once it has a row. */
  readonly isOnDemand?: boolean;
  /** Adds the rows of the present time, if there are any. `file` opens the log if it is not open yet. */
  write(file: () => LogFile): void;
}

/** Writes any classes of any FOM to CSV: one row per object at each time that its class changed, or per interaction. */
export default class Logger extends Federate {
  static override readonly timing: Timing = "observer";

  /** The length of each file at the last checkpoint. */
  state: Record<string, number> = {};

  readonly #parameters = this.settings({
    classes: { default: "", fixed: true, description: "The classes to log, with spaces between. Default: all." },
    every: {
      default: 1,
      range: [1, 1e12],
      integer: true,
      fixed: true,
      description: "Logs objects every so many steps.",
    },
  });
  readonly #services = federateServices();
  readonly #logs = [...this.#logClasses(), ...this.#logMeasures()];
  readonly #files = new Map<Log, LogFile>();
  #timer?: NodeJS.Timeout;

  start(): void {
    this.#open();
  }

  resumed(): void {
    this.#open();
  }

  step(): void {
    for (const log of this.#logs) log.write(() => this.#fileOf(log));
  }

  saving(): void {
    for (const [{ fileName }, file] of this.#files) this.state[fileName] = file.sync();
  }

  finish(): void {
    clearInterval(this.#timer);
    for (const file of this.#files.values()) file.close();
  }

  /** A sample has every object, changed or not. */
  #isDue(changed: boolean): boolean {
    const { every } = this.#parameters;
    return every === 1 ? changed : this.#services.clock.tick % (every * this.#services.plan.step) === 0;
  }

  /** A resumed run goes on with its files, and starts one for a class that the FOM has gained. */
  #open(): void {
    for (const log of this.#logs) {
      // A file that the checkpoint does not list was written after it, so it is started again.
      if (!log.isOnDemand || log.fileName in this.state || existsSync(join(this.out, log.fileName))) this.#fileOf(log);
    }
    this.#timer = setInterval(() => this.#files.forEach((file) => file.flushIfAble()), FLUSH_MILLISECONDS).unref();
  }

  #fileOf(log: Log): LogFile {
    const { fileName, headers } = log;
    return getOrInsert(this.#files, log, () => openLog(join(this.out, fileName), headers, this.state[fileName]));
  }

  #logClasses(): Log[] {
    const names = wordsOf(this.#parameters.classes);
    const chosen = names.length > 0 ? names.flatMap((name) => this.#find(name)) : loggableClasses(this.fom);
    const classNames = [...new Set(chosen)].map(({ name }) => name);
    return fileStemsOf(classNames).flatMap((stem, index) => {
      const isObject = isKindOf(classNames[index], "HLAobjectRoot");
      this.#claim(`${stem}.csv`, isObject);
      return isObject ? this.#logObjects(classNames[index], stem) : this.#logInteractions(classNames[index], stem);
    });
  }

  #find(name: string): ClassDefinition[] {
    const problems: string[] = [];
    for (const classes of [this.fom.objectClasses, this.fom.interactionClasses]) {
      try {
        return [findClass(classes, name)];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        problems.push(error.message);
      }
    }
    const helpful = problems.find((each) => /ambiguous|Did you mean/.test(each));
    this.reject("classes", helpful ?? `The FOM has no class "${name}".`);
    return [];
  }

  #claim(fileName: string, isObject: boolean): void {
    const { settings, plan, member } = this.#services;
    if (!plan.members.some(({ section }) => section === member.section)) return;
    const writer = claimLog(settings, fileName, member.section);
    if (writer !== member.section)
      this.reject("classes", `"${writer}" writes ${fileName} already. Give each logger its own classes`);
    else if (isObject) claimLog(settings, endsFileOf(fileName), writer);
  }

  #logObjects(className: string, stem: string): Log[] {
    const type = this.objectClass(className);
    const layout = layoutOf(this.fom, type.fom);
    if (layout.length === 0) this.reject("classes", `${withoutRoot(className)} has no attributes to log.`);
    const objects = this.objects(type, { subscribe: layout.map(({ property }) => property) });
    let named: { all: unknown; ids: string[] } = { all: undefined, ids: [] };

    const write: Log["write"] = (open) => {
      if (!this.#isDue(objects.changed)) return;
      const file = open();
      const { all } = objects;
      if (named.all !== all) named = { all, ids: all.map(({ id }) => textCell(id)) };
      const time = `${this.time},`;
      const numbers = layout.map(({ property, bulk }) => (bulk ? objects.read(property) : undefined));
      for (let index = 0; index < all.length; index++) {
        file.text(time).text(named.ids[index]);
        for (let member = 0; member < layout.length; member++) {
          const values = numbers[member];
          const lanes = layout[member].paths.length;
          if (values) file.numbers(values, index * lanes, lanes);
          else file.text(cellsOf(all[index], layout[member]));
        }
        file.endRow();
      }
    };
    const log: Log = { fileName: `${stem}.csv`, headers: headersOf(layout), write };
    // A class with no attributes has been refused, and is not subscribed to.
    return layout.length > 0 ? [log, this.#logEnds(stem, watchEnds(objects))] : [log];
  }

  /** An end has its own time, whatever `every` is. */
  #logEnds(stem: string, takeEnded: () => readonly string[]): Log {
    const write: Log["write"] = (open) => {
      for (const id of takeEnded())
        open()
          .text([this.time, textCell(id), textCell(stem)].join())
          .endRow();
    };
    return { fileName: endsFileOf(`${stem}.csv`), headers: ["id", "class"], isOnDemand: true, write };
  }

  #logMeasures(): Log[] {
    const { plan, member, clock } = this.#services;
    if (plan.measuresLogger !== member.section) return [];
    const names = plan.measures!.map(({ name }) => name);
    const valueOf = watchMeasures(this.#services);
    const write: Log["write"] = (open) => {
      if (!this.#isDue(clock.tick % plan.step === 0)) return;
      const row = [this.time, ...names.map((name) => cell(valueOf(name)))].join();
      open().text(row).endRow();
    };
    return [{ fileName: MEASURES_LOG, headers: names, write }];
  }

  #logInteractions(className: string, stem: string): Log {
    const type = this.interactionClass(className);
    const layout = layoutOf(this.fom, type.fom);
    const interactions = this.interactions(type, { subscribe: true });
    const write: Log["write"] = (open) => {
      for (const each of interactions.received) {
        const file = open().text(`${each.time},${textCell(each.sender)}`);
        for (const member of layout) file.text(cellsOf(each, member));
        file.endRow();
      }
    };
    return { fileName: `${stem}.csv`, headers: headersOf(layout), write };
  }
}

export const headersOf = (layout: readonly MemberLayout[]): string[] => [
  "id",
  ...layout.flatMap(({ headers }) => headers),
];

export function cellsOf(source: Readonly<Record<string, unknown>>, { property, paths }: MemberLayout): string {
  const value = source[property];
  return paths.map((path) => `,${cell(partOf(value, path))}`).join("");
}

/** The classes that federates may publish. A FOM that does not say gives all its classes. */
function loggableClasses(model: ObjectModel): ClassDefinition[] {
  const classes = Object.values(ownClasses(model)).flat();
  const published = classes.filter(({ sharing }) => sharing.startsWith("Publish"));
  // The network's own module says so whatever the model's FOM does.
  return published.some(({ name }) => !/Root\.Network(Packet|Statistics)$/.test(name)) ? published : classes;
}

/** Names a file after each class, with as many of its parents as tell it from the others on any file system. */
export function fileStemsOf(classNames: readonly string[]): string[] {
  const paths = classNames.map((name) => name.replace(/[^\p{L}\p{N}._-]/gu, "_").split("."));
  const endings = paths.map((path) => path.map((_, depth) => path.slice(-1 - depth).join(".")));
  const counts = new Map<string, number>();
  for (const ending of endings.flat()) counts.set(ending.toLowerCase(), (counts.get(ending.toLowerCase()) ?? 0) + 1);
  return endings.map(
    (own, index) => own.find((ending) => counts.get(ending.toLowerCase()) === 1) ?? `${own[0]}-${index + 1}`,
  );
}
