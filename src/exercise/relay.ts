import { RtiAmbassador } from "../ambassador/index.js";
import { counted } from "../diagnostics/print.js";
import {
  ControlClass,
  NOTICE_CLASS,
  REPORT_CLASS,
  REQUEST_CLASS,
  RUN_CLASS,
  RUN_INSTANCE,
  type RunNotice,
  type RunValues,
} from "../federate/run/control.js";
import type { Plan } from "../federate/run/plan.js";
import { WIDGET_CLASS } from "../federate/run/widget-names.js";
import { isKindOf } from "../federate/store/classes.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { leafName } from "../omt/lookup.js";
import type { Link } from "../rti/messages.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { ThrottledLines } from "../ui/viewer/throttled-lines.js";
import { decodeIfAble, valuesText } from "../ui/viewer/values.js";
import { EntityMap, hasSpatial, MAP_CLASS } from "./entity-map.js";
import { shortId } from "./listener.js";
import { infoOf, type TrafficEvent } from "./traffic.js";

const MAX_LINE_LENGTH = 2000;
const WIDGETS = `HLAobjectRoot.${WIDGET_CLASS}`;
const NO_MASTER = "This federation has no fusim master, so it can only be watched.";

type Values = Record<string, unknown>;

interface RelayedObject {
  readonly handle: number;
  readonly className: string;
  readonly values: Values;
}

/**
 * Stands for the master in a federation of this process, and repeats there what it has heard of an exercise. The front
 * ends thus see a run like any other, and never a foreign timestamp or a value that does not decode.
 */
export class ExerciseRelay {
  readonly #rti: RtiAmbassador;
  readonly #plan: Plan;
  readonly #classes = new Map<string, ControlClass<Values>>();
  readonly #objects = new Map<string, RelayedObject>();
  readonly #byHandle = new Map<number, RelayedObject>();
  readonly #changed = new Set<RelayedObject>();
  readonly #lines = new ThrottledLines<RunNotice>();
  /** The latest update of each class that has objects, and how many it has. */
  readonly #census = new Map<string, { count: number; latest?: () => string }>();
  #isWatched = false;
  #map?: EntityMap;
  #labels = new Set<string>();

  constructor(link: Link, plan: Plan) {
    this.#plan = plan;
    this.#rti = new RtiAmbassador(link, {
      provideAttributeValueUpdate: (handle) => {
        if (this.#byHandle.has(handle)) this.#changed.add(this.#byHandle.get(handle)!);
      },
      receiveInteraction: (handle) => {
        if (handle === this.#classOf(REPORT_CLASS).handle) this.#isWatched = true;
        else this.say({ source: "fusim", text: NO_MASTER });
      },
    });
  }

