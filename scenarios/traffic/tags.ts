/** What the tags of an OpenStreetMap way mean to a car. Keys and values are in lower case. */

export type Tags = ReadonlyMap<string, string>;

export interface Rules {
  readonly rank: number;
  /** In m/s, along the order of the way's nodes and against it. 0 forbids that direction. */
  readonly forwardLimit: number;
  readonly backwardLimit: number;
}

const MPH = 1.609344;
const UNITS = new Map([
  ["mph", MPH],
  ["knots", 1.852],
]);
const FASTEST = 130;
const LINK_LIMIT = 50;
const ROUNDABOUT_RANK = 20;

/** The drivable kinds of highway, the most important first, with the km/h of one that states no limit. */
const HIGHWAYS = new Map([
  ["motorway", 120],
  ["trunk", 80],
  ["primary", 60],
  ["secondary", 50],
  ["tertiary", 50],
  ["unclassified", 40],
  ["road", 40],
  ["residential", 30],
  ["service", 20],
  ["living_street", 10],
]);

/** Km/h by zone. An entry with a country comes before the one without. */
const ZONES = new Map([
  ["urban", 50],
  ["rural", 90],
  ["trunk", 100],
  ["motorway", FASTEST],
  ["living_street", 10],
  ["bicycle_road", 30],
  ["walk", 7],
  ["none", FASTEST],
  ["nsl_single", 60 * MPH],
  ["nsl_dual", 70 * MPH],
  ["nsl_restricted", 30 * MPH],
  ["at:rural", 100],
  ["de:rural", 100],
  ["ch:rural", 80],
  ["dk:rural", 80],
  ["fr:rural", 80],
  ["nl:rural", 80],
  ["ch:motorway", 120],
  ["es:motorway", 120],
  ["ru:motorway", 110],
  ["ru:urban", 60],
  ["gb:motorway", 70 * MPH],
  ["gb:urban", 30 * MPH],
  ["gb:rural", 60 * MPH],
]);

/** The first of these that a way has says whether cars may use it. */
const ACCESS_KEYS = ["motorcar", "motor_vehicle", "vehicle", "access"];
const NO_ACCESS = /^(no|private|agricultural|forestry|emergency|military|psv|bus)$/;
const LIMIT_KEYS = ["maxspeed", "maxspeed:type", "zone:maxspeed", "source:maxspeed"];

/** Returns nothing for a way that is not for cars. */
export function rulesOf(tags: Tags): Rules | undefined {
  const highway = tags.get("highway") ?? "";
  const kind = highway.replace(/_link$/, "");
  const usual = HIGHWAYS.get(kind);
  const access = ACCESS_KEYS.map((key) => tags.get(key)).find(Boolean) ?? "yes";
  if (!usual || tags.get("area") === "yes" || access.split(/\s*;\s*/).every((each) => NO_ACCESS.test(each)))
    return undefined;

  const isLink = kind !== highway;
  const isRoundabout = /^(roundabout|circular)$/.test(tags.get("junction") ?? "");
  const direction = directionOf(tags.get("oneway")) ?? (isRoundabout || highway === "motorway" ? 1 : 0);
  const limit = (side: string): number => {
    const stated = [`maxspeed:${side}`, ...LIMIT_KEYS].map((key) => limitOf(tags.get(key) ?? "")).find(Boolean);
    return (stated ?? (isLink ? Math.min(usual, LINK_LIMIT) : usual)) / 3.6;
  };
  // A slip road ranks just below the road that it joins.
  const rank = 2 * (HIGHWAYS.size - 1 - [...HIGHWAYS.keys()].indexOf(kind)) + (isLink ? 0 : 1);
  return {
    rank: isRoundabout ? ROUNDABOUT_RANK : rank,
    forwardLimit: direction < 0 ? 0 : limit("forward"),
    backwardLimit: direction > 0 ? 0 : limit("backward"),
  };
}

/** A value that says nothing clear, such as "yes; no", counts as none. */
function directionOf(oneway = ""): number | undefined {
  if (/^(yes|true|1)$/.test(oneway)) return 1;
  if (/^(-1|reverse)$/.test(oneway)) return -1;
  return /^(no|false|0|alternating|reversible)$/.test(oneway) ? 0 : undefined;
}

/** The km/h of a value such as "50", "30 mph", "de:urban" or "de:zone30". Of several, the lowest. */
function limitOf(text: string): number | undefined {
  const limits = text.split(/[;|]/).flatMap((part) => oneLimit(part.trim()) ?? []);
  const least = limits.reduce((a, b) => Math.min(a, b), Infinity);
  return least >= 1 && least <= 300 ? least : undefined;
}

function oneLimit(text: string): number | undefined {
  const [, country = "", rest] = /^(?:([a-z]{2})(?:-\w+)?:)?(.*)$/s.exec(text.replace(/^uk:/, "gb:"))!;
  const [, number, unit] = /^(?:zone:?)?(\d+(?:[.,]\d+)?) ?(mph|knots|km\/?h|kph)?$/.exec(rest) ?? [];
  if (!number) return ZONES.get(`${country}:${rest}`) ?? ZONES.get(rest);
  return Number(number.replace(",", ".")) * (UNITS.get(unit ?? (country === "gb" ? "mph" : "")) ?? 1);
}
