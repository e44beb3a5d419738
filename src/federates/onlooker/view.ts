import { arenaFrom } from "../../agents/arena-settings.js";
import { Polygon } from "../../agents/arena-shapes.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { nearest } from "../../diagnostics/suggest.js";
import type { MemberInfo } from "../../federate/store/classes.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import { leafName } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";
import { sameName } from "../../settings/section.js";
import { suggestKey, type Settings } from "../../settings/settings.js";
import { ownClasses } from "../own-classes.js";

export const SHAPES = ["arrow", "fish", "circle", "square"] as const;

/** What the front ends draw of a run. It is plain JSON. Lengths are in the unit of the model's positions. */
export interface View {
  /** The box that the world lies in. Without one, a front end fits what it sees. */
  readonly world?: {
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
    readonly depth: number;
  };
  /** The corners of the world's wall, where that is not its box. */
  readonly outline?: Corners;
  /** Things with corners that stand still. */
  readonly barriers: readonly Corners[];
  readonly unit: string;
  readonly layers: readonly Layer[];
  /** Round things that stand still, such as obstacles. */
  readonly scenery: readonly { readonly x: number; readonly y: number; readonly radius: number }[];
  readonly charts: readonly Series[];
}

type Corners = readonly { readonly x: number; readonly y: number }[];

/** How the objects of one class are drawn. Attributes go by their names in code. */
export interface Layer {
  readonly className: string;
  readonly name: string;
  /** One attribute that is a record of two or three numbers, or one attribute per axis. */
  readonly position: readonly string[];
  /** An angle in radians, or a direction vector. */
  readonly heading?: string;
  readonly shape: (typeof SHAPES)[number];
  /** `#rrggbb`, or else the attribute whose value picks the colour. */
  readonly colour: string;
  /** The length of an object, or the attribute that holds it. 0 leaves it to the front end. */
  readonly size: number | string;
}

/** One number to follow over time: an attribute's mean over the objects of a class. */
export interface Series {
  readonly className: string;
  readonly attribute: string;
}

export const PALETTE = ["#2f9bdb", "#f2793d", "#3fb27f", "#c86bd8", "#e0b528", "#e5566d", "#36c2c2", "#8f8fe8"];
const COLOUR_NAMES = ["blue", "orange", "green", "purple", "yellow", "red", "cyan", "violet"];
const MAX_DEFAULT_CHARTS = 8;
const TEXT = { default: "", fixed: true } as const;
const DRAW = {
  class: TEXT,
  position: TEXT,
  heading: TEXT,
  shape: { ...TEXT, choices: SHAPES },
  colour: TEXT,
  size: TEXT,
};

