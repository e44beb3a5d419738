import { RowError, shown } from "../../formats/csv/cells.js";
import { firstOf, listed, namedColumns, type HeaderColumn } from "../../formats/csv/header.js";
import { findTimeColumn } from "./time-column.js";
import { choosePart, findPairs, type FollowedPart } from "./coordinates.js";
import { refuseOptions, type LayoutCandidate } from "./layout.js";

/** What is particular to a tracker that writes one header row. Columns are named by their letters and digits. */
interface HeaderTracker {
  readonly name: string;
  /** The columns by which it is known. All must be there. */
  readonly has?: readonly string[];
  readonly frame?: string;
  readonly id?: string;
  /** Ids start again in each of these. */
  readonly arena?: string;
  /** Its rows may be of no track. */
  readonly untracked?: boolean;
  /** Each x and y is a body part. */
  readonly parts?: boolean;
  readonly unit?: string;
  /** The body's angle in radians, and -1 if it turns against the file's y. */
  readonly angle?: readonly [key: string, sign: number];
  readonly speed?: string;
  /** A z that is not named like its x and y. */
  readonly z?: string;
}

const TRACKERS: readonly HeaderTracker[] = [
  {
    name: "fusim",
    has: ["time", "id", "positionx", "heading", "speed"],
    angle: ["heading", 1],
    speed: "speed",
    z: "z",
  },
  { name: "robofish-io", angle: ["orientation", 1] },
  { name: "SLEAP", has: ["track", "frameidx"], id: "track", untracked: true, parts: true, unit: "px" },
  { name: "TrackMate", has: ["trackid", "positionx", "positiont"], id: "trackid", untracked: true },
  { name: "ImageJ", has: ["trackn", "slicen"], id: "trackn", frame: "slicen", unit: "px" },
  { name: "ImageJ", has: ["trackno", "sliceno"], id: "trackno", frame: "sliceno", unit: "px" },
  { name: "ToxTrac", has: ["arena", "track", "posx", "label"], id: "track", arena: "arena" },
  { name: "AnimalTA", has: ["arena", "ind"], id: "ind", arena: "arena" },
  { name: "trackR", has: ["id", "size", "track", "ignore"], id: "track" },
  { name: "FastTrack", has: ["imagenumber", "xbody", "tbody"], angle: ["tbody", -1] },
  { name: "TRex", has: ["xwcentroid"], parts: true, angle: ["angle", 1] },
  { name: "EthoVision", has: ["trialtime", "xcenter"], parts: true },
  { name: "Anipose", has: ["fnum"], frame: "fnum", parts: true },
];

/** Column names for any table, best first. */
const FRAME = [
  "frame",
  "imagenumber",
  ...["s", "idx", "index", "number", "num", "no", "nr", "id"].map((ending) => `frame${ending}`),
];
const PART = ["bodypart", "bodyparts", "keypoint", "keypoints", "node", "landmark"];
const ANIMALS = ["animal", "fish", "individual", "ind", "agent", "track", "object", "particle", "subject"];
const ID = ["identity", "trackid", "id", ...ANIMALS.map((name) => `${name}id`), ...ANIMALS, "name"];

/** What the columns of a table are for. */
export interface ColumnRoles {
  readonly tracker?: HeaderTracker;
  readonly frame?: HeaderColumn;
  readonly time?: HeaderColumn;
  readonly ids: readonly HeaderColumn[];
  readonly arena?: HeaderColumn;
  /** Names the body part of each row. */
  readonly part?: HeaderColumn;
  readonly pairs: readonly FollowedPart[];
}

export const titlesOf = (columns: readonly HeaderColumn[]): string => listed(columns.map(({ title }) => title));

export function rolesOf(columns: readonly HeaderColumn[], candidate: LayoutCandidate): ColumnRoles {
  const { options, notIds } = candidate;
  const given = (names?: string): HeaderColumn[] | undefined => {
    const found = names ? namedColumns(columns, names) : undefined;
    if (names && !found)
      throw new RowError(`there is no column ${shown(names)}. The columns are ${titlesOf(columns)}.`);
    return found;
  };
  const named = (key?: string): HeaderColumn | undefined => (key ? firstOf(columns, [key]) : undefined);
  const tracker = TRACKERS.find(({ name, has }) => (has ? has.every(named) : name === candidate.tracker));
  const mayBeIds = columns.filter(({ index }) => !notIds.includes(index));
  const id = firstOf(mayBeIds, ["trackfixed", ...(tracker?.id ? [tracker.id] : ID)]);
  const ids = given(options.idColumn) ?? (id ? [id] : []);
  const arena = options.idColumn || !id ? undefined : named(tracker?.arena);

  let frame = given(options.frameColumn)?.[0];
  if (!options.timeColumn) frame ??= named(tracker?.frame) ?? firstOf(columns, FRAME);
  let time = given(options.timeColumn)?.[0] ?? findTimeColumn(columns, frame !== undefined);
  if (/^frames?$/.test(time?.unit ?? "")) [frame, time] = [frame ?? time, undefined];

  const [xs, ys] = [given(options.xColumn), given(options.yColumn)];
  if (xs?.length !== ys?.length) throw new RowError("--x-column and --y-column must name equally many columns");
  const found = findPairs(columns, ids.length > 0 || tracker?.parts === true || named("instancescore") !== undefined);
  if (xs) {
    refuseOptions(options, xs.length > 1 ? ["bodyPart", "idColumn"] : ["bodyPart"], "these --x-column and --y-column");
    const pairs = xs.map((x, index) => {
      const known = found.find((pair) => pair.x.index === x.index && pair.y === ys![index]);
      return { x, y: ys![index], ...known, animal: `${index + 1}`, part: "" };
    });
    return { tracker, frame, time, ids: xs.length > 1 ? [] : ids, arena, pairs };
  }
  const mayBeParts = columns.filter((column) => (frame ?? time) && found.length === 1 && !ids.includes(column));
  const part = firstOf(mayBeParts, PART);
  const pairs = choosePart(found, part ? undefined : options.bodyPart).map((pair) => ({
    ...pair,
    z: pair.z ?? named(tracker?.z),
  }));
  if (ids.length > 0 && columns.filter(({ title }) => title === pairs[0].x.title).length > 1) {
    throw new RowError(
      `several columns are named ${shown(pairs[0].x.title)}. Number them in --x-column and --y-column.`,
    );
  }
  return { tracker, frame, time, ids, arena, part, pairs };
}
