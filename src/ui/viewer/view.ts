import { arenaFrom } from "../../agents/arena-settings.js";
import { Polygon } from "../../agents/arena-shapes.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { DeclaredMeasure } from "../../federate/run/plan.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import type { ObjectModel } from "../../omt/model.js";
import { sameName } from "../../settings/section.js";
import { suggestKey, type Settings } from "../../settings/settings.js";
import { BadKey, readOrReject } from "../../settings/bad-key.js";
import { ownClasses } from "../../builtins/own-classes.js";
import type { Backdrop, Corners } from "../web/protocol.js";
import { classCharts, measureCharts, type ChartSource } from "./charts.js";
import { readClick, readTool, type PlaceTool } from "./clicks.js";
import { heatLayerOf, type HeatLayer } from "./heat-map.js";
import {
  guessPosition,
  hasWholePositions,
  layerOf,
  lineLayerOf,
  SHAPES,
  type PointLayer,
  type LineLayer,
} from "./layers.js";
import { classWith } from "./objects.js";

/** What the front ends draw of a run. It is plain JSON. Lengths are in the unit of the model's positions. */
export interface ViewConfig extends Backdrop {
  /** The box that the world lies in. Without one, a front end fits what it sees. */
  readonly world?: Readonly<Record<"x" | "y" | "width" | "height" | "depth", number>>;
  /** The FOM's unit of length, where the numbers are in `unit` instead. */
  readonly fomUnit?: string;
  readonly layers: readonly PointLayer[];
  /** They lie under the layers. */
  readonly lines: readonly LineLayer[];
  /** They lie under all else, and cover the world's box. */
  readonly fields: readonly HeatLayer[];
  /** The class of the network whose edges are drawn. */
  readonly network?: string;
  readonly charts: readonly ChartSource[];
  readonly tools?: readonly PlaceTool[];
}

const MAX_DEFAULT_CHARTS = 8;
/** A network's one object has x, y of each node, and from, to of each edge. */
const NETWORK = ["places", "edges"];
const TEXT = { default: "", fixed: true } as const;
const BOX = { x: TEXT, y: TEXT, width: TEXT, height: TEXT, depth: TEXT, unit: TEXT, fomUnit: TEXT, credit: TEXT };
const GRID = { ...TEXT, choices: ["square", "hex", "none"] } as const;
const DRAW = {
  class: TEXT,
  position: TEXT,
  heading: TEXT,
  points: TEXT,
  shape: { ...TEXT, choices: SHAPES },
  colour: TEXT,
  colours: TEXT,
  size: TEXT,
  range: TEXT,
  node: TEXT,
  click: TEXT,
};

