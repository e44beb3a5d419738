import type { StandInStart } from "../../federate/run/plan.js";
import { publish, type PlaybackTime, type Playback, type PlayedObjects } from "./playback.js";
import { extentOf, type AnimalTrack, type TrackRecording, type TrackBounds } from "../../tracks/recording.js";
import { TrackCursor, type TrackPose } from "../../tracks/track-cursor.js";

/** Where the tracks go in the world. Lengths are in cm. */
export interface TrackPlacement {
  /** Per unit of the file, or 0 to keep that unit. */
  readonly scale: number;
  readonly flipY: boolean;
  /** Where the file's (0, 0) lies. */
  readonly originX: number;
  readonly originY: number;
  readonly tank?: { readonly width: number; readonly height: number };
}

/** What the animals become. */
interface TrackOutput {
  readonly objects: PlayedObjects;
  readonly attributes: readonly string[];
  /** It goes before each id. */
  readonly prefix: string;
  /** The animal that is not played with the others, and the objects that show where it was. */
  readonly leftOut?: { readonly track: AnimalTrack; readonly objects: PlayedObjects };
}

/** A fit writes its tank's sides with five digits. */
const ROUNDING = 1e-4;

/** An animal as it was last published. */
interface LastSeen {
  readonly x: number;
  readonly y: number;
  readonly seconds: number;
  readonly heading: number;
}

/**
 * Puts the corner of the file's own tank at (0, 0), unless it plays alone. Flipped tracks stay in view: they start from
 * the top of a tank, or else of the tracks.
 */
export function defaultOrigin(
  recording: TrackRecording,
  { scale, flipY, tank }: Omit<TrackPlacement, "originX" | "originY">,
  isAlone: boolean,
): { x: number; y: number } {
  const [own, factor] = [recording.tank, scale || 1];
  if (own && isAlone) return { x: 0, y: flipY ? factor * (own.top + own.bottom) : 0 };
  if (own) return { x: -factor * own.left, y: factor * (flipY ? own.top : -own.bottom) };
  return { x: 0, y: flipY ? (tank?.height ?? extentOf(recording).top * factor) : 0 };
}

/** Puts the middle of the rectangle that the tracks fill in the middle of a tank. */
export function centredOrigin(
  recording: TrackRecording,
  scaling: Pick<TrackPlacement, "scale" | "flipY">,
  { width, height }: NonNullable<TrackPlacement["tank"]>,
): { x: number; y: number } {
  const { left, right, bottom, top } = placedBounds(extentOf(recording), { ...scaling, originX: 0, originY: 0 });
  return { x: (width - left - right) / 2, y: (height - bottom - top) / 2 };
}

/** A rectangle of the file, in the world. */
export function placedBounds({ left, right, bottom, top }: TrackBounds, placement: TrackPlacement): TrackBounds {
  const [low, high] = [place(left, bottom, placement), place(right, top, placement)];
  return { left: low.x, right: high.x, bottom: Math.min(low.y, high.y), top: Math.max(low.y, high.y) };
}

function place(x: number, y: number, { scale, flipY, originX, originY }: TrackPlacement): { x: number; y: number } {
  const factor = scale || 1;
  return { x: originX + factor * x, y: originY + (flipY ? -factor : factor) * y };
}

/** Publishes trackers' files as objects that have a position, and a heading and a speed if their class has them. */
export class TrackPlayback implements Playback {
  readonly duration: number;
  readonly notes: string[];
  #cursor?: TrackCursor;
  readonly #recording: TrackRecording;
  readonly #placement: TrackPlacement;
  readonly #output: TrackOutput;

  constructor(recording: TrackRecording, placement: TrackPlacement, output: TrackOutput) {
    this.#recording = recording;
    this.#placement = placement;
    this.#output = output;
    this.duration = recording.times.at(-1)!;
    this.notes = [...recording.notes, ...unitNote(recording, placement), ...tankWarning(recording, placement)];
    if (!output.attributes.includes("z") && recording.animals.some(({ z }) => z))
      this.notes.push("warning: the class has no attribute z, so the third dimension is left out.");
  }

  seek(): void {
    this.#cursor = new TrackCursor(this.#recording);
  }

