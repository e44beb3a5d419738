import type { ArenaLayout, ShapedArena } from "../agents/arena.js";
import { Field } from "../agents/spaces/field.js";
import type { XmlTree } from "../formats/xml/write.js";
import { DiagnosticError } from "../diagnostics/diagnostic.js";
import type { Plan } from "../federate/run/plan.js";
import type { Parameters } from "../settings/parameters.js";
import type { Settings } from "../settings/settings.js";
import type { AgentStyle, AnyModel, ModelSpace } from "./definition.js";
import { documentsOf, NETWORK_CLASS } from "./fom.js";
import { NETWORK_SIDE } from "./network-picture.js";
import { locateFiles, parametersOf, pathOfParameters, spaceOf } from "./setup.js";

/** What the launcher needs of a model, besides its federate. */
export interface ModelOutline {
  readonly fom: string;
  readonly som: string;
  /** The names of its classes of agents. */
  readonly classes: readonly string[];
  readonly steps?: number;
  readonly dt: number;
  /** The parameters that the space was made from, and the element that has them. */
  readonly fixed: readonly [path: string, parameters: Parameters];
  /** The scenario's `<view>` and each `<measure>`. */
  readonly elements: readonly XmlTree[];
  readonly arena?: ArenaLayout;
}

/** A class that `model()` has made. */
export interface OutlinedClass {
  outline(settings: Settings, plan: Plan, section: string): ModelOutline;
}

export function outlineOf(definition: AnyModel, settings: Settings, plan: Plan, section: string): ModelOutline {
  const [path, parameters] = [pathOfParameters(section), parametersOf(definition)];
  const values = settings.section(path, parameters);
  if (settings.badValues.length > 0) throw new DiagnosticError(settings.badValues);
  locateFiles(values, parameters, path, plan);
  const read = new Set<PropertyKey>();
  const watched = new Proxy(values, { get: (target, name) => read.add(name) && Reflect.get(target, name) });
  const space = spaceOf(definition, watched, plan.seed);
  const fixed = Object.entries(parameters).filter(([name, each]) => read.has(name) || ("file" in each && each.file));
  if (space?.attribute !== "cell" && space?.attribute !== "position" && Object.keys(definition.fields ?? {}).length > 0)
    new Field(space as never);

  const expressions = Object.entries(definition.measures ?? {}).filter(([, value]) => typeof value === "string");
  const measures = expressions.map(([name, value]) => element("measure", { name, value }));
  return {
    ...documentsOf(definition, space),
    classes: Object.keys(definition.agents ?? {}),
    steps: definition.steps,
    dt: definition.dt ?? 1,
    fixed: [path, Object.fromEntries(fixed.map(([name, each]) => [name, { ...each, fixed: true }]))],
    elements: [viewOf(definition, space), ...measures],
    arena: space?.attribute === "position" ? (space.arena as ShapedArena).layout : undefined,
  };
}

function viewOf({ agents = {}, fields = {}, view = {} }: AnyModel, space: ModelSpace | undefined): XmlTree {
  const styleOf = (name: string): object => {
    const { colours, range, ...plain } = (view[name] || {}) as AgentStyle;
    const pairs = colours && Object.entries(colours).map((pair) => pair.join("="));
    return { class: name, ...plain, colours: pairs?.join(" "), range: range?.join(" ") };
  };
  const draw = (base: object): XmlTree[] =>
    Object.keys(agents).map((name) => element("draw", { ...base, ...styleOf(name) }));
  const shownFields = Object.keys(fields).filter((name) => (view[name] as unknown) !== false);
  const maps = shownFields.map((name) => element("field", styleOf(name)));
  if (!space) {
    const styled = draw({}).filter(({ attributes }) => attributes.class in view);
    return element("view", {}, styled);
  }
  if (space.attribute === "node") {
    const box = { width: NETWORK_SIDE, height: NETWORK_SIDE };
    return element("view", box, [element("network", { class: NETWORK_CLASS }), ...draw({ node: "node" })]);
  }
  const { width, height } = space;
  if (space.attribute === "position")
    return element("view", { width, height }, [...maps, ...draw({ position: "position" })]);
  const grid = space.layout.sides === 6 ? "hex" : "square";
  const shape = space.capacity === 1 && grid === "square" ? "square" : "circle";
  return element("view", { width, height, grid }, [...maps, ...draw({ position: "cell", shape, size: 1 })]);
}

function element(name: string, values: object, children: XmlTree[] = []): XmlTree {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return { name, attributes: Object.fromEntries(given.map(([key, value]) => [key, String(value)])), children };
}
