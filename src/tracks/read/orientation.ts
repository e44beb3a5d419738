import type { AnimalTrack } from "../recording.js";

/** So many moves show whether angles have to do with them. */
const ENOUGH_MOVES = 100;

/**
 * Trackers differ in whether their angles turn with the file's y or against it. Animals mostly swim forwards, so their
 * moves tell which it is, and also where a column holds something else.
 */
export function checkedAngles(tracks: AnimalTrack[], say: (note: string) => void): AnimalTrack[] {
  let [same, mirrored, path, moves, isSet] = [0, 0, 0, 0, false];
  for (const { x, y, orientation = [] } of tracks) {
    for (let i = 0; i < orientation.length; i++) {
      isSet ||= Boolean(orientation[i]);
      const [dx, dy] = [x[i] - x[i - 1], y[i] - y[i - 1]];
      const [along, across] = [dx * Math.cos(orientation[i]), dy * Math.sin(orientation[i])];
      if (Number.isNaN(along + across) || (dx === 0 && dy === 0)) continue;
      same += along + across;
      mirrored += along - across;
      path += Math.hypot(dx, dy);
      moves++;
    }
  }
  const areUnrelated = moves >= ENOUGH_MOVES && Math.max(same, mirrored) < 0.25 * path;
  if (isSet && areUnrelated) say("its angles do not fit the animals' moves, so headings come from the moves.");
  if (!isSet || areUnrelated) return tracks.map((track) => ({ ...track, orientation: undefined }));
  if (mirrored > same + 0.25 * path && mirrored > 0.25 * path)
    for (const { orientation } of tracks) orientation?.forEach((angle, i) => (orientation[i] = 0 - angle));
  return tracks;
}
