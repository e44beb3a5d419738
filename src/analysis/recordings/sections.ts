import { groupBy } from "../../system/group-by.js";
import { KEPT_VALUES } from "../../tracks/measures/describe.js";
import { ANIMAL_MEASURES, BOUT_MEASURES, TRACK_MEASURES, unitOfMeasure } from "../../tracks/measures/names.js";
import type { TrackMeasure } from "../../tracks/measures/names.js";
import { LEAST_CORRELATION } from "../../tracks/measures/pairs.js";
import { colourOf, MAX_LINES, type Figure, type XyChart } from "../plot/figure.js";
import { fixed, labelOf, MISSING, percent, rounded, sentences, tableOf, whole, type ReportSection } from "../report.js";
import { capitalized, distributionFigure, neighbourFigures, occupancyFigure } from "./figures.js";
import type { RecordingSummary, Spread, Summaries } from "./summary.js";

const SPREAD_HEAD = ["values", "mean", "SD", "5%", "median", "95%"];
const spreadCells = ({ n, mean, sd, p5, median, p95 }: Spread): string[] => [
  whole(n),
  ...[mean, sd, p5, median, p95].map((value) => rounded(value)),
];

const groupsOf = ({ recordings }: Summaries): [string, RecordingSummary[]][] =>
  [...groupBy(recordings, ({ group }) => group)].slice(0, MAX_LINES);

/** With a line for each group. */
export function pooledDistribution(all: Summaries, measure: TrackMeasure): XyChart {
  const pooled = groupsOf(all).map(([name, own]) => ({
    name,
    sorted: new Float64Array(own.flatMap(({ quantiles }) => [...quantiles[measure]])).sort(),
  }));
  return distributionFigure(TRACK_MEASURES[measure].title, unitOfMeasure(measure, all.unit), pooled);
}

export function measureSection(all: Summaries, measure: TrackMeasure): ReportSection {
  const { recordings } = all;
  const [{ title }, unit] = [TRACK_MEASURES[measure], unitOfMeasure(measure, all.unit)];
  const [heading, label] = [capitalized(title), labelOf({ name: title, unit })];
  const rows = recordings.flatMap(({ summary }) => summary.filter((row) => row.measure === measure));
  const lacking = rows.filter(({ n }) => n === 0).map(({ run }) => run);
  const lines = lacking.length > 0 ? [`There are no values in ${lacking.join(", ")}.`] : [];
  if (lacking.length === rows.length) return { title: capitalized(label), lines, figures: [], tables: [] };

  const figures: Figure[] = [pooledDistribution(all, measure)];
  const [{ speeds }] = recordings;
  if (measure === "speed" && recordings.length === 1 && speeds.length > 1)
    figures.push({
      ...distributionFigure(title, unit, speeds),
      title: "Distribution of speed by animal",
      legend: "animal",
    });
  if (!(measure in BOUT_MEASURES)) {
    const series = recordings.slice(0, MAX_LINES).map(({ row, series }, at) => ({
      name: recordings.length > 1 ? row.name : undefined,
      colour: colourOf(at),
      style: "line" as const,
      thin: true,
      points: Array.from(series.time, (x, point) => ({ x, y: series[measure][point] })),
    }));
    const caption = `${measure in ANIMAL_MEASURES ? "The mean over the animals. " : ""}Long recordings are averaged down to 500 points.`;
    figures.push({ kind: "chart", title: `${heading} over time`, caption, xLabel: "time (s)", yLabel: label, series });
  }
  const byRun = rows.map((row) => [row.run, ...spreadCells(row)]);
  const byAnimal = recordings
    .flatMap(({ animals }) => animals.filter((row) => row.measure === measure))
    .map((row) => [row.run, row.animal, ...spreadCells(row)]);
  const folded = { labels: 2, folded: true, file: "animals.csv" };
  const tables = [
    ...tableOf(`${label} by run`, ["run", ...SPREAD_HEAD], byRun, { file: "summary.csv" }),
    ...tableOf(`${label} by animal`, ["run", "animal", ...SPREAD_HEAD], byAnimal, folded),
  ];
  return { title: capitalized(label), lines, figures, tables };
}

export function recordingsSection({ recordings, unit }: Summaries): ReportSection {
  const share = (value: number): string => (value >= 0 ? percent(value) : MISSING);
  const rows = recordings.map(({ row }) => [
    row.name,
    ...[row.animals, row.frames].map(whole),
    rounded(row.interval),
    ...[row.swimming, row.split].map(share),
    rounded(row.splits),
  ]);
  const head = ["run", "animals", "frames", "interval (s)", "in bouts", "split up", "splits"];
  return {
    title: "Recordings",
    lines: [],
    figures: recordings.flatMap(({ trajectories, row, maps, tank }) =>
      trajectories ? [trajectories, occupancyFigure(row.name, maps, tank, unit)] : [],
    ),
    tables: tableOf("Animals and frames", head, rows, { file: "recordings.csv" }),
  };
}

export function neighbourSection(all: Summaries): ReportSection[] {
  const figures = groupsOf(all).flatMap(([name, own]) => {
    const maps = own.map((each) => each.maps).filter(({ neighbours }) => neighbours.total > 0);
    return maps.length > 0 ? neighbourFigures(name, maps, all.unit) : [];
  });
  const pairs = all.recordings.flatMap((each) => each.pairs);
  const head = ["run", "pair", "leader", "lag (s)", "correlation", `distance (${all.unit})`, "relative heading (deg)"];
  const rows = pairs.map(({ run, a, b, leader, lag, correlation, distance, relativeHeading }) => [
    run,
    `${a} and ${b}`,
    leader ?? MISSING,
    leader === null ? MISSING : rounded(Math.abs(lag), 3),
    fixed(correlation),
    ...[distance, relativeHeading].map((value) => rounded(value)),
  ]);
  const note = `A pair has a leader if its headings correlate by ${LEAST_CORRELATION} or more, and best with a lag.`;
  const tables = tableOf("Who follows whom", head, rows, {
    note,
    labels: 3,
    folded: rows.length > 15,
    file: "pairs.csv",
  });
  return figures.length + tables.length > 0 ? [{ title: "Neighbours and pairs", lines: [], figures, tables }] : [];
}

export function measureMethods({ recordings, unit }: Summaries): string[] {
  const { boutSpeed, groupDistance } = recordings.at(-1)!.row;
  return sentences(
    "All comes from positions, for recorded and simulated animals alike. Speed and heading are those of the step since the last frame, and a gap has neither.",
    "Speed, acceleration, turning rate, relative heading and the distances to the wall and the nearest neighbour have a value for each animal in each frame. The group's measures have one for each frame with two animals or more.",
    `A bout starts at ${rounded(boutSpeed)} ${unit}/s, and ends below half of that (--bout-speed).`,
    groupDistance > 0 &&
      `Animals within ${rounded(groupDistance)} ${unit} of each other are in one subgroup (--group-distance).`,
    `Past ${whole(KEPT_VALUES)} values, quantiles and distributions come from a random sample of them.`,
    new Set(recordings.map(({ group }) => group)).size > MAX_LINES &&
      `The figures show the first ${MAX_LINES}. The tables have all.`,
  );
}
