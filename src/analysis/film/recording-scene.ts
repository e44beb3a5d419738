import { extentOf } from "../../tracks/recording.js";
import { boundsAround, tankOutline } from "../../tracks/tank.js";
import { colourOf } from "../plot/figure.js";
import type { OpenSource } from "../recordings/sources.js";
import type { FilmFrame, FilmMark, FilmScene } from "./scene.js";

/** Without a body's orientation, an animal points along its last so many seconds, which a tracker's noise hardly turns. */
const HEADING_TIME = 0.1;

export function recordingScene({ recording, tank, unit = "", notes }: OpenSource): FilmScene {
  const { animals, times, rate } = recording;
  const back = Math.ceil(HEADING_TIME * rate);

  function* frames(): Generator<FilmFrame> {
    const headings = new Float64Array(animals.length).fill(NaN);
    for (const [frame, time] of times.entries()) {
      const marks = animals.flatMap(({ id, start, x, y, orientation }, number): FilmMark[] => {
        const at = frame - start;
        if (!Number.isFinite(x[at])) return [];
        const [dx, dy] = [x, y].map((axis) => axis[Math.max(at, 1)] - axis[Math.max(0, at - back)]);
        const heading = [orientation?.[at], dx || dy ? Math.atan2(dy, dx) : NaN].find(Number.isFinite);
        headings[number] = heading ?? headings[number];
        const shape = Number.isNaN(headings[number]) ? "circle" : "fish";
        return [{ key: id, x: x[at], y: y[at], heading: headings[number], shape, size: 0, colour: colourOf(number) }];
      });
      yield { time, marks, lines: [] };
    }
  }
  const bounds = boundsAround(tankOutline(extentOf(recording)), tank);
  const wall = tank && tankOutline(tank);
  return { bounds, wall, obstacles: [], unit, credit: "", rate, length: times.length, notes, frames };
}
