// Runs the published models, prints their figures, and draws docs/images/*.svg from them. It needs a build.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { colourOf, dots, draw, image, line, path, text } from "../../dist/internals.js";
import { logsOver, mean, order, score, STATES } from "./measure.js";

const PANEL = 190;
const INFORMED = { 10: [0, 1, 2, 3, 5], 30: [1, 2, 3, 6], 100: [2, 5, 10] };

const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const average = (vectors) => vectors[0].map((_, axis) => mean(vectors.map((vector) => vector[axis])));
const vectorOf = (row, name, axes) => [...axes].map((axis) => row[`${name}.${axis}`]);

const save = (name, svg) => writeFileSync(join(import.meta.dirname, "..", "..", "docs", "images", `${name}.svg`), svg);
const strip = (title, panels, height) => image(title, 10 + panels.length * (PANEL + 10), height, panels.flat());

/** A framed panel in which each agent is a dot with a tail. Places are in pixels from the panel's middle. */
function panel(index, agents, captions) {
  const [left, top] = [10 + index * (PANEL + 10), 10];
  const heads = agents.map(({ place: [x, y] }) => [left + PANEL / 2 + x, top + PANEL / 2 - y]);
  const tails = agents.map(({ heading: [x, y] }, at) =>
    line([heads[at], [heads[at][0] - 7 * x, heads[at][1] + 7 * y]]),
  );
  return [
    path(`M${left} ${top}h${PANEL}v${PANEL}h-${PANEL}z`, "#ccc"),
    path(tails.join(""), colourOf(0)),
    dots(heads, colourOf(0), 3),
    ...captions.map((words, row) =>
      text(left + PANEL / 2, top + PANEL + 17 * (row + 1), words, row ? { fill: "#555" } : {}),
    ),
  ];
}

/** Looks at a polarized school from the side, and at any other along its axis of rotation. */
function project(rows) {
  const centre = average(rows.map((row) => vectorOf(row, "position", "xyz")));
  const places = rows.map((row) => vectorOf(row, "position", "xyz").map((value, axis) => value - centre[axis]));
  const headings = rows.map((row) => vectorOf(row, "heading", "xyz"));
  const spin = unit(average(places.map((place, index) => cross(place, headings[index]))));
  const course = average(headings);
  const up = unit(cross(spin, course));
  const axes = [Math.hypot(...course) > 0.5 ? unit(course) : cross(up, spin), up];
  return places.map((place, index) => ({
    place: axes.map((axis) => (PANEL / 29) * dot(place, axis)),
    heading: axes.map((axis) => dot(headings[index], axis)),
  }));
}

async function couzin2002() {
  const panels = [];
  for (const [state, zones] of Object.entries(STATES)) {
    const { polarization, milling } = await order(zones);
    const figures = `polarization ${polarization.toFixed(2)}, milling ${milling.toFixed(2)}`;
    console.log(`${state}: ${figures}`);
    const [rows] = await logsOver(1, "couzin-2002", "Fish", zones);
    panels.push(panel(panels.length, project(rows.filter(({ time }) => time === rows.at(-1).time)), [state, figures]));
  }
  save("couzin-2002", strip("The four states of a school", panels, PANEL + 54));
}

async function couzin2005() {
  const series = [];
  for (const [count, leaders] of Object.entries(INFORMED)) {
    const points = [];
    for (const informed of leaders) {
      const value = await score(count, informed);
      console.log(`${count} fish, ${informed} informed: ${value.toFixed(2)}`);
      points.push({ x: (100 * informed) / count, y: value });
    }
    series.push({ name: `${count} fish`, style: "marks", colour: colourOf(series.length), points });
  }
  const labels = { xLabel: "Share of informed fish (%)", yLabel: "Score, mean of 100 seeds" };
  save("couzin-2005", draw({ kind: "chart", title: "Score by the share of informed fish", ...labels, series }));
}

async function flocking() {
  const [rows] = await logsOver(1, "flocking", "Bird", { steps: 500 });
  const panels = [0, 100, 500].map((step, index) => {
    const birds = rows
      .filter(({ time }) => time === step)
      .map((row) => ({
        place: vectorOf(row, "position", "xy").map((value) => PANEL * (value / 100 - 0.5)),
        heading: vectorOf(row, "velocity", "xy"),
      }));
    return panel(index, birds, [`Step ${step}`]);
  });
  save("flocking", strip("Birds gather into flocks", panels, PANEL + 37));
}

const plots = { flocking, "couzin-2002": couzin2002, "couzin-2005": couzin2005 };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(plots);
if (chosen.every((name) => Object.hasOwn(plots, name))) for (const name of chosen) await plots[name]();
else {
  console.error(`The plots are ${Object.keys(plots).join(", ")}.`);
  process.exitCode = 2;
}
