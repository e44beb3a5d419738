import { encodeInteraction } from "../../builtins/master/commands.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { Federate, type FederateClass, type Timing } from "../../federate/federate.js";
import { federateServices } from "../../federate/services.js";
import { APPLIED_PREFIX, type RunNotice, type RunValues, type Setting } from "../../federate/run/control.js";
import type { Plan } from "../../federate/run/plan.js";
import { Runner } from "../../federate/run/runner.js";
import { leafName } from "../../omt/lookup.js";
import type { Link } from "../../rti/messages.js";
import { parseValue } from "../../settings/parameters.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import type { Requests } from "../../builtins/master/requests.js";
import { ownClasses } from "../../builtins/own-classes.js";
import type { InspectedValue } from "../web/protocol.js";
import { parametersOf, type Click } from "./clicks.js";
import type { FederateTable } from "./federate-table.js";
import type { AnyObject, AnyObjects, ObjectValues } from "./objects.js";
import { isSeek, Playhead } from "./playhead.js";
import { Rate } from "./rate.js";
import { flatten, shownUnit, unitOf } from "./values.js";
import { classesOf, type ViewConfig } from "./view.js";

/** How a front end connects to a run. */
export interface ViewerOptions {
  readonly link: Link;
  readonly federation: string;
  /** Its name in the federation, which must be free. */
  readonly name: string;
  /** Whether the run's own launcher started it. Quitting it should then stop the run. */
  readonly launched: boolean;
  /** Tells that launcher that the user has quit. */
  readonly onQuit?: () => void;
  /** The federates to list, if they are not those of the federation that it joins. */
  readonly federates?: FederateTable;
  /** Whether nobody has sent an attribute, which then reads as zero. In a run, each has a value. */
  readonly lacksValue?: (className: string, id: string, attribute: string) => boolean;
  /** Prints a line for the user, wherever that can be seen. */
  readonly say: (line: string) => void;
}

const REQUESTS = ["Start", "Pause", "Resume", "SingleStep", "Stop", "Checkpoint", "SetFrameRate", "Set", "Send"];
/** How many requests may wait for one frame. */
export const MAX_WAITING = 10_000;
const FRAME_SECONDS = 1 / 30;
/** Its updates may be dropped, so it asks for all values this often. */
const REFRESH_MILLISECONDS = 5000;
const UNANSWERED_MILLISECONDS = 5000;

/**
 * The base of the front ends: a federate that sees every object and can steer the run, and that cannot hold the run
 * back. It takes no part in time management, the start line or checkpoints, and when it is slow it misses updates.
 */
export abstract class Viewer<Options extends ViewerOptions = ViewerOptions> extends Federate {
  static override readonly timing: Timing = "free";

  readonly #services = federateServices();
  readonly plan: Plan = this.#services.plan;
  readonly view = this.plan.view as ViewConfig;
  readonly stepSeconds = this.plan.step / this.plan.ticksPerSecond;
  /** Steps per second, as measured. */
  readonly pace = new Rate();
  /** The objects of each of the model's classes, by qualified name. Those of a subclass are in its parents too. */
  readonly classes: ReadonlyMap<string, AnyObjects> = new Map(
    ownClasses(this.fom).objects.map(({ name }) => [name, this.watchClass(name)]),
  );
  /** The classes of the view, with fusim's own for fields, networks and measures. */
  readonly shown: ReadonlyMap<string, AnyObjects> = new Map(
    classesOf(this.view).map((name) => [name, this.classes.get(name) ?? this.watchClass(name)]),
  );
  /** One for each recording that the run plays. */
  readonly playheads: readonly Playhead[] = this.plan.parameters
    .filter(({ key }) => isSeek(key, this.plan.parameters))
    .map((seek) => new Playhead(seek, this.plan.parameters, this.stepSeconds));
  /** The longest of those. */
  readonly playhead = this.playheads.toSorted((a, b) => b.duration - a.duration).find(({ duration }) => duration > 0);

