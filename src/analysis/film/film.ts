import { existsSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { isRunFolder } from "../../launcher/run-folder/record.js";
import { positiveQuantity, refuseFlags } from "../options.js";
import { openSource, type SourceOptions } from "../recordings/sources.js";
import { isVideo, writeFrames, writeVideo } from "./film-file.js";
import { FrameDrawer, sizeFor } from "./frame-drawer.js";
import { recordingScene } from "./recording-scene.js";
import { runScene } from "./run-scene.js";
import type { FilmScene } from "./scene.js";

const SIDES = [64, 4096];
/** Within these rates a film plays in real time. */
const REAL_TIME = [5, 120];
const OTHER_FPS = 25;

/** Each is the flag of `fusim film` of the same name. */
export interface FilmOptions extends Omit<SourceOptions, "class"> {
  readonly out?: string;
  readonly size?: string;
  readonly fps?: string;
  readonly every?: number;
  readonly trail?: string;
}

export type FilmResult = { readonly out: string; readonly notes: readonly string[] } & Record<
  "frames" | "width" | "height" | "fps",
  number
>;

/** Renders a run or a recording, with one picture for each of its frames. */
export async function renderFilm(
  paths: readonly string[],
  options: FilmOptions = {},
  progress?: (done: number, all: number) => void,
): Promise<FilmResult> {
  const { every = 1, out = `${basename(resolve(paths[0]), extname(paths[0]))}.mp4` } = options;
  if (!out || existsSync(out))
    throw new UserError(`"${out}" is taken, and a film replaces nothing. Choose another --out.`);
  const video = isVideo(out);
  const chosen = options.size === undefined ? undefined : parseSize(options.size, video);
  const trail = parseFloat(options.trail ?? "") === 0 ? 0 : positiveQuantity("trail", options.trail, "s");
  const given = positiveQuantity("fps", options.fps, "");

  const scene = await sceneOf(paths, options);
  const [width, height] = chosen ?? sizeFor(scene);
  const isRealTime = scene.rate >= REAL_TIME[0] && scene.rate <= REAL_TIME[1];
  const fps = given ?? (isRealTime ? Number(scene.rate.toFixed(3)) : OTHER_FPS);
  const frames = Math.ceil(scene.length / every);
  const drawer = new FrameDrawer(scene, [width, height], trail ?? Math.max(1, 10 / scene.rate));
  function* images(): Generator<string> {
    let number = 0;
    for (const frame of scene.frames()) {
      drawer.follow(frame);
      if (number++ % every !== 0) continue;
      yield drawer.draw(frame);
      progress?.(Math.ceil(number / every), frames);
    }
  }
  await (video ? writeVideo(out, images(), [width, height], fps) : writeFrames(out, images()));
  return { out, frames, width, height, fps, notes: scene.notes };
}

function parseSize(text: string, video: boolean): [number, number] {
  const sides = text.split(/[x×]/i).map(Number);
  if (sides.length !== 2 || !sides.every((side) => Number.isInteger(side) && side >= SIDES[0] && side <= SIDES[1]))
    throw new UserError(
      `--size ${text}: write a width and a height of ${SIDES.join(" to ")} pixels, such as 1920x1080.`,
      2,
    );
  if (video && sides.some((side) => side % 2)) throw new UserError(`--size ${text}: a video's sides must be even.`, 2);
  return sides as [number, number];
}

async function sceneOf(paths: readonly string[], options: FilmOptions): Promise<FilmScene> {
  const run = paths.find(isRunFolder);
  if (!run) return recordingScene(openSource(paths, options));
  if (paths.length > 1) throw new UserError(`${run} is a run's folder, and is filmed alone.`, 2);
  const { from, to, ...others } = options.reading ?? {};
  refuseFlags([...Object.keys(others), ...(options.tank ? ["tank"] : [])], "trackers' files");
  return runScene(run, from, to);
}
