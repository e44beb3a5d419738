/** Which settings a page may change. Whoever has its link may not choose a run's files, programs, devices and peers. */
import type { TextParameter } from "./parameters.js";
import { sameName, splitKey } from "./section.js";
import type { DeclaredSetting } from "./settings.js";

/** These choose a program, a device or a peer, although they are numbers or choices. */
const EXTERNAL_KEYS = /(^|\.)backend$|(^|[._])port$|[a-z]Port$/;

/** A text that is read at the start often names a file, a command or an address, so it is closed by default. */
export function isOpenToVisitors({ key, parameter, value }: DeclaredSetting, all: readonly DeclaredSetting[]): boolean {
  const [path, name] = splitKey(key);
  // Beside a "file", a "type" names the built-in code to use instead, such as a real robot's driver.
  const isCode = name === "type" && all.some((each) => sameName(each.key, `${path}.file`));
  if (isCode || EXTERNAL_KEYS.test(key)) return false;
  const { choices, fixed, editable = !fixed, file } = parameter as TextParameter;
  return typeof value !== "string" || (!file && (choices !== undefined || editable));
}
