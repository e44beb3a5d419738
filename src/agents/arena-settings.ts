import { readOrReject } from "../settings/bad-key.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { Parameters } from "../settings/parameters.js";
import type { Settings } from "../settings/settings.js";
import { parseQuantity } from "../settings/units.js";
import { Circle, Polygon } from "./arena-shapes.js";
import { ShapedArena, type ArenaLayout } from "./arena.js";
import { Vector } from "./vector.js";

const MAX_LENGTH = 1e6;
const MAX_CORNERS = 2000;
const LENGTH = { unit: "cm", range: [0, MAX_LENGTH], fixed: true } as const;
const CORNERS = {
  default: "",
  fixed: true,
  editable: true,
  description: 'In cm, such as "0 0, 100 0, 50 80".',
} as const;
const TANK = {
  shape: { default: "rectangle", choices: ["rectangle", "circle", "polygon", "open", "periodic"], fixed: true },
  width: { ...LENGTH, range: [1, MAX_LENGTH], default: 100 },
  height: { ...LENGTH, range: [1, MAX_LENGTH], default: 100 },
  depth: { ...LENGTH, default: 0, description: "With a depth, the tank has three dimensions." },
  corners: CORNERS,
} as const satisfies Parameters;

/** Declares the element at `path` as a tank, with its `obstacle` and `barrier` elements. */
export function arenaFrom(settings: Settings, path: string): ShapedArena {
  const { shape, width, height, depth, corners } = settings.section(path, TANK);
  const size = new Vector(width, height, depth);
  const edges = shape === "open" || shape === "periodic" ? shape : "walled";
  const polygonAt = (key: string, text: string, fewest: number): Polygon[] =>
    readOrReject(settings, key, () => [parsePolygon(text, fewest)]) ?? [];

  const discs = settings
    .list(`${path}.obstacle`, { x: LENGTH, y: LENGTH, radius: LENGTH })
    .map(({ x, y, radius }) => new Circle(new Vector(x, y), radius));
  const barriers = settings
    .list(`${path}.barrier`, { corners: CORNERS })
    .flatMap((barrier, index) => polygonAt(`${path}.barrier.${index + 1}.corners`, barrier.corners, 2));
  const obstacles = [...discs, ...barriers];
  const sticksOut = ({ x, y }: Vector): boolean => x < 0 || y < 0 || x > width || y > height;
  if (edges === "periodic" && obstacles.some((obstacle) => obstacle.corners.some(sticksOut)))
    settings.reject(`${path}.shape`, "in periodic space, obstacles and barriers must lie within the width and height");
  if (shape !== "polygon" && corners) settings.reject(`${path}.corners`, 'only a tank of shape="polygon" has corners');

  const [polygon] = shape === "polygon" ? polygonAt(`${path}.corners`, corners, 3) : [];
  const middle = new Vector(width / 2, height / 2);
  const outline = shape === "circle" ? new Circle(middle, Math.min(width, height) / 2) : polygon;
  const wall = shape === "rectangle" ? rectangle(width, height) : outline;
  const centred = shape === "circle" ? `, and the tank's middle is at x=${middle.x}, y=${middle.y}` : "";
  for (const [index, { centre, radius }] of discs.entries()) {
    if (!wall || wall.encloses(centre) || wall.offsetsTo(centre, radius).length > 0) continue;
    const hint = `Places count from the lower left corner${centred}.`;
    settings.reject(`${path}.obstacle.${index + 1}.x`, "the obstacle lies wholly outside the water", hint);
  }

  const box = polygon ? boxAround(polygon, depth) : { origin: Vector.zero, size };
  return new ShapedArena({ edges, ...box, outline, obstacles });
}

function rectangle(width: number, height: number): Polygon {
  return new Polygon([Vector.zero, new Vector(width, 0), new Vector(width, height), new Vector(0, height)]);
}

function boxAround({ box }: Polygon, depth: number): Pick<ArenaLayout, "origin" | "size"> {
  const origin = new Vector(box.left, box.bottom);
  return { origin, size: new Vector(box.right, box.top, depth).minus(origin) };
}

/** Takes `0 0, 100 0, 50 80`, and SVG's `0,0 100,0 50,80`. */
function parsePolygon(text: string, fewest: number): Polygon {
  const words = (part: string, between: RegExp): string[] => part.split(between).filter((word) => word.trim());
  const readings = [
    words(text, /[,;]/).map((pair) => words(pair, /\s+/)),
    words(text, /[\s;]+/).map((pair) => words(pair, /,/)),
  ];
  const pairs = readings.find((reading) => reading.every((pair) => pair.length === 2));
  if (!pairs || pairs.length < fewest)
    throw new UserError(`it needs ${fewest} or more corners, each an x and a y in cm, such as "0 0, 100 0, 50 80"`);
  if (pairs.length > MAX_CORNERS) throw new UserError(`it has more than the limit of ${MAX_CORNERS} corners`);

  const corners = pairs.map(([x, y]) => new Vector(parseQuantity(x, "cm"), parseQuantity(y, "cm")));
  if (corners.some(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) > MAX_LENGTH))
    throw new UserError(`a corner is more than ${MAX_LENGTH} cm from the origin`);
  const polygon = new Polygon(corners);
  if (polygon.isTangled) throw new UserError("two of its edges cross: list the corners in order round the shape");
  return polygon;
}