/** Reads a scenario's `<view>`, after the federates have declared their settings. What it leaves out is guessed. */
export function readView(
  settings: Settings,
  model: ObjectModel,
  measures: readonly DeclaredMeasure[] = [],
): ViewConfig {
  const box = settings.section("view", { ...BOX, grid: GRID });
  const declared = settings.declared;
  const attempt = <T>(key: string, read: () => T): T[] => readOrReject(settings, key, () => [read()]) ?? [];
  const valueOf = (key: string): unknown => declared.find((each) => sameName(each.key, key))?.value;
  const length = (text: string): number => {
    const value = Number.isFinite(Number(text)) ? Number(text) : valueOf(text);
    if (typeof value === "number") return value;
    const keys = declared.map(({ key }) => key);
    throw new UserError(`"${text}" is neither a plain number nor a numeric setting. ${suggestKey(text, keys)}`);
  };

  const sides = ["x", "y", "width", "height", "depth"] as const;
  const [x, y, width, height, depth] = sides.map((side) => attempt(`view.${side}`, () => length(box[side]))[0] ?? 0);
  const scenery = settings.list("view.scenery", { each: TEXT }).flatMap(({ each }) => {
    const found = [];
    for (let number = 1; valueOf(`${each}.${number}.radius`) !== undefined; number++) {
      const [x, y, radius] = ["x", "y", "radius"].map((name) => Number(valueOf(`${each}.${number}.${name}`)));
      found.push({ x, y, radius });
    }
    return found;
  });

  const isHex = box.grid === "hex";
  const fields = settings
    .list("view.field", { class: TEXT, colour: TEXT, range: TEXT })
    .flatMap((field, index) => attempt(`view.field.${index + 1}.class`, () => heatLayerOf(model, field, index, isHex)));
  const [network] = settings
    .list("view.network", { class: TEXT })
    .flatMap((each, index) =>
      attempt(`view.network.${index + 1}.class`, () => classWith(model, each.class, "network", NETWORK)),
    );
  if (settings.count("view.network") > 1) settings.reject("view.network.2.class", "a view can have one network");

  const drawn = settings.list("view.draw", DRAW).flatMap((draw, index) => {
    const key = `view.draw.${index + 1}`;
    const read = (): PointLayer | LineLayer => {
      if (draw.points) return lineLayerOf(model, draw, index);
      if (draw.node && !network) throw new BadKey("node", 'the view needs a <network class="..."/> for its nodes');
      return { ...layerOf(model, draw, index), ...(draw.node && { network }) };
    };
    return attempt(`${key}.class`, read).map((layer) => ({
      ...layer,
      click: attempt(`${key}.click`, () => readClick(model, layer.className, draw.click))[0],
    }));
  });
  const others = ownClasses(model).objects.filter(
    ({ name }) => name !== network && ![...drawn, ...fields].some(({ className }) => isRelated(className, name)),
  );
  const leaves = others.filter(({ name }) => !others.some(({ parent }) => parent === name));
  const placed = leaves.filter(({ name }) => guessPosition(classInfo(model, model.objectClasses, name).members));
  const layers = [
    ...drawn.filter((layer) => "position" in layer),
    ...placed.map(({ name }, index) => layerOf(model, { class: name }, drawn.length + index)),
  ];

  const chosen = settings.list("view.chart", { class: TEXT, attributes: TEXT, measures: TEXT });
  const charts = chosen.flatMap((chart, index) => {
    const key = `view.chart.${index + 1}`;
    return [
      ...(chart.measures ? attempt(`${key}.measures`, () => measureCharts(measures, chart.measures)) : []),
      ...(chart.measures && !chart.class
        ? []
        : attempt(`${key}.attributes`, () => classCharts(model, chart.class, chart.attributes))),
    ];
  });
  const guessed = leaves.filter((each) => !placed.includes(each)).flatMap(({ name }) => classCharts(model, name, ""));
  const hasArena = ["tank.shape", "tank.corners"].every((key) => settings.isDeclared(key));
  const { world: tank, ...walls } = hasArena ? wallsOf(settings) : { barriers: [] };
  const given = width > 0 && height > 0 ? { x, y, width: width + (isHex ? 0.5 : 0), height, depth } : undefined;
  const world = hasArena && (!given || sameName(box.width, "tank.width")) ? tank : given;
  if (fields.length > 0 && !world)
    settings.reject("view.field.1.class", 'a field covers the whole view, so that needs a "width" and a "height"');
  const cellsOf = (layer: PointLayer): PointLayer["cells"] => {
    if (layer.network) return "points";
    if (box.grid) return box.grid === "none" ? undefined : (box.grid as "square" | "hex");
    if (!hasWholePositions(model, layer)) return undefined;
    // A box that starts at a half has the whole positions at its cells' centres already.
    return world && Number.isInteger(world.x) && Number.isInteger(world.y) ? "square" : "points";
  };
  return {
    world,
    ...walls,
    unit: box.unit,
    fomUnit: box.fomUnit,
    credit: String(valueOf(box.credit) ?? box.credit),
    layers: layers.map((layer) => ({ ...layer, cells: cellsOf(layer) })),
    fields,
    network,
    lines: drawn.filter((layer) => "points" in layer),
    scenery,
    tools: settings
      .list("view.tool", { name: TEXT, click: TEXT })
      .flatMap((tool, index) => attempt(`view.tool.${index + 1}.click`, () => readTool(model, tool.name, tool.click))),
    charts: [
      ...(chosen.some((chart) => chart.measures) ? [] : measureCharts(measures)),
      ...(chosen.length > 0 ? charts.flat() : guessed.slice(0, MAX_DEFAULT_CHARTS)),
    ],
  };
}

/** The classes that a front end needs for a view. */
export function classesOf({ layers, lines, fields, network, charts }: ViewConfig): string[] {
  const names = [...layers, ...lines, ...fields, ...charts].map(({ className }) => className);
  return [...new Set(network ? [...names, network] : names)];
}

function wallsOf(settings: Settings): Pick<ViewConfig, "world" | "outline" | "barriers"> {
  const { edges, origin, size, outline, obstacles } = arenaFrom(settings, "tank").layout;
  const plain = ({ corners }: { corners: Corners }): Corners => corners.map(({ x, y }) => ({ x, y }));
  return {
    world: edges === "open" ? undefined : { x: origin.x, y: origin.y, width: size.x, height: size.y, depth: size.z },
    outline: outline && plain(outline),
    barriers: obstacles.filter((obstacle) => obstacle instanceof Polygon).map(plain),
  };
}

/** An object would be drawn twice by two classes of which one inherits from the other. */
function isRelated(a: string, b: string): boolean {
  return `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
}
