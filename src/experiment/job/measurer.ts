import { UserError } from "../../diagnostics/diagnostic.js";
import { Federate, type FederateClass, type Timing } from "../../federate/federate.js";
import { federateServices, type FederateServices } from "../../federate/services.js";
import { Phase } from "../../federate/run/timeline.js";
import { compareIds } from "../../federate/store/ids.js";
import { numberText } from "../../formats/csv/decimal.js";
import { textCell } from "../../formats/csv/write.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { Formulas, type Formula, type Scope } from "../../builtins/measures/formulas.js";
import { RunScope } from "../../builtins/measures/run-scope.js";
import { guessFor, lookFor } from "../../builtins/measures/state-keys.js";
import type { MeasuredClass, Subject } from "../../builtins/measures/subjects.js";
import { endOnlyMembers } from "./end-only.js";
import type { Protocol, RunOutcome } from "./job.js";
import { withOwnFederate } from "./own-federate.js";

/** No scenario can give a federate this name. */
const NAME = "(measures)";
const TRAILING_STEPS = 8;
const MAX_RECORDED_CHARACTERS = 128 * 2 ** 20;

/** A protocol's expressions, compiled. It serves any number of runs. */
export interface Measuring {
  readonly formulas: Formulas;
  /** Whether the experiment sends interactions, which may end a run early. */
  readonly sends: boolean;
  readonly quit?: (scope: Scope) => boolean;
  readonly measures: readonly Formula[];
  readonly series?: { readonly every: number; readonly measures: readonly Formula[] };
  /** Each has an entry for every column of the table, which is empty where the column is another class's. */
  readonly deaths: readonly { readonly kind: MeasuredClass; readonly measures: readonly (Formula | undefined)[] }[];
}

export function compileProtocol(protocol: Protocol, { model, plan }: Prepared): Measuring {
  const { quit, measures, series, deaths, events } = protocol;
  const formulas = new Formulas(model, plan);
  const columns = [...new Set(deaths.flatMap((each) => each.measures.map(({ name }) => name)))];
  return {
    formulas,
    sends: events.some(({ command }) => "send" in command),
    quit: quit ? formulas.condition(quit) : undefined,
    measures: measures.map((each) => formulas.measure(each)),
    series: series && { every: series.every, measures: series.measures.map((each) => formulas.measure(each)) },
    deaths: deaths.map(({ of, measures }) => {
      const kind = formulas.objectKind(of);
      const texts = columns.map((column) => measures.find(({ name }) => name === column));
      return { kind, measures: texts.map((text) => text && formulas.measure(text, kind)) };
    }),
  };
}

export interface MeasurerListener {
  stepped(): void;
  /** The run is to end with the state of this step. */
  quit(step: number): void;
  finalStep(): number;
  finished(values: Pick<RunOutcome, "measures" | "series" | "events" | "unseen">): void;
}

/** Adds the federate that measures to a run. The run must be in this process. */
export function withMeasurer(prepared: Prepared, measuring: Measuring, listener: MeasurerListener): Prepared {
  const { plan } = prepared;
  const { formulas, quit, series, deaths } = measuring;
  const looksInside = formulas.subjects.used.some(usesState);
  const trails = !looksInside && !quit && !series && deaths.length + formulas.updates.length === 0;
  // The scenario's own measures are worked out here too, so their federate is needed only for a log.
  const members = plan.members.filter(
    ({ section }) => plan.measuresLogger || prepared.programs.get(section)?.builtIn !== "measures",
  );
  // An interaction is read at the last time at which anything happened, which may lie before the end.
  const readsOnlyEnd = trails && !measuring.sends && !formulas.subjects.used.some((kind) => kind.isInteraction);
  const endOnly = readsOnlyEnd ? endOnlyMembers(members, prepared) : undefined;
  const step = plan.step * (endOnly ? plan.steps : trails ? TRAILING_STEPS : 1);
  const setup: MeasurerSetup = { measuring, listener, others: [] };
  const load: Prepared["load"] = async (member) => {
    const loaded = await prepared.load(member);
    return looksInside ? { ...loaded, adapt: (type) => reportingTo(setup.others, type) } : loaded;
  };
  const measured = { ...prepared, plan: { ...plan, members: endOnly ?? members }, load };
  return withOwnFederate(measured, NAME, step, trails && !endOnly ? TrailingMeasurer : Measurer, setup);
}

const usesState = ({ stateKeys }: MeasuredClass): boolean => stateKeys.length > 0;

interface MeasurerSetup {
  readonly measuring: Measuring;
  readonly listener: MeasurerListener;
  /** The other federates. An agent's state never passes through the RTI, so it is read where it lies. */
  readonly others: FederateServices[];
}

function reportingTo(others: FederateServices[], type: FederateClass): FederateClass {
  return new Proxy(type, {
    construct: () => {
      others.push(federateServices());
      return new type();
    },
  });
}

