import { UserError } from "../../diagnostics/diagnostic.js";
import { firstFew } from "../../diagnostics/print.js";
import type { AnimalTrack, TrackRecording } from "../../tracks/recording.js";

const LISTED_IDS = 12;

const plain = (id: string): string => id.trim().normalize().toLowerCase();

/** The animal with this id, as the file has it or as it is played. */
export function animalNamed({ animals }: TrackRecording, id: string, prefix: string): AnimalTrack {
  const found = ["", prefix].flatMap((before) => animals.filter((each) => plain(before + each.id) === plain(id)));
  if (found.length > 0) return found[0];
  const ids = animals.map((each) => each.id);
  throw new UserError(`the recording has no animal "${id}". It has ${firstFew(ids, LISTED_IDS)}`);
}

/** Why a stand-in cannot start at this time, at which the animal is not seen. */
export function whyUnseen({ times }: TrackRecording, { id, start, x }: AnimalTrack, seconds: number): string {
  const next = x.findIndex((value, i) => times[start + i] > seconds && !Number.isNaN(value));
  const when =
    next < 0
      ? "or later"
      : `and next at ${Number(times[start + next].toFixed(3))} s. Set "seek" to a time at which it is`;
  return `the animal "${id}" is not seen at ${Number(seconds.toFixed(3))} s${next < 0 ? "" : ","} ${when}`;
}
