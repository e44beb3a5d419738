/** What idtracker.ai says of a recording besides its positions. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readSource, UnreadableFile } from "../formats/source.js";
import { shortPath } from "../system/short-path.js";
import type { RecordedTank } from "./recording.js";
import type { TableFacts } from "./table.js";
import { polygonTank, roundTank } from "./tank.js";

const TRACKS = /^(trajectories(_wo_gaps)?|without_gaps|with_gaps|validated)\.(csv|h5|npy|pickle)$/;
const ELLIPSE_CORNERS = 90;

export const positiveNumber = (value: unknown): number | undefined =>
  Number(value) > 0 && Number.isFinite(Number(value)) ? Number(value) : undefined;

/** A session has `session.json` and a folder `trajectories`, in which a table has its own folder and attributes. */
export function sideFilesOf(path: string): { attributes?: string; session?: string } {
  if (!TRACKS.test(basename(path))) return {};
  const existing = (file: string): string | undefined => (existsSync(file) ? file : undefined);
  const folders = [dirname(resolve(path)), dirname(dirname(resolve(path)))];
  const inSession = folders.find((folder) => basename(folder) === "trajectories");
  return {
    attributes: path.endsWith(".csv") ? existing(join(dirname(path), "attributes.json")) : undefined,
    session: inSession && existing(join(dirname(inSession), "session.json")),
  };
}

function readJson(path: string): Record<string, unknown> {
  try {
    // Python writes NaN, which JSON lacks.
    return JSON.parse(readSource(path).text.replace(/-?\b(NaN|Infinity)\b/g, "null")) ?? {};
  } catch (error) {
    throw error instanceof SyntaxError
      ? new UnreadableFile(shortPath(path), `this is not JSON: ${error.message}`)
      : error;
  }
}

/** For a file that holds only positions. */
export function sideFacts(path: string): TableFacts {
  const { attributes, session } = sideFilesOf(path);
  if (!attributes && !session) return {};
  const values = attributes ? readJson(attributes) : {};
  const { border } = (values.setup_points ?? {}) as { border?: unknown };
  return idtrackerFacts(path, (name) => values[name], [border].flat(2) as number[]);
}

/** Each of its formats has the same attributes. `border` is the x and y of the setup points of that name. */
export function idtrackerFacts(
  path: string,
  attribute: (name: string) => unknown,
  border: ArrayLike<number> = [],
): TableFacts {
  const [labels, pixels] = [attribute("identities_labels"), positiveNumber(attribute("length_unit"))];
  const drawn = polygonTank(Array.from(border));
  const tank = drawn ?? regionOf(path);
  return {
    tracker: "idtracker.ai",
    unit: "px",
    rate: positiveNumber(attribute("frames_per_second")),
    labels: Array.isArray(labels) ? labels.map(String) : undefined,
    tank,
    notes: [
      ...(pixels
        ? [`It was calibrated at ${pixels} px to a unit that it does not name. For cm: --scale 1/${pixels}`]
        : []),
      ...(tank ? [`The tank is ${drawn ? 'the setup points "border"' : "the session's region of interest"}.`] : []),
    ],
  };
}

/** The one region that the session adds: `+ Polygon [[x, y], ...]`, or `+ Ellipse` with a centre, half axes and degrees. */
function regionOf(path: string): RecordedTank | undefined {
  const { session } = sideFilesOf(path);
  const added = [session ? readJson(session).roi_list : []].flat().filter((region) => `${region}`.startsWith("+"));
  if (added.length !== 1) return undefined;
  const text = `${added[0]}`;
  const numbers = (text.match(/-?\d+(\.\d+)?(e[+-]?\d+)?/g) ?? []).map(Number);
  if (text.includes("Polygon")) return polygonTank(numbers);
  if (!/Ellipse.*center.*axes.*angle/.test(text) || numbers.length !== 5) return undefined;
  const [x, y, a, b, degrees] = numbers;
  if (a === b) return roundTank(x, y, a);
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const corners = Array.from({ length: ELLIPSE_CORNERS }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / ELLIPSE_CORNERS;
    const [along, across] = [a * Math.cos(angle), b * Math.sin(angle)];
    return [x + along * cos - across * sin, y + along * sin + across * cos];
  });
  return polygonTank(corners.flat());
}
