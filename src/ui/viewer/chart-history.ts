import { tickOf } from "../../federate/run/timeline.js";
import { federateServices } from "../../federate/services.js";
import { leafName } from "../../omt/lookup.js";
import type { Batch } from "../../rti/batch.js";
import type { TimeSeries } from "../web/protocol.js";
import { extend, upTo } from "../widgets/history.js";
import type { ChartSource } from "./charts.js";
import type { AnyObjects } from "./objects.js";
import { shownUnit, unitOf } from "./values.js";
import type { Viewer } from "./viewer.js";

const MAX_POINTS = 600;
/** After so many frames without an update, none is taken to be on its way. */
const QUIET_FRAMES = 30;
/** The key of an attribute's tick. A measure's is its object's handle, since all measures share one attribute. */
const WHOLE_CLASS = -1;

/** Follows one of a view's charts from when the viewer joined. Make it in a field initializer. */
export class ChartHistory {
  readonly name: string;
  readonly unit: string;
  /** The class's name, for where the name alone could be another chart's. */
  readonly owner?: string;

  readonly #viewer: Viewer;
  readonly #source: ChartSource;
  readonly #objects: AnyObjects;
  readonly #past: TimeSeries = [[], []];
  #latest: TimeSeries = [[], []];
  #frame = 0;
  /** The newest update of any class. */
  #newest = { tick: 0, frame: -Infinity };
  /** The frame of the latest answer to a request for its value, while no update has followed that. */
  #answeredIn = -Infinity;
  readonly #updateTicks = new Map<number, number>();

  constructor(viewer: Viewer, source: ChartSource) {
    const { className, attribute, count, measure } = source;
    this.#viewer = viewer;
    this.#source = source;
    this.#objects = viewer.shown.get(className)!;
    this.name = count === true ? `${leafName(className)} count` : count ? `${attribute} ${count}` : attribute;
    this.unit = count ? "" : shownUnit(measure?.unit ?? unitOf(viewer.fom, className, attribute), viewer.view);
    this.owner = measure || count === true ? undefined : leafName(className);
    if (count) return;

    const { rti, connection } = federateServices();
    const { name } = this.#objects.type.fom.members.find(
      ({ property }) => property === (measure ? "value" : attribute),
    )!;
    const handle = rti.getAttributeHandle(rti.getObjectClassHandle(className), name);
    connection!.session.listen({ reflectBatch: (batch, _tag, time) => this.#noteUpdate(batch, handle, time) });
  }

  get history(): TimeSeries {
    return this.#latest[0].length > 0 ? upTo(this.#past, this.#latest) : this.#past;
  }

  /** Call it at each frame. `at` is the sample's place in the history, if that is not its value's own time. */
  sample(at?: number): void {
    this.#frame++;
    const ownTime = this.#timeOfValue();
    const latest = ownTime === undefined ? undefined : this.#read();
    if (latest === undefined) return;
    // A time can be sampled more than once, and only its last sample has all of its updates.
    const [[before], [value]] = this.#latest;
    const time = at ?? ownTime!;
    if (before < time) extend(this.#past, before, value!, MAX_POINTS);
    this.#latest = [[Math.max(time, before ?? time)], [latest]];
  }

  #noteUpdate({ objects, columns }: Batch, handle: number, time?: number): void {
    const tick = tickOf(time ?? 0);
    if (tick > this.#newest.tick) this.#newest = { tick, frame: this.#frame };
    if (!columns.some(({ attribute }) => attribute === handle)) return;
    this.#answeredIn = time === undefined ? this.#frame : -Infinity;
    for (const key of this.#source.measure ? objects : [WHOLE_CLASS])
      this.#updateTicks.set(key, Math.max(tick, this.#updateTicks.get(key) ?? 0));
  }

  /** A viewer's own time is that of the newest update, and a statistic is a step behind the agents that it describes. */
  #timeOfValue(): number | undefined {
    const { run, now, plan } = this.#viewer;
    const { attribute, count, measure } = this.#source;
    // Until step 0 is over, a statistic may hold the zeros that it was made with.
    if (now === 0 && (run.status === "Waiting" || run.status === "Running")) return undefined;
    if (count) return now;
    const tick = this.#updateTicks.get(measure ? (this.#objects.find(attribute)?.$handle as number) : WHOLE_CLASS);
    // Until it has been sent, an attribute reads as zero.
    if (tick === undefined) return undefined;
    const isRecent = (frame: number): boolean => this.#frame < frame + QUIET_FRAMES;
    const isMoving = run.status === "Running" && isRecent(this.#newest.frame);
    // An answer has no time, and may be ahead of the updates.
    if (isMoving && isRecent(this.#answeredIn)) return undefined;
    // A value that stays the same is not sent again. Updates can lag behind the master's step, but not behind each other.
    const lead = Math.max(plan.step, ...plan.members.map(({ step }) => step));
    return Math.max(tick, isMoving ? this.#newest.tick - lead : run.currentStep * plan.step) / plan.ticksPerSecond;
  }

  #read(): number | undefined {
    const [objects, { attribute, count, measure }] = [this.#objects, this.#source];
    if (measure) return objects.find(attribute)?.value as number | undefined;
    // Before the first update, no objects does not mean that there are none.
    if (objects.all.length === 0 && !objects.changed && !(count && this.#latest[0].length > 0)) return undefined;
    if (count === true) return objects.all.length;
    const lacks = this.#viewer.lacksValue(objects, attribute);
    if (count) return objects.all.filter((each, row) => String(each[attribute]) === count && !lacks?.(row)).length;
    const values = objects.read(attribute);
    let [sum, sent] = [0, 0];
    for (let row = 0; row < values.length; row++) {
      if (lacks?.(row)) continue;
      sum += Number(values[row]);
      sent++;
    }
    return lacks && sent === 0 ? undefined : Number((sum / sent).toPrecision(7));
  }
}
