/** In a unit, `L` stands for the recording's unit of length. docs/analysis.md defines each measure. */
export interface MeasureInfo {
  readonly title: string;
  readonly unit: string;
}

/** One value for each animal in each frame. */
export const ANIMAL_MEASURES = {
  speed: { title: "speed", unit: "L/s" },
  acceleration: { title: "acceleration", unit: "L/s²" },
  turningRate: { title: "turning rate", unit: "deg/s" },
  wallDistance: { title: "distance to the wall", unit: "L" },
  nearestNeighbourDistance: { title: "nearest-neighbour distance", unit: "L" },
  relativeHeading: { title: "relative heading", unit: "deg" },
} as const;

/** One value for each frame with two animals or more. */
export const GROUP_MEASURES = {
  meanDistance: { title: "mean distance between animals", unit: "L" },
  polarization: { title: "polarization", unit: "" },
  milling: { title: "milling", unit: "" },
  groupRadius: { title: "group radius", unit: "L" },
  groupArea: { title: "group area", unit: "L²" },
  sphericity: { title: "sphericity", unit: "" },
  subgroups: { title: "number of subgroups", unit: "" },
  largestSubgroup: { title: "share in the largest subgroup", unit: "" },
} as const;

/** One value for each bout of swimming, or each pause between two. */
export const BOUT_MEASURES = {
  boutDuration: { title: "bout duration", unit: "s" },
  pauseDuration: { title: "pause duration", unit: "s" },
} as const;

export type AnimalMeasure = keyof typeof ANIMAL_MEASURES;
export type GroupMeasure = keyof typeof GROUP_MEASURES;
export type BoutMeasure = keyof typeof BOUT_MEASURES;
export type TrackMeasure = AnimalMeasure | GroupMeasure | BoutMeasure;
export type MeasureSamples = Readonly<Record<TrackMeasure, Float64Array>>;

export const TRACK_MEASURES: Readonly<Record<TrackMeasure, MeasureInfo>> = {
  ...ANIMAL_MEASURES,
  ...BOUT_MEASURES,
  ...GROUP_MEASURES,
};

export const namesIn = <Name extends string>(measures: Readonly<Record<Name, MeasureInfo>>): Name[] =>
  Object.keys(measures) as Name[];

/** An object with an entry for each of the measures. */
export const forEachMeasure = <Name extends string, T>(
  measures: Readonly<Record<Name, MeasureInfo>>,
  make: (name: Name) => T,
): Record<Name, T> => Object.fromEntries(namesIn(measures).map((name) => [name, make(name)])) as Record<Name, T>;

export const unitOfMeasure = (name: TrackMeasure, length: string): string =>
  TRACK_MEASURES[name].unit.replace("L", () => length);
