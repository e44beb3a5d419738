import { ownClasses } from "../builtins/own-classes.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { Federate } from "../federate/federate.js";
import type { InteractionSet } from "../federate/interaction-set.js";
import { MEASURE_CLASS, watchMeasures } from "../federate/measure.js";
import { SETTING_CLASS } from "../federate/run/control.js";
import { Phase } from "../federate/run/timeline.js";
import { federateServices } from "../federate/services.js";
import type { HlaInteraction } from "../federate/store/classes.js";
import { classInfo, type Untyped } from "../federate/store/dynamic-classes.js";
import type { AnyObjects } from "../ui/viewer/objects.js";
import { classesOf, type ViewConfig } from "../ui/viewer/view.js";

const MAX_ROWS = 1_000_000;

export interface ProgramSetup {
  /** The qualified names of the classes to subscribe to. Default: the model's and the view's. */
  readonly reads?: readonly string[];
  /** Without it, the federate only reads. */
  readonly writes: boolean;
  made(program: ProgramFederate): void;
  /** The run waits for the promise. */
  stepped(step: number, isLast: boolean): Promise<void> | undefined;
}

/** Rows that gather while the run goes on. Past the limit, reading them fails and the run does not. */
export class GatheredRows<Row> {
  #rows: Row[] | undefined = [];

  add(row: Row): void {
    if (this.#rows && this.#rows.push(row) > MAX_ROWS) this.#rows = undefined;
  }

  clear(): void {
    this.#rows = [];
  }

  get all(): readonly Row[] {
    if (!this.#rows) throw new UserError(`A table that gathers over steps can have at most ${MAX_ROWS} rows.`);
    return this.#rows;
  }
}

/** A program's place in the federation. It sees all of a time, and writes before the stepped federates read that. */
export class ProgramFederate extends Federate {
  static override readonly phase: number = Phase.read;

  readonly #services = federateServices();
  readonly #setup = this.#services.plugins.get("setup") as ProgramSetup;
  /** By the classes' qualified names. */
  readonly known = new Map<string, AnyObjects>();
  readonly own = new Map<string, AnyObjects>();
  readonly channels = new Map<string, InteractionSet<Untyped<HlaInteraction>>>();
  readonly heard = new Map<string, GatheredRows<Untyped<HlaInteraction>>>();
  readonly settingChanges = this.#services.interactions(SETTING_CLASS, { publish: true });
  /** The time, and then each measure. */
  readonly measured = new GatheredRows<number[]>();
  readonly #measureOf = this.#services.plan.measures && watchMeasures(this.#services);

  constructor() {
    super();
    const { model, plan, objects, interactions } = this.#services;
    const { reads, writes } = this.#setup;
    const own = ownClasses(model);
    const names = own.objects.map(({ name }) => name);
    const fields = model.objectClasses.filter(({ parent }) => parent === "HLAobjectRoot.FusimField");
    const shown = [...classesOf(plan.view as ViewConfig), ...fields.map(({ name }) => name)];
    for (const name of new Set([...names, ...shown.filter((name) => !name.endsWith(`.${MEASURE_CLASS}`))])) {
      const all = classInfo(model, model.objectClasses, name).members.map(({ property }) => property);
      const [isRead, isWritten] = [reads?.includes(name) ?? true, writes && names.includes(name)];
      const set = objects(name, { subscribe: isRead ? all : [], publish: isWritten ? all : [] }) as AnyObjects;
      if (isRead) this.known.set(name, set);
      if (isWritten) this.own.set(name, set);
    }
    for (const { name } of writes ? own.interactions : []) {
      const subscribe = reads?.includes(name) ?? true;
      this.channels.set(name, interactions(name, { publish: true, subscribe }));
      if (subscribe) this.heard.set(name, new GatheredRows());
    }
    this.#setup.made(this);
  }

  get measures(): number[] {
    return (this.#services.plan.measures ?? []).map(({ name }) => this.#measureOf!(name) ?? NaN);
  }

  override step(): Promise<void> | undefined {
    const { clock, plan, connection } = this.#services;
    for (const [name, rows] of this.heard) for (const each of this.channels.get(name)!.received) rows.add(each);
    if (plan.measures) this.measured.add([this.time, ...this.measures]);
    const step = clock.tick / plan.step;
    return this.#setup.stepped(step, step >= connection!.watcher.values.finalStep!);
  }
}
