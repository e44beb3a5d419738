import { randomUUID } from "node:crypto";
import { UserError } from "../../diagnostics/diagnostic.js";
import { checkSetting } from "../../builtins/master/commands.js";
import { leafName } from "../../omt/lookup.js";
import { scenarioDigest } from "../../settings/scenario-digest.js";
import type { RunNotice } from "../../federate/run/control.js";
import type { AnyObjects } from "../viewer/objects.js";
import type { RunState, Scene, TimeSeries, PanelState, WidgetContent } from "../web/protocol.js";
import { placeValues } from "../viewer/clicks.js";
import { PALETTE, type LayerStyle } from "../viewer/layers.js";
import { Viewer, type ViewerOptions } from "../viewer/viewer.js";
import { isSeek } from "../viewer/playhead.js";
import { commandToRun, saveTunedScenario } from "../viewer/tuned-scenario.js";
import { WIDGET_CLASS, WIDGET_EVENT, type WidgetPlace } from "../../federate/run/widget-names.js";
import { upTo } from "../widgets/history.js";
import type { PageConnections, ViewerRequest, PageConnection } from "./connections.js";
import { ChartHistory } from "../viewer/chart-history.js";
import { Painter } from "./painter.js";
import { Tuning } from "./tuning.js";

export const LINK_LINE = "Watch the run at";
const LOG_LINES = 100;
const MAX_WAITING_SAVES = 10;
const INSPECTED_VALUES = 200;
const MAX_LINE_LENGTH = 2000;
/** Charts, the rate and the log are read by eye, and are costly to send. */
const SLOW_TOPICS_MILLISECONDS = 200;

const AFTER_THE_END = ["inspect", "set", "save", "restart"];

const CONTROLS = {
  pause: "FusimPause",
  step: "FusimSingleStep",
  stop: "FusimStop",
  checkpoint: "FusimCheckpoint",
} as const;

/** A new run that a page asks for: all the values that `--set` would give it, and its pace. */
export interface RestartRequest {
  readonly overrides: Readonly<Record<string, string>>;
  readonly frameRate: number;
}

/** What the run's launcher does for the pages. Those of an attached visualizer have nobody to ask. */
export interface LauncherServices {
  /** Asks for a new run. Without it, the page has no Restart button. */
  readonly restart?: (request: RestartRequest) => void;
  /** Asks why the model refuses these values, if it does. */
  readonly check?: (overrides: RestartRequest["overrides"]) => Promise<string | undefined>;
}

interface VisualizerOptions extends ViewerOptions, LauncherServices {
  readonly connections: PageConnections;
  beforeFrame(visualizer: Visualizer): void;
}

/** The federate behind the page: it posts the run's state for the pages, and passes their requests to the master. */
export class Visualizer extends Viewer<VisualizerOptions> {
  readonly #widgets = this.watchClass(WIDGET_CLASS);
  readonly #painter = new Painter(this);
  readonly #charts = this.view.charts.map((source) => new ChartHistory(this, source));
  #realRate = 0;
  #log: RunNotice[] = [];
  /** What has changed while no page was ready for it. */
  #stale = { picture: true, lines: true, panels: true };
  #slowTopicsDue = 0;
  readonly #connections = this.options.connections;
  readonly #tuning = new Tuning(this);
  #ending?: RunState["status"];
  /** The values of each save that waits for its check. */
  readonly #saving = new Set<string>();
  /** The page that waits to hear whether its restart is taken. */
  #restarting?: PageConnection;