  show({ seconds }: PlaybackTime, memory: Map<string, unknown>): void {
    const { objects, attributes, prefix, leftOut } = this.#output;
    const states = new Map<string, Record<string, unknown>>();
    const unplayed: typeof states = new Map();
    for (const pose of this.#cursor!.posesAt(seconds)) {
      const id = prefix + pose.track.id;
      const motion = this.#motion(pose, seconds, memory.get(id) as LastSeen | undefined);
      memory.set(id, { x: pose.x, y: pose.y, seconds, heading: motion.heading } satisfies LastSeen);
      const z = (this.#placement.scale || 1) * pose.z;
      const values: Record<string, unknown> = { position: place(pose.x, pose.y, this.#placement), z, ...motion };
      if (pose.track === leftOut?.track) unplayed.set(id, { position: values.position, heading: motion.heading });
      else states.set(id, Object.fromEntries(attributes.map((name) => [name, values[name]])));
    }
    publish(objects, states);
    if (leftOut) publish(leftOut.objects, unplayed);
  }

  clear(): void {
    const { objects, leftOut } = this.#output;
    publish(objects, new Map());
    if (leftOut) publish(leftOut.objects, new Map());
  }

  /** An animal's pose at a time, if it is seen then. */
  poseAt(animal: AnimalTrack, seconds: number): Omit<StandInStart, "id"> | undefined {
    const pose = new TrackCursor(this.#recording).posesAt(seconds).find(({ track }) => track === animal);
    if (!pose) return undefined;
    const { heading, speed } = this.#motion(pose, seconds);
    return { position: place(pose.x, pose.y, this.#placement), heading, speed };
  }

  /** An animal that stands still keeps its heading. One that is seen for one frame moves from where it was last seen. */
  #motion(pose: TrackPose, seconds: number, last?: LastSeen): { heading: number; speed: number; pitch: number } {
    const { scale, flipY } = this.#placement;
    const elapsed = seconds - (last?.seconds ?? NaN);
    const { x, y } =
      pose.velocity ?? (last ? { x: (pose.x - last.x) / elapsed, y: (pose.y - last.y) / elapsed } : { x: 0, y: 0 });
    const [level, rise] = [Math.hypot(x, y), pose.velocity?.z || 0];
    const speed = (scale || 1) * (Number.isFinite(pose.speed) ? pose.speed! : Math.hypot(level, rise));
    const pitch = Math.atan2(rise, level);
    if (Number.isFinite(pose.orientation)) {
      const angle = flipY ? -pose.orientation! : pose.orientation!;
      const isKept = pose.track.speed || Math.abs(angle) <= Math.PI;
      return { heading: isKept ? angle : Math.atan2(Math.sin(angle), Math.cos(angle)), speed, pitch };
    }
    const headingOf = (way: { x: number; y: number }): number => Math.atan2(flipY ? 0 - way.y : way.y, way.x);
    const heading = level > 0 ? headingOf({ x, y }) : (last?.heading ?? headingOf(firstMove(pose.track)));
    return { heading, speed, pitch };
  }
}

function firstMove({ x, y }: AnimalTrack): { x: number; y: number } {
  const first = x.findIndex((value) => !Number.isNaN(value));
  const moved = x.findIndex((value, i) => Math.hypot(value - x[first], y[i] - y[first]) > 0);
  return moved < 0 ? { x: 1, y: 0 } : { x: x[moved] - x[first], y: y[moved] - y[first] };
}

function unitNote({ unit }: TrackRecording, { scale }: TrackPlacement): string[] {
  if (unit === "cm" && (scale || 1) === 1)
    return ["Without a scale, positions stay in the file's units, which are cm."];
  if (scale) return [`Positions are scaled by ${scale} cm per unit of the file.`];
  return [
    `Without a scale, positions stay in the file's units${unit ? ` (${unit})` : ""}. --scale gives the cm per unit.`,
  ];
}

function tankWarning(recording: TrackRecording, placement: TrackPlacement): string[] {
  const { tank } = placement;
  const { left, right, bottom, top } = placedBounds(extentOf(recording), placement);
  if (!tank || Math.max(-left, -bottom, right - tank.width, top - tank.height) <= ROUNDING * tank.width) return [];
  const span = (...ends: number[]): string => ends.map((end) => Number(end.toFixed(2))).join(" to ");
  return [
    `warning: the tracks go outside the tank of ${tank.width} x ${tank.height} cm: x is ${span(left, right)}, ` +
      `and y is ${span(bottom, top)}. Check the player's scale, originX, originY and flipY, or set centred.`,
  ];
}