  async open(federation: string, modules: Prepared["modules"]): Promise<void> {
    const rti = this.#rti;
    await rti.createFederationExecution(federation, modules);
    await rti.joinFederationExecution("master", "master", federation);
    for (const { name, standard } of rti.model.objectClasses) {
      if (standard) continue;
      const handle = rti.getObjectClassHandle(name);
      const attributes = infoOf(rti.model, name).members.map((member) => rti.getAttributeHandle(handle, member.name));
      if (attributes.length > 0) await rti.publishObjectClassAttributes(handle, attributes);
    }
    await rti.publishInteractionClass(rti.getInteractionClassHandle(NOTICE_CLASS));
    for (const name of [REQUEST_CLASS, REPORT_CLASS])
      await rti.subscribeInteractionClass(rti.getInteractionClassHandle(name));
    if (hasSpatial(rti.model)) this.#map = new EntityMap();
    const run: RunValues = {
      plan: JSON.stringify(this.#plan),
      status: "Running",
      finalStep: Infinity,
      currentStep: 0,
      allowedStep: 0,
      frameRate: this.#plan.ticksPerSecond / this.#plan.step,
      liveSettings: "{}",
    };
    this.#set(RUN_CLASS, RUN_INSTANCE, { ...run });
  }

  hear(event: TrafficEvent): void {
    const { kind, className, sender: source } = event;
    const id = shortId(className, event.id);
    const { members } = infoOf(this.#rti.model, className);
    const [decoded, undecoded]: Values[] = [{}, {}];
    for (const { name, codec } of members) {
      const bytes = event.values.get(name);
      const value = bytes && decodeIfAble(codec, bytes);
      if (bytes) (value === undefined ? undecoded : decoded)[name] = value ?? bytes;
    }
    const allValues = (): string => valuesText({ ...decoded, ...undecoded });
    const note = (what: string, text: () => string): void =>
      this.#lines.add(className, what, 1, (title) => ({ source, text: `${title} ${text()}` }));
    if (kind === "interaction") return note(kind, () => `${id && `for ${id} `}${allValues()}`);

    const census = getOrInsert(this.#census, className, () => ({ count: 0 }));
    if (kind === "update") {
      // A panel is too narrow for whole paths.
      census.latest = () => `${id}: ${allValues().replace(/(?<=^| )[^ =]+\.(?=[^ =.]+\.[^ =.]+=)/g, "")}`;
      if (Object.keys(undecoded).length > 0)
        note("bytes", () => `${id} has values that do not decode: ${valuesText(undecoded)}`);
      if (members.length > 0) this.#set(className, id, decoded);
      if (decoded.Spatial) this.#map?.reach(event);
      return this.#map?.update({ ...event, id }, decoded);
    }
    census.count += kind === "register" ? 1 : -1;
    note(kind, () => `${id} is ${kind === "register" ? "discovered" : "removed"}.`);
    if (kind === "register") return;
    this.#remove(className, id);
    this.#map?.remove(id);
    this.#remove(MAP_CLASS, id);
  }

  /** Whether an object of this class or a subclass has had no value that decodes for an attribute. */
  lacksValue(className: string, id: string, attribute: string): boolean {
    const objects = [...this.#classes.keys()]
      .filter((name) => isKindOf(name, className))
      .flatMap((name) => this.#objects.get(`${name} ${id}`) ?? []);
    return objects.length > 0 && objects.every(({ values }) => !(attribute in values));
  }

  say({ source, text }: RunNotice): void {
    const notice = this.#classOf(NOTICE_CLASS);
    this.#rti.sendInteraction(notice.handle, notice.encode({ source, text: text.slice(0, MAX_LINE_LENGTH) }));
  }

  /** Sets the page's panels: one of the federates, whose lines are given, and one of the objects. */
  showPanels(federates: readonly (readonly [name: string, text: string])[]): void {
    const classes = [...this.#census].filter(([, { count }]) => count > 0);
    const objects = classes.map(([name, { count, latest }]) => [
      leafName(name),
      `${counted(count, "object")}. ${latest?.().slice(0, 300) ?? ""}`,
    ]);
    const before = this.#labels;
    this.#labels = new Set();
    for (const [title, labels] of Object.entries({ Federates: federates, Objects: objects }))
      for (const [caption, text] of labels) {
        const [id, order] = [`${title} ${caption}`, this.#labels.size];
        this.#labels.add(id);
        const place = JSON.stringify({ federate: "", title, caption, order });
        this.#set(WIDGETS, id, { place, content: JSON.stringify({ kind: "label", text }), past: "[]" });
      }
    for (const id of before) if (!this.#labels.has(id)) this.#remove(WIDGETS, id);
  }

  /** Sends what has changed, with the entities where they are by now. */
  send(clock: number, status: RunValues["status"] = "Running"): void {
    const { step, ticksPerSecond } = this.#plan;
    for (const [id, values] of this.#map?.at(this.#map.now(clock)) ?? []) this.#set(MAP_CLASS, id, values);
    for (const { handle, className, values } of this.#changed) {
      const encoded = this.#classOf(className).encode(values);
      if (encoded.size > 0) this.#rti.updateAttributeValues(handle, encoded);
    }
    this.#changed.clear();
    const run = this.#objects.get(`${RUN_CLASS} ${RUN_INSTANCE}`)!;
    const now = { status, currentStep: Math.floor((clock * ticksPerSecond) / step) };
    Object.assign(run.values, now);
    this.#rti.updateAttributeValues(run.handle, this.#classOf(RUN_CLASS).encode(now));
    // Lines wait until a front end listens.
    if (this.#isWatched) for (const line of this.#lines.takeDue()) this.say(line);
  }

  /** Ends the front ends. */
  async close(): Promise<void> {
    await this.#rti.resignFederationExecution("CANCEL_THEN_DELETE_THEN_DIVEST");
    await this.#rti.disconnect();
  }

  #classOf(name: string): ControlClass<Values> {
    return getOrInsert(this.#classes, name, () => new ControlClass(this.#rti, name));
  }

  #set(className: string, id: string, values: Values): void {
    const object = getOrInsert(this.#objects, `${className} ${id}`, () => {
      const type = this.#classOf(className).handle;
      return { handle: this.#rti.registerNamedObjectInstance(type, `${type}#${id}`), className, values: {} };
    });
    this.#byHandle.set(object.handle, object);
    Object.assign(object.values, values);
    this.#changed.add(object);
  }

  #remove(className: string, id: string): void {
    const object = this.#objects.get(`${className} ${id}`);
    if (!object) return;
    this.#objects.delete(`${className} ${id}`);
    this.#byHandle.delete(object.handle);
    this.#changed.delete(object);
    this.#rti.deleteObjectInstance(object.handle);
  }
}
