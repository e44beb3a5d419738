/** `wanted`, or if that is taken the first of `numbered(2)`, `numbered(3)` and so on that is not. */
export function freeName(
  wanted: string,
  numbered: (number: number) => string,
  isTaken: (name: string) => boolean,
): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = numbered(number);
  return name;
}