class Measurer extends Federate {
  /** After all that is derived for a time, and while the stepped federates still wait to read it. */
  static override readonly phase: number = Phase.read;

  readonly #services = federateServices();
  readonly #setup = this.#services.plugins.get("setup") as MeasurerSetup;
  readonly #measuring = this.#setup.measuring;
  readonly #scope = new RunScope(this.#measuring.formulas, this.#services);
  readonly #withState = this.#measuring.formulas.subjects.used.filter(usesState);
  #dead: { readonly kind: MeasuredClass; readonly subject: Subject }[] = [];

  override state = {
    tallies: this.#scope.tallies,
    series: [] as string[],
    events: [] as string[],
    characters: 0,
    /** The agents' own states by their instances' names, which outlast a death or a hand-over here. */
    memories: new Map<string, unknown>(),
    /** The state keys that no agent has had yet, each with the keys that agents had instead. */
    unseen: new Map(this.#withState.flatMap(({ stateKeys }) => stateKeys.map(({ text }) => [text, new Set<string>()]))),
  };

  constructor() {
    super();
    this.#scope.stateOf = ({ $name }) => this.state.memories.get($name as string);
    for (const [kind, set] of this.#scope.objects) {
      if (!usesState(kind) && !this.#measuring.deaths.some((each) => each.kind === kind)) continue;
      set.beforeRemove((object) => {
        const values = [...kind.properties].map((property) => [property, object[property]]);
        this.#dead.push({ kind, subject: { ...Object.fromEntries(values), id: object.id, $name: object.$name } });
      });
    }
  }

  override resumed(): void {
    this.#scope.tallies = this.state.tallies;
    this.state.unseen ??= new Map();
  }

  override step(): void | Promise<void> {
    const { series, quit } = this.#measuring;
    const scope = this.#scope;
    if (this.#withState.length > 0) this.#findStates();
    scope.update();
    if (this.#dead.length > 0) this.#recordDeaths();
    if (series && scope.step % series.every === 0) this.#record(this.state.series, [], series.measures);
    this.#setup.listener.stepped();
    if (!quit?.(scope)) return;
    this.#setup.listener.quit(scope.step);
    // The master's announcement of the end must be sent before this federate advances, which lets the others step.
    return new Promise((resolve) => setImmediate(resolve));
  }

  override finish(): void {
    const { series, events, unseen } = this.state;
    const { step, ticksPerSecond } = this.#services.plan;
    this.#scope.step = this.#setup.listener.finalStep();
    this.#scope.time = (this.#scope.step * step) / ticksPerSecond;
    const keys = this.#withState.flatMap(({ stateKeys }) => stateKeys).filter(({ text }) => unseen.has(text));
    this.#setup.listener.finished({
      measures: this.#measuring.measures.map(({ cell }) => cell(this.#scope)).join(),
      series: series.length > 0 ? series : undefined,
      events: events.length > 0 ? events : undefined,
      unseen: keys[0] && Object.fromEntries(keys.map((key) => [key.text, guessFor(key, unseen.get(key.text)!)])),
    });
  }

  #findStates(): void {
    for (const table of this.#setup.others.flatMap((each) => each.ownedTables())) {
      const kinds = this.#withState.filter(({ info }) => `${table.type.fom.name}.`.startsWith(`${info.name}.`));
      if (kinds.length === 0) continue;
      const { memories, unseen } = this.state;
      for (const { $name, state } of table.objects) memories.set($name, state);
      for (const key of kinds.flatMap(({ stateKeys }) => stateKeys)) {
        const others = unseen.get(key.text);
        if (others && table.objects.some(({ state }) => lookFor(state, key, others))) unseen.delete(key.text);
      }
    }
  }

  #recordDeaths(): void {
    const dead = this.#dead.sort((a, b) => compareIds(String(a.subject.id), String(b.subject.id)));
    this.#dead = [];
    for (const { kind, measures } of this.#measuring.deaths) {
      for (const { subject } of dead.filter((each) => each.kind === kind)) {
        this.#scope.subject = subject;
        this.#record(this.state.events, [textCell(kind.name), textCell(String(subject.id))], measures);
      }
    }
    for (const { subject } of dead) this.state.memories.delete(String(subject.$name));
  }

  #record(rows: string[], start: readonly string[], measures: readonly (Formula | undefined)[]): void {
    const row = [numberText(this.time), ...start, ...measures.map((each) => each?.cell(this.#scope) ?? "")].join();
    rows.push(row);
    if ((this.state.characters += row.length + 3) > MAX_RECORDED_CHARACTERS)
      throw new UserError(`A run can record at most ${MAX_RECORDED_CHARACTERS / 2 ** 20} MiB. Record less often.`);
  }
}

/** Where only the end counts, the run need not wait for it at each step. */
class TrailingMeasurer extends Measurer {
  static override readonly timing: Timing = "observer";
}
