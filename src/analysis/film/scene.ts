import type { TrackBounds } from "../../tracks/recording.js";
import type { MarkerShape } from "../../ui/web/protocol.js";
import type { PlotPoint } from "../plot/figure.js";

/** One object in one frame. Lengths are in the scene's unit, and a size of 0 leaves it to the film. */
export interface FilmMark {
  /** The same for one object in all frames. */
  readonly key: string;
  readonly x: number;
  readonly y: number;
  readonly heading: number;
  readonly shape: MarkerShape;
  readonly size: number;
  readonly colour: string;
}

export interface FilmFrame {
  readonly time: number;
  readonly marks: readonly FilmMark[];
  readonly lines: readonly { corners: readonly PlotPoint[]; size: number; colour: string }[];
  /** PNG files, which cover the scene's bounds under all else. */
  readonly images?: readonly Buffer[];
}

/** What a film shows, from above. */
export interface FilmScene {
  readonly bounds: TrackBounds;
  readonly wall?: readonly PlotPoint[];
  readonly obstacles: readonly (readonly PlotPoint[])[];
  readonly unit: string;
  readonly credit: string;
  /** Its frames in a second of its own time, and in all. */
  readonly rate: number;
  readonly length: number;
  readonly notes: readonly string[];
  frames(): Iterable<FilmFrame>;
}