  /** The scenario and the values on the page, as a command line would give them. */
  get present(): { name: string; scenario: string; digest: string; set: Record<string, string>; out: string } {
    const { name, scenario, out } = this.plan;
    const { file, overrides } = scenario.original ?? scenario;
    return { name, scenario: file, digest: scenarioDigest(scenario), set: this.#tuning.overrides(overrides), out };
  }

  /** Why the run has failed, if its master has said so. */
  get failure(): string | undefined {
    return this.run?.status === "Failed" ? this.#log.findLast(({ source }) => source === "master")?.text : undefined;
  }

  /** Takes over the pages, before the first frame. */
  begin(): void {
    this.#connections.clear();
    this.#connections.post("scene", this.#scene());
    this.#connections.serve = (request, page) => this.#serve(request, page);
  }

  /** It goes on serving the pages after this, with the run's last state. */
  end(status: RunState["status"]): void {
    this.#ending = status;
    this.#tuning.end();
    this.postState();
  }

  refuseRestart(why: string): void {
    this.#tuning.forgetRefused(why);
    this.#restarting?.post("answer", { text: `The run was not restarted.\n${why}`, failed: true }, []);
  }

  postState(): void {
    this.#post(this.#ending ?? this.run.status, true);
  }

  frame(): void {
    this.options.beforeFrame(this);
    this.#follow();
    if (![...this.#connections.pages].some(({ isReady }) => isReady)) return;
    this.#post(
      this.isUnreachable ? "Unreachable" : this.run.status,
      performance.now() >= this.#slowTopicsDue || this.run.status === "Finished",
    );
    this.#connections.flush();
  }

  /** Collects the changes and notices, which last only for this frame. */
  #follow(): void {
    this.#stale.picture ||= this.#painter.changed;
    this.#stale.lines ||= this.#painter.linesChanged;
    this.#stale.panels ||= this.#widgets.changed;
    for (const chart of this.#charts) chart.sample();
    // A page may be on a projector, and a link may hold a token.
    const lines = this.notices
      .filter(({ text }) => !text.startsWith(LINK_LINE))
      .map(({ source, text }) => ({ source, text: text.slice(0, MAX_LINE_LENGTH) }));
    this.#log = [...this.#log, ...lines].slice(-LOG_LINES);
  }

  #post(status: RunState["status"], slowTopics: boolean): void {
    const connections = this.#connections;
    const { currentStep: step, finalStep, frameRate } = this.run;
    if (slowTopics) this.#realRate = this.pace.perSecond;
    const realRate = status === "Running" ? this.#realRate : 0;
    const playheads = Object.fromEntries(this.playheads.map((each) => [each.key, each.at(this.now)]));
    connections.post("run", { status, step, finalStep, frameRate, realRate, playheads });
    connections.post("settings", Object.fromEntries(this.#tuning.settings.map(({ key, value }) => [key, value])));
    if (this.#stale.lines) {
      const { courses, tints } = this.#painter.paintLines();
      connections.post("courses", courses);
      connections.post("tints", tints);
    }
    if (this.#stale.picture || this.#stale.lines) {
      const { now, playhead } = this;
      const [picture, columns] = this.#painter.paint(now);
      const jumpedAt = playhead && Math.max(...this.playheads.map((each) => each.jumpedAt(now)));
      connections.post("picture", { ...picture, played: playhead?.at(now), jumpedAt }, columns);
    }
    if (this.#stale.panels) connections.post("panels", panelsOf(this.#widgets));
    this.#stale = { picture: false, lines: false, panels: false };
    for (const page of connections.pages) this.#postInspected(page);

    if (!slowTopics) return;
    this.#slowTopicsDue = performance.now() + SLOW_TOPICS_MILLISECONDS;
    const charts = this.#charts.map(({ history }) => history);
    connections.post("charts", charts);
    connections.post("log", this.#log);
  }

  /** A page first means an object by its key. From then on it is followed by its id, which outlasts a gap in its track. */
  #postInspected(page: PageConnection): void {
    if (!page.inspecting) return;
    const { layer, ticket, ...asked } = page.inspecting;
    const found = this.#painter.find(layer, asked.id ? { id: asked.id } : { key: asked.key });
    const [id, key] = found ? [found.object.id, found.key] : [asked.id, asked.key];
    page.inspecting = { ...page.inspecting, id, key };
    const values = found && this.valuesOf(found.objects, found.object);
    page.post("inspected", { ticket, id, key, values: values?.slice(0, INSPECTED_VALUES) });
  }

  #serve(request: ViewerRequest, page: PageConnection): string | void | Promise<string | void> {
    if (this.#ending && !AFTER_THE_END.includes(request.type)) throw new UserError("The run is over.");
    switch (request.type) {
      case "inspect":
        page.inspecting = request;
        return this.#postInspected(page);
      case "click": {
        const found = this.#painter.find(request.layer, { key: request.key });
        if (!found) throw new UserError("That object is gone.");
        return found.layer.click && this.sendClick(found.layer.click, found.object);
      }
      case "tool": {
        const tool = this.view.tools?.[request.tool];
        return tool && this.sendClick(tool.click, placeValues(request.x, request.y));
      }
      case "resume":
        return this.resume();
      case "save":
        return this.#save(request.values);
      case "restart":
        return this.#restart(request.values, page);
      case "pace":
        return this.request("FusimSetFrameRate", { frameRate: request.frameRate });
      case "set": {
        const { key, value } = request;
        this.#tuning.set(key, value);
        if (isSeek(key, this.plan.parameters) && !this.#ending && this.run.status === "Paused")
          this.stepToSeeks([checkSetting(this.plan, key, value)]);
        return;
      }
      case "widget": {
        const { widget, value, x, y } = request;
        if (!this.#widgets.find(widget)) throw new UserError("That widget is gone.");
        this.send(WIDGET_EVENT, { widget, value, x, y });
        return this.run.status === "Paused" ? "The run is paused, so this takes effect at its next step." : undefined;
      }
      default:
        return this.request(CONTROLS[request.type]);
    }
  }

  async #save(values: string): Promise<string | void> {
    this.#tuning.setAll(values);
    const { settings } = this.#tuning;
    const overrides = this.#tuning.overrides(this.plan.scenario.overrides);
    const mark = JSON.stringify(overrides);
    // A second click comes while the first is checked.
    if (this.#saving.has(mark)) return;
    if (this.#saving.size >= MAX_WAITING_SAVES) throw new UserError("Earlier saves are still being checked.");
    this.#saving.add(mark);
    const why = await this.options.check?.(overrides);
    this.#saving.delete(mark);
    if (why !== undefined) {
      this.#tuning.forgetRefused(why);
      throw new UserError(`Nothing was saved, since it could not run.\n${why}`);
    }
    const file = saveTunedScenario(this.plan, settings);
    this.#connections.post("saved", { file, command: `${commandToRun(file)} --web` });
    return `Saved the scenario as ${file}`;
  }

  #restart(values: string, page: PageConnection): string {
    const { restart } = this.options;
    if (!restart) throw new UserError("This page cannot restart the run.");
    this.#tuning.setAll(values);
    this.#restarting = page;
    restart({ overrides: this.#tuning.overrides(this.plan.scenario.overrides), frameRate: this.run.frameRate });
    return "Restarting…";
  }

  #scene(): Scene {
    const { plan, view } = this;
    const hasOneClass = new Set(this.#charts.flatMap(({ owner }) => owner ?? [])).size === 1;
    const styleOf = ({ name, colour, click }: LayerStyle): Scene["lines"][number] => ({
      name,
      colouredBy: colour.startsWith("#") ? undefined : colour,
      action: click && leafName(click.interaction),
    });
    return {
      session: randomUUID(),
      name: plan.name,
      stepSeconds: this.stepSeconds,
      unit: view.unit,
      walled: view.world !== undefined,
      outline: view.outline,
      barriers: view.barriers,
      scenery: view.scenery,
      layers: view.layers.map((layer) => ({
        ...styleOf(layer),
        jumps: layer.cells && true,
        shape: layer.shape,
        size: typeof layer.size === "number" ? layer.size : 0,
      })),
      lines: [...view.lines.map(styleOf), ...(view.network ? [{ name: "edges", isNetwork: true }] : [])],
      tools: (view.tools ?? []).map(({ name }) => name),
      fields: view.fields.map(({ name, colour }) => ({ name, colour })),
      credit: view.credit,
      charts: this.#charts.map(({ name, unit, owner }, index) => ({
        title: hasOneClass || !owner ? name : `${owner}: ${name}`,
        unit,
        colour: PALETTE[index % PALETTE.length],
      })),
      settings: this.isExercise ? [] : this.#tuning.forms,
      mayRestart: this.options.restart !== undefined,
    };
  }
}

/** Gathers the federates' widget objects into their panels. */
function panelsOf(widgets: AnyObjects): PanelState[] {
  // A widget that was there before the visualizer is not whole until its owner has sent all its values.
  const whole = widgets.all.filter(({ place, content, past }) => place && content && past);
  const placed = whole.map((object) => ({ object, ...(JSON.parse(object.place as string) as WidgetPlace) }));
  placed.sort((a, b) => a.federate.localeCompare(b.federate, "en", { numeric: true }) || a.order - b.order);

  const panels = new Map<string, PanelState>();
  for (const { object, federate, title, caption } of placed) {
    const key = JSON.stringify([federate, title]);
    if (!panels.has(key)) panels.set(key, { federate, title, widgets: [] });
    const content = JSON.parse(object.content as string) as WidgetContent;
    if (content.kind === "chart")
      content.history = upTo(JSON.parse(object.past as string) as TimeSeries, content.history);
    panels.get(key)!.widgets.push({ id: object.id, caption, ...content });
  }
  return [...panels.values()];
}
