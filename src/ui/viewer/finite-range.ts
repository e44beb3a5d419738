/** The least and the greatest of the finite values. A range that is given is widened to hold them. */
export function finiteRange(
  values: ArrayLike<number>,
  [least, most]: readonly number[] = [Infinity, -Infinity],
): [least: number, most: number] {
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value > most && value < Infinity) most = value;
    if (value < least && value > -Infinity) least = value;
  }
  return [least, most];
}