  readonly #run = this.objects(this.objectClass("FusimRun"), {
    subscribe: ["status", "finalStep", "currentStep", "frameRate", "liveSettings"],
  });
  readonly #notices = this.interactions(this.interactionClass("FusimNotice"), { subscribe: true });
  readonly #settingChanges = this.interactions(this.interactionClass("FusimSetting"), { subscribe: true });
  readonly #requests = new Map(
    REQUESTS.map((name) => [
      `Fusim${name}`,
      this.interactions(this.interactionClass(`Fusim${name}`), { publish: true }),
    ]),
  );
  #refreshed = { at: -Infinity, status: "" };
  /** When the oldest refresh that the RTI has not answered was asked for. */
  #unansweredSince?: number;
  #waitingRequests = 0;
  /** The seeks that are to be made once more, by their keys. */
  #repeatedSeeks = new Map<string, string>();

  constructor(readonly options: Options) {
    super();
    this.#services.lifecycle.beforeSend(() => (this.#waitingRequests = 0));
  }

  /** Called up to 30 times a second once the run's values are known, and a last time when the run has finished. */
  abstract frame(): void;

  /** The run's status, as the master last published it. */
  get run(): Omit<RunValues, "plan"> {
    return this.#run.all[0] as unknown as RunValues;
  }

  /** Whether it shows somebody else's exercise, which has no steps and cannot be steered. */
  get isExercise(): boolean {
    return this.run.finalStep === Infinity;
  }

  /** Whether the RTI has fallen silent. The link takes much longer to give it up. */
  get isUnreachable(): boolean {
    return performance.now() > (this.#unansweredSince ?? Infinity) + UNANSWERED_MILLISECONDS;
  }

  /** The lines that came since the last frame. */
  get notices(): readonly RunNotice[] {
    return this.#notices.received as unknown as RunNotice[];
  }

  /** The settings that have taken a new value since the last frame. */
  get settingChanges(): readonly (Setting & { readonly time: number })[] {
    return this.#settingChanges.received as unknown as (Setting & { time: number })[];
  }

  /** The time of the newest state. The master publishes its step a few times a second only, and updates have their own. */
  get now(): number {
    return Math.max(this.time, this.run.currentStep * this.stepSeconds);
  }

  /** The settings that can be changed during the run, with their present values. */
  get liveSettings(): DeclaredSetting[] {
    const changed = new Map(Object.entries(JSON.parse(this.run.liveSettings) as Record<string, string>));
    return this.plan.parameters
      .filter(({ parameter, overriddenBy }) => !parameter.fixed && !overriddenBy)
      .map((each) =>
        changed.has(each.key) ? { ...each, value: parseValue(changed.get(each.key)!, each.parameter) } : each,
      );
  }

  /** Tells by its row whether an object has been sent no value for an attribute, if that can be. */
  lacksValue(objects: AnyObjects, property: string): ((row: number) => boolean) | undefined {
    const { lacksValue } = this.options;
    const { name: className, members } = objects.type.fom;
    const { name } = members.find((each) => each.property === property)!;
    return lacksValue && ((row) => lacksValue(className, objects.all[row].id, name));
  }

  /** What an inspector lists for an object. */
  valuesOf(objects: AnyObjects, object: AnyObject): InspectedValue[] {
    const { name: className, members } = objects.type.fom;
    const unitAt = (path: string): string => shownUnit(unitOf(this.fom, className, path), this.view);
    return members.flatMap(({ name, property }) =>
      this.options.lacksValue?.(className, object.id, name)
        ? { name, text: "no value", unit: "" }
        : flatten(name, object[property]).map(([name, text]) => ({ name, text, unit: unitAt(name) })),
    );
  }

  /** Asks something of the master, with the next frame. */
  request<Name extends keyof Requests>(name: Name, parameters?: Requests[Name]): void {
    if (this.#waitingRequests++ >= MAX_WAITING)
      throw new UserError(`${MAX_WAITING} requests wait for the master already.`);
    this.#requests.get(name)!.send({ ...parameters });
  }

  /** Lets the run go on. Where the end of a recording has paused it, the recordings start again. */
  resume(): void {
    this.#repeatedSeeks.clear();
    if (this.playheads.some((each) => each.holdsAt(this.now)))
      for (const { key } of this.playheads) this.request("FusimSet", { key, value: "0" });
    this.request(this.run.currentStep === 0 ? "FusimStart" : "FusimResume");
  }

  /**
   * Shows the seeks that a paused run has just been asked for. A step shows their targets. Statistics come a step later,
   * so the same seeks are then made again, with one more step.
   */
  stepToSeeks(seeks: readonly { set: string; value: string }[]): void {
    this.#repeatedSeeks = new Map(seeks.map(({ set, value }) => [set, value]));
    this.request("FusimSingleStep");
  }

  /** Sends an interaction as a live command. Throws a `UserError` if the JSON form of its parameters does not fit. */
  send(interaction: string, parameters: unknown): void {
    encodeInteraction(this.fom, interaction, parameters);
    this.request("FusimSend", { interaction, parameters: JSON.stringify(parameters) });
  }

  /** Sends a click's interaction for an object or a place. Returns what to tell the user. */
  sendClick(click: Click, object: ObjectValues): string {
    this.send(click.interaction, parametersOf(click, object));
    const when = this.run.status === "Paused" ? "when the run goes on" : "with the next step";
    const target = typeof object.id === "string" ? ` for ${object.id}` : "";
    return `${leafName(click.interaction)}${target} goes out ${when}.`;
  }

  /** Resigns, and lets the run go on. */
  detach(): void {
    this.leave();
  }

  step(): void {
    this.#refresh();
    // An update of one value, such as the step, can come before the answer with all of them.
    if (this.#run.all.length === 0 || !this.run.status || !this.run.liveSettings) return;
    this.pace.note(this.run.currentStep);
    if (this.playheads.length > 0) this.#followSeeks();
    this.frame();
  }

  /** Subscribes to every attribute of a class. Call it in a field initializer. */
  protected watchClass(name: string): AnyObjects {
    const type = this.objectClass(name);
    return this.objects(type, { subscribe: type.fom.members.map(({ property }) => property) }) as AnyObjects;
  }

  #followSeeks(): void {
    const changed = JSON.parse(this.run.liveSettings) as Record<string, string | undefined>;
    const repeats = this.#repeatedSeeks;
    const made = this.playheads.filter((playhead) => {
      const [, step, value] = /^(\d+) (.*)/.exec(changed[APPLIED_PREFIX + playhead.key] ?? "") ?? [];
      return step && playhead.follow(Number(step), value) && value === repeats.get(playhead.key);
    });
    if (made.length === 0) return;
    if (this.run.status === "Paused") {
      for (const [key, value] of repeats) this.request("FusimSet", { key, value });
      this.request("FusimSingleStep");
    }
    repeats.clear();
  }

  #refresh(): void {
    const now = { at: performance.now(), status: this.#run.all.length > 0 ? this.run.status : "" };
    if (now.status === this.#refreshed.status && now.at < this.#refreshed.at + REFRESH_MILLISECONDS) return;
    this.#refreshed = now;
    // A refusal, as during a save, is retried at the next refresh.
    const answered = (): void => void (this.#unansweredSince = undefined);
    this.#unansweredSince ??= now.at;
    this.#services.requestCurrentValues().then(answered, answered);
  }
}

/** Runs a front end until the run ends or it detaches. Rejects with `RunEnded` if the run fails. */
export function runViewer<Options extends ViewerOptions>(
  options: Options,
  viewer: new (options: Options) => Viewer,
): Promise<void> {
  const { link, federation, name, say } = options;
  // A runner makes its federate with no arguments.
  const type = class extends (viewer as new (options: Options) => Federate) {
    constructor() {
      super(options);
    }
  } as FederateClass;
  return new Runner({ link, federation, name, say, type, plugins: new Map(), viewer: { period: FRAME_SECONDS } }).run();
}