/** Reads a scenario's `<view>`, after the federates have declared their settings. What it leaves out is guessed. */
export function readView(settings: Settings, model: ObjectModel): View {
  const box = settings.section("view", { x: TEXT, y: TEXT, width: TEXT, height: TEXT, depth: TEXT, unit: TEXT });
  const declared = settings.declared;
  const attempt = <T>(key: string, read: () => T): T[] => {
    try {
      return [read()];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      settings.reject(key, error.message);
      return [];
    }
  };
  const valueOf = (key: string): unknown => declared.find((each) => sameName(each.key, key))?.value;
  const length = (text: string): number => {
    const value = Number.isFinite(Number(text)) ? Number(text) : valueOf(text);
    if (typeof value === "number") return value;
    throw new UserError(
      `"${text}" is neither a plain number nor a numeric setting. ${suggestKey(
        text,
        declared.map(({ key }) => key),
      )}`,
    );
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

  const drawn = settings
    .list("view.draw", DRAW)
    .flatMap((draw, index) => attempt(`view.draw.${index + 1}.class`, () => layerOf(model, draw, index)));
  const others = ownClasses(model).objects.filter(
    ({ name }) => !drawn.some(({ className }) => isRelated(className, name)),
  );
  const leaves = others.filter(({ name }) => !others.some(({ parent }) => parent === name));
  const placed = leaves.filter(({ name }) => guessPosition(classInfo(model, model.objectClasses, name).members));
  const layers = [...drawn, ...placed.map(({ name }, index) => layerOf(model, { class: name }, drawn.length + index))];

  const chosen = settings.list("view.chart", { class: TEXT, attributes: TEXT });
  const charts = chosen.flatMap((chart, index) =>
    attempt(`view.chart.${index + 1}.attributes`, () => seriesOf(model, chart.class, chart.attributes)),
  );
  const guessed = leaves.filter((each) => !placed.includes(each)).flatMap(({ name }) => seriesOf(model, name, ""));
  const hasArena = ["tank.shape", "tank.corners"].every((key) => settings.isDeclared(key));
  const { world: tank, ...walls } = hasArena ? wallsOf(settings) : { barriers: [] };
  const given = width > 0 && height > 0 ? { x, y, width, height, depth } : undefined;
  return {
    world: hasArena && (!given || sameName(box.width, "tank.width")) ? tank : given,
    ...walls,
    unit: box.unit,
    layers,
    scenery,
    charts: chosen.length > 0 ? charts.flat() : guessed.slice(0, MAX_DEFAULT_CHARTS),
  };
}

function wallsOf(settings: Settings): Pick<View, "world" | "outline" | "barriers"> {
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

function layerOf(
  model: ObjectModel,
  draw: { class: string } & Partial<Record<keyof typeof DRAW, string>>,
  index: number,
): Layer {
  const { name: className, members } = classInfo(model, model.objectClasses, draw.class);
  const axes = wordsOf(draw.position);
  const position =
    axes.length > 0
      ? axes.map((axis, index) => attribute(members, axis, lanesOfAxis(index, axes.length)))
      : guessPosition(members);
  if (!position || position.length > 3)
    throw new UserError(`say which attributes of ${draw.class} are its position: position="x y"`);
  const heading = draw.heading ? attribute(members, draw.heading, [1, 2, 3]) : guess(members, "heading", [1, 2, 3]);
  const { size = "", colour = "" } = draw;
  const named = colour ? PALETTE[COLOUR_NAMES.indexOf(colour.toLowerCase())] : PALETTE[index % PALETTE.length];
  return {
    className,
    name: leafName(className),
    position,
    heading,
    shape: (draw.shape as Layer["shape"]) || (heading ? "arrow" : "circle"),
    colour: named ?? (/^#[\da-f]{6}$/i.test(colour) ? colour : attribute(members, colour)),
    size: Number(size) >= 0 ? Number(size) : attribute(members, size, [1]),
  };
}

/** A position is one record, or a number per axis, or a flat record and a height. */
function lanesOfAxis(index: number, axes: number): number[] {
  if (axes === 1) return [2, 3];
  return index === 0 && axes === 2 ? [1, 2] : [1];
}

function seriesOf(model: ObjectModel, name: string, attributes: string): Series[] {
  const { name: className, members } = classInfo(model, model.objectClasses, name);
  const numeric = members
    .filter(({ codec }) => typeof codec.initial() === "number" && codec.packed)
    .map((each) => each.name);
  return (attributes.trim() ? wordsOf(attributes) : numeric).map((each) => ({
    className,
    attribute: attribute(members, each, [1]),
  }));
}

function guessPosition(members: readonly MemberInfo[]): string[] | undefined {
  const whole = guess(members, "position", [2, 3]);
  const [x, y, z] = ["x", "y", "z"].map((axis) => guess(members, axis, [1]));
  if (whole) return [whole];
  return x && y ? [x, y, ...(z ? [z] : [])] : undefined;
}

function guess(members: readonly MemberInfo[], name: string, lanes: readonly number[]): string | undefined {
  return members.find((each) => sameName(each.name, name) && lanes.includes(each.codec.packed?.lanes ?? 0))?.property;
}

/** An attribute's name in code. With `lanes`, it must hold one of those counts of numbers. */
function attribute(members: readonly MemberInfo[], name: string, lanes?: readonly number[]): string {
  const member = members.find((each) => sameName(each.name, name));
  if (!member) {
    const near = nearest(
      name,
      members.map((each) => each.name),
    );
    throw new UserError(`the class has no attribute "${name}"${near ? `. Did you mean "${near}"?` : ""}`);
  }
  if (lanes && !lanes.includes(member.codec.packed?.lanes ?? 0))
    throw new UserError(`"${name}" must hold ${lanes.join(" or ")} numbers`);
  return member.property;
}

function wordsOf(text = ""): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
