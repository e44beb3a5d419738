import { counted, firstFew } from "../diagnostics/print.js";
import { findGaps, findJumps, findSwaps, speedLimit, type FrameSpan } from "./motion.js";
import type { TrackRecording } from "./recording.js";

const LISTED_ANIMALS = 20;
const LISTED_FRAMES = 4;

/** Frames are numbered as in the file. */
export interface AnimalQuality {
  readonly id: string;
  readonly positions: number;
  readonly gaps: readonly FrameSpan[];
  readonly jumps: readonly FrameSpan[];
  readonly swaps: readonly { readonly frame: number; readonly with: string }[];
}

export interface RecordingQuality {
  /** A move must be faster than this to be a jump. It is infinite if nothing moves. */
  readonly maxSpeed: number;
  readonly animals: readonly AnimalQuality[];
}

export const inFileFrames = ({ firstFrame, stride }: TrackRecording, { from, to }: FrameSpan): FrameSpan => ({
  from: firstFrame + from * stride,
  to: firstFrame + to * stride,
});

export function assessQuality(recording: TrackRecording, maxSpeed?: number): RecordingQuality {
  const limit = speedLimit(recording, maxSpeed);
  const swaps = recording.animals.map((): { frame: number; with: string }[] => []);
  for (const { frame, a, b } of findSwaps(recording, limit)) {
    const { from } = inFileFrames(recording, { from: frame, to: frame });
    swaps[a].push({ frame: from, with: recording.animals[b].id });
    swaps[b].push({ frame: from, with: recording.animals[a].id });
  }
  const animals = recording.animals.map((track, index) => {
    const swapped = new Set(swaps[index].map(({ frame }) => frame));
    const inFile = (spans: FrameSpan[]): FrameSpan[] => spans.map((span) => inFileFrames(recording, span));
    return {
      id: track.id,
      positions: track.x.reduce((count, x) => (Number.isNaN(x) ? count : count + 1), 0),
      gaps: inFile(findGaps(track)),
      jumps: inFile(findJumps(recording, track, limit)).filter(({ from }) => !swapped.has(from)),
      swaps: swaps[index],
    };
  });
  return { maxSpeed: limit.speed, animals };
}

/** A line for the recording, and one for each animal that has a fault. */
export function qualityNotes({ animals }: RecordingQuality): string[] {
  const total = (kind: "gaps" | "jumps" | "swaps"): number => animals.reduce((sum, each) => sum + each[kind].length, 0);
  const spans = (all: readonly FrameSpan[]): string[] =>
    all.map(({ from, to }) => (to > from ? `${from}-${to}` : `${from}`));
  const listed = (noun: string, frames: string[]): string[] =>
    frames.length > 0 ? [`${counted(frames.length, noun)} (frame ${firstFew(frames, LISTED_FRAMES)})`] : [];
  const faulty = animals.filter(({ gaps, jumps, swaps }) => gaps.length + jumps.length + swaps.length > 0);
  const lines = faulty.slice(0, LISTED_ANIMALS).map(({ id, gaps, jumps, swaps }) => {
    const swapped = swaps.map((swap) => `${swap.frame} with ${swap.with}`);
    const faults = [...listed("gap", spans(gaps)), ...listed("jump", spans(jumps)), ...listed("likely swap", swapped)];
    return `  ${id}: ${faults.join(", ")}`;
  });
  const counts = [
    counted(total("gaps"), "gap"),
    counted(total("jumps"), "jump"),
    counted(total("swaps") / 2, "likely swap"),
  ];
  const more = faulty.length - lines.length;
  return [`Quality: ${counts.join(", ")}.`, ...lines, ...(more > 0 ? [`  and ${counted(more, "more animal")}`] : [])];
}
