import { inspect } from "node:util";
import { checkSetting } from "../builtins/master/commands.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { checkOptions } from "../diagnostics/unknown-names.js";
import { withOwnFederate } from "../experiment/job/own-federate.js";
import type { FederateClass } from "../federate/federate.js";
import type { ClassInfo } from "../federate/store/classes.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { findClass } from "../omt/lookup.js";
import { parseValue } from "../settings/parameters.js";
import { sameName } from "../settings/section.js";
import { getOrInsert } from "../system/get-or-insert.js";
import type { AnyObjects } from "../ui/viewer/objects.js";
import { HeldRun } from "./held-run.js";
import { prepareToOpen } from "./prepare-open.js";
import { ProgramFederate, type ProgramSetup } from "./program.js";
import type {
  ColumnTable,
  MemberValues,
  OpenOptions,
  PictureOptions,
  RunPicture,
  SettingValues,
  SteppedRun,
} from "./run-api.js";
import { ClassColumns } from "./tables.js";

const NAME = "program";

export async function openRun(scenario: string | URL | undefined, options: OpenOptions): Promise<OpenRun> {
  checkOptions("open", options, ["seed", "steps", "set", "classes"]);
  const { seed = options.set?.seed, steps = options.set?.steps, set, classes } = options;
  const run = new OpenRun(await prepareToOpen(scenario, { ...set, seed, steps }), { classes });
  await run.held.proceed();
  return run;
}

/** A federate that holds the run in the program's place, through the subclass that `adapt` makes. */
export interface RunHolder {
  readonly name: string;
  adapt(type: FederateClass): FederateClass;
}

/** A run that a program steps. It starts with `held.proceed()`. */
export class OpenRun implements SteppedRun {
  readonly held: HeldRun;
  stepsTaken = 0;
  #target = 0;
  #program!: ProgramFederate;
  #drawer?: (time: number, options: PictureOptions) => Promise<RunPicture>;
  readonly #changed = new Map<string, string>();
  readonly #columns = new Map<string, ClassColumns>();
  readonly #holder?: RunHolder;

