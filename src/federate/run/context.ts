import type { RtiAmbassador } from "../../ambassador/index.js";
import { DiagnosticError, UserError } from "../../diagnostics/diagnostic.js";
import type { ObjectModel } from "../../omt/model.js";
import type { Settings } from "../../settings/settings.js";
import { Declarations } from "../sets/declarations.js";
import { IdCounter } from "../sets/id-counter.js";
import type { SetContext } from "../sets/set-context.js";
import { NanReporter } from "../store/nan-report.js";
import { FederateClock } from "./clock.js";
import { Inbox } from "./inbox.js";
import { Lifecycle } from "./lifecycle.js";
import { LiveChanges } from "./live-changes.js";
import { Outbox } from "./outbox.js";
import type { Member, Plan } from "./plan.js";
import type { RunWatcher } from "./run-watcher.js";
import type { Session } from "./session.js";
import { Schedule } from "./time-queue.js";
import type { Timing } from "./timeline.js";

/** The default exports of the code files that a scenario names, by the text of their `file` attributes. */
export type Plugins = ReadonlyMap<string, unknown>;

/** What a federate is made with. */
export interface FederateSetup {
  readonly plan: Plan;
  readonly member: Member;
  readonly model: ObjectModel;
  readonly settings: Settings;
  readonly plugins: Plugins;
  /** Absent while the launcher makes a federate only to learn what it declares. */
  readonly connection?: {
    readonly session: Session;
    readonly watcher: Pick<RunWatcher, "values"> & Partial<Pick<RunWatcher, "followAllowedStep">>;
    /** The federation has no master, and none of the classes by which one leads a run. */
    readonly isGuest?: boolean;
  };
}

/** The parts of one federate, each of which keeps its own state. Code outside this folder gets `FederateServices`. */
export class Context implements SetContext {
  readonly plan: Plan;
  readonly member: Member;
  readonly model: ObjectModel;
  readonly settings: Settings;
  readonly plugins: Plugins;
  readonly connection: FederateSetup["connection"];
  readonly clock: FederateClock;
  readonly ids: IdCounter;
  readonly nan: NanReporter;
  readonly live: LiveChanges;
  readonly inbox = new Inbox();
  readonly outbox = new Outbox();
  readonly schedule = new Schedule();
  readonly lifecycle = new Lifecycle();
  readonly declared: Declarations = new Declarations(this);

  constructor(
    /** The static members of the federate's class. */
    readonly type: { readonly timing: Timing; readonly phase: number },
    { plan, member, model, settings, plugins, connection }: FederateSetup,
  ) {
    this.plan = plan;
    this.member = member;
    this.model = model;
    this.settings = settings;
    this.plugins = plugins;
    this.connection = connection;
    this.clock = new FederateClock(plan);
    this.ids = new IdCounter(member);
    this.nan = new NanReporter(member.name, this.clock);
    this.live = new LiveChanges(settings);
  }

  get session(): Session {
    if (!this.connection) throw new UserError("A federate cannot use the RTI in its constructor. Use start().");
    return this.connection.session;
  }

  get rti(): RtiAmbassador {
    return this.session.rti;
  }

  /** While a federate is being made, bad settings are collected. After that, nobody would look at them. */
  throwBadSettings(): void {
    if (current !== this && this.settings.badValues.length > 0) throw new DiagnosticError(this.settings.badValues);
  }
}

let current: Context | undefined;

/** Makes a federate. The context is ambient so that a model's field initializers can use it without a constructor. */
export function construct<T>(type: new () => T, context: Context): T {
  current = context;
  try {
    return new type();
  } finally {
    current = undefined;
  }
}

export function currentContext(): Context {
  if (!current) throw new UserError('fusim makes federates itself. To test one, use simulate() from "fusim/testing".');
  return current;
}
