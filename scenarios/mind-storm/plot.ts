import { power, type Point } from "fusim";

/** Of the model and of the robot. */
export const COLOURS = ["#2f9bdb", "#f2793d"];
const MAX_SAMPLES = 320;

export interface Sample {
  readonly time: number;
  readonly distance: number;
  readonly places: readonly Point[];
}

/** The run so far, thinned evenly to every `stride`th step. */
export interface Trace {
  samples: Sample[];
  stride: number;
  steps: number;
  greatest: number;
}

export function remember(trace: Trace, sample: Sample): void {
  trace.greatest = Math.max(trace.greatest, sample.distance);
  if (trace.steps++ % trace.stride > 0 || trace.samples.push(sample) <= MAX_SAMPLES) return;
  trace.samples = trace.samples.filter((_, index) => index % 2 === 0);
  trace.stride *= 2;
}

/** An SVG picture of both paths, and of the distance between the robots over time. */
export function plot({ samples, greatest }: Trace): string {
  const places = samples.flatMap((sample) => sample.places);
  const [left, bottom] = [Math.min(...places.map(({ x }) => x)), Math.min(...places.map(({ y }) => y))];
  const [x0, y0] = [10 * Math.floor(left / 10), 10 * Math.floor(bottom / 10)];
  const span = roundUp(Math.max(...places.flatMap(({ x, y }) => [x - x0, y - y0])));
  const paths = COLOURS.map((colour, which) => ({ colour, points: samples.map((sample) => sample.places[which]) }));
  const drift = { colour: "#333333", points: samples.map(({ time, distance }) => ({ x: time, y: distance })) };
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 390" font-family="sans-serif" font-size="13">',
    '<rect width="900" height="390" fill="white"/>',
    `<text x="60" y="26">Paths of the <tspan fill="${COLOURS[0]}">model</tspan> and the <tspan fill="${COLOURS[1]}">robot</tspan></text>`,
    chart(60, 300, { from: x0, span, label: "x (cm)" }, { from: y0, span, label: "y (cm)" }, paths),
    `<text x="440" y="26">Drift: at most ${greatest.toFixed(1)} cm</text>`,
    chart(
      440,
      430,
      { from: 0, span: roundUp(samples.at(-1)!.time), label: "time (s)" },
      { from: 0, span: roundUp(greatest), label: "distance (cm)" },
      [drift],
    ),
    "</svg>\n",
  ].join("\n");
}

interface Axis {
  readonly from: number;
  readonly span: number;
  readonly label: string;
}

function chart(left: number, width: number, x: Axis, y: Axis, lines: { colour: string; points: Point[] }[]): string {
  const [bottom, height] = [340, 300];
  const across = (value: number): string => (left + (width * (value - x.from)) / x.span).toFixed(1);
  const up = (value: number): string => (bottom - (height * (value - y.from)) / y.span).toFixed(1);
  const ticks = ({ from, span }: Axis): number[] =>
    [0, 1, 2, 3, 4].map((index) => Number((from + (span * index) / 4).toPrecision(6)));
  return [
    ...ticks(x).map((at) => `<path d="M${across(at)} ${bottom}v-${height}" stroke="#dddddd"/>`),
    ...ticks(y).map((at) => `<path d="M${left} ${up(at)}h${width}" stroke="#dddddd"/>`),
    ...ticks(x).map((at) => `<text x="${across(at)}" y="${bottom + 18}" text-anchor="middle">${at}</text>`),
    ...ticks(y).map((at) => `<text x="${left - 6}" y="${up(at)}" dy="4" text-anchor="end">${at}</text>`),
    `<text x="${left + width / 2}" y="${bottom + 38}" text-anchor="middle">${x.label}</text>`,
    `<text transform="translate(${left - 42} ${bottom - height / 2}) rotate(-90)" text-anchor="middle">${y.label}</text>`,
    ...lines.map(({ colour, points }) => {
      const corners = points.map((point) => `${across(point.x)},${up(point.y)}`).join(" ");
      return `<polyline points="${corners}" fill="none" stroke="${colour}" stroke-width="1.5"/>`;
    }),
  ].join("\n");
}

/** The next length at which an axis has round quarters. */
function roundUp(value: number): number {
  const scale = power(10, Math.floor(Math.log10(value || 1)));
  return scale * [1, 1.2, 1.6, 2, 2.4, 4, 6, 8, 10, 12].find((factor) => factor * scale >= value)!;
}