  constructor(
    readonly prepared: Prepared,
    { classes, holder }: { classes?: readonly string[]; holder?: RunHolder },
  ) {
    const { plan } = prepared;
    this.#holder = holder;
    const name = plan.members.some((each) => sameName(each.section, NAME)) ? `(${NAME})` : NAME;
    const setup: ProgramSetup = {
      reads: classes?.map((each) => this.#qualified(each)),
      writes: !holder,
      made: (program) => (this.#program = program),
      stepped: (step, isLast) => {
        this.stepsTaken = step;
        return holder || isLast || step < this.#target || this.held.isClosed ? undefined : this.held.hold();
      },
    };
    const load: Prepared["load"] = async (member) => {
      const loaded = await prepared.load(member);
      return member.name === holder?.name ? { ...loaded, adapt: holder.adapt } : loaded;
    };
    this.held = new HeldRun(withOwnFederate({ ...prepared, load }, name, plan.step, ProgramFederate, setup));
  }

  get seed(): number {
    return this.prepared.plan.seed;
  }

  get steps(): number {
    return this.prepared.plan.steps;
  }

  get time(): number {
    return this.#program.time;
  }

  get finished(): boolean {
    return this.held.hasEnded;
  }

  get measures(): Record<string, number> {
    const values = this.#program.measures;
    return Object.fromEntries((this.prepared.plan.measures ?? []).map(({ name }, index) => [name, values[index]]));
  }

  get settings(): SettingValues {
    const values = this.prepared.plan.parameters.map(({ key, parameter, value }) => {
      return [key, this.#changed.has(key) ? parseValue(this.#changed.get(key)!, parameter) : value];
    });
    return Object.fromEntries(values) as SettingValues;
  }

  async step(count = 1): Promise<void> {
    if (!Number.isSafeInteger(count) || count < 0)
      throw new UserError(`A count of steps must be a whole number from 0 up, not ${inspect(count)}.`);
    if (count === 0) return;
    this.held.checkHeld();
    const left = this.steps - this.stepsTaken;
    if (count > left)
      throw new UserError(`Only ${left} of the run's ${this.steps} steps are left. Open it with more "steps".`);
    this.#target = this.stepsTaken + count;
    for (const rows of this.#program.heard.values()) rows.clear();
    await this.held.proceed();
  }

  finish(): Promise<void> {
    return this.finished ? this.held.proceed() : this.step(this.steps - this.stepsTaken);
  }

  table(name: string): ColumnTable {
    this.#checkStill();
    const { measures = [] } = this.prepared.plan;
    if (name === "measures" && measures.length > 0) {
      const rows = this.#program.measured.all;
      const names = ["time", ...measures.map((each) => each.name)];
      return Object.fromEntries(names.map((each, at) => [each, Float64Array.from(rows, (row) => row[at])]));
    }
    const className = this.#qualified(name);
    const heard = this.#program.heard.get(className)?.all;
    if (heard) {
      const columns = this.#columnsOf(this.#program.channels.get(className)!.type.fom).of(heard);
      return { time: Float64Array.from(heard, ({ time }) => time), id: heard.map(({ sender }) => sender), ...columns };
    }
    const objects = this.#known(name);
    const { all } = objects;
    const columns = this.#columnsOf(objects.type.fom).of(all, objects);
    return { time: new Float64Array(all.length).fill(this.time), id: all.map(({ id }) => id), ...columns };
  }

  field(name: string): { columns: number; rows: number; values: Float64Array } {
    this.#checkStill();
    const [{ columns, rows, values } = {} as MemberValues] = this.#known(name).all;
    if (typeof columns !== "number" || typeof rows !== "number" || !values) throw new UserError(`${name} is no field.`);
    return { columns, rows, values: new Float64Array(values as number[]) };
  }

  set(first: string | SettingValues, value?: string | number | boolean): void {
    this.held.checkHeld();
    const given = Object.entries(typeof first === "string" ? { [first]: value } : first);
    const checked = given.map(([key, value]) => checkSetting(this.prepared.plan, key, String(value)));
    for (const { set: key, value } of checked) {
      this.#program.settingChanges.send({ key, value });
      this.#changed.set(key, value);
    }
  }

  send(interaction: string, parameters: MemberValues = {}): void {
    this.held.checkHeld();
    const channel = this.#program.channels.get(findClass(this.prepared.model.interactionClasses, interaction).name);
    if (!channel) throw new UserError(`${interaction} is no part of the model.`);
    channel.send(this.#columnsOf(channel.type.fom).valuesFrom(parameters));
  }

  create(className: string, values: MemberValues = {}, options: { readonly id?: string | number } = {}): string {
    const objects = this.#own(className);
    const model = this.prepared.oneFileModels.find(({ classes }) =>
      classes.some((name) => `HLAobjectRoot.${name}` === objects.type.fom.name),
    );
    if (model)
      throw new UserError(
        `${model.source.file} would not see this ${className}: a one-file model has only the agents that it makes.
` + "Steer it with set() and a parameter that its step reads.",
      );
    const isTaken = (id: string): unknown => this.#program.known.get(objects.type.fom.name)?.find(id);
    if (options.id !== undefined && isTaken(String(options.id)))
      throw new UserError(`There is a ${className} "${options.id}" already.`);
    return objects.create(this.#columnsOf(objects.type.fom).valuesFrom(values), options).id;
  }

  update(className: string, id: string | number, values: MemberValues): void {
    const object = this.#ownObject(className, id);
    Object.assign(object, this.#columnsOf(this.#own(className).type.fom).valuesFrom(values, object));
  }

  delete(className: string, id: string | number): void {
    this.#own(className).delete(this.#ownObject(className, id));
  }

  async picture(options: PictureOptions = {}): Promise<RunPicture> {
    const { pictureOf } = await import("./picture.js");
    this.#checkStill();
    this.#drawer ??= pictureOf(this.prepared.plan, this.#program.known);
    return this.#drawer(this.time, options);
  }

  close(): Promise<void> {
    return this.held.close(this.held.isHeld && !this.#holder ? this.stepsTaken : undefined);
  }

  /** A run that has ended can still be read. */
  #checkStill(): void {
    if (!this.finished) this.held.checkHeld();
  }

  #qualified(name: string): string {
    const { objectClasses, interactionClasses } = this.prepared.model;
    return findClass([...objectClasses, ...interactionClasses], name).name;
  }

  #known(name: string): AnyObjects {
    const objects = this.#program.known.get(this.#qualified(name));
    if (objects) return objects;
    throw new UserError(`${name} cannot be read: it is not among "classes", or is no part of the model.`);
  }

  #own(name: string): AnyObjects {
    this.held.checkHeld();
    const objects = this.#program.own.get(findClass(this.prepared.model.objectClasses, name).name);
    if (!objects) throw new UserError(`${name} is no class of the model, or has no attributes.`);
    return objects;
  }

  #ownObject(name: string, id: string | number): AnyObjects["owned"][number] {
    const object = this.#own(name).findOwned(String(id));
    if (!object) throw new UserError(`This program has made no ${name} "${id}", and can change only its own objects.`);
    return object;
  }

  #columnsOf(info: ClassInfo): ClassColumns {
    return getOrInsert(this.#columns, info.name, () => new ClassColumns(this.prepared.model, info));
  }
}
