import { checkSetting } from "../../builtins/master/commands.js";
import { unlessUserError, UserError, withErrorPrefix } from "../../diagnostics/diagnostic.js";
import { MEMBER_KEYS, type Plan } from "../../federate/run/plan.js";
import { isRecord, parseJsonOr } from "../../formats/json.js";
import { parseValue, type ParameterValue } from "../../settings/parameters.js";
import { entryNamed, sameName, sectionAt, splitKey } from "../../settings/section.js";
import { unnumbered, type DeclaredSetting } from "../../settings/settings.js";
import { isOpenToVisitors } from "../../settings/page-editable.js";
import { groupTitle } from "../viewer/group-title.js";
import { isSeek } from "../viewer/playhead.js";
import { changedSettings } from "../viewer/tuned-scenario.js";
import type { Viewer } from "../viewer/viewer.js";
import type { SettingForm } from "../web/protocol.js";

/** How long a live value counts as set while the master has not confirmed it. */
const PENDING_MILLISECONDS = 5000;
/** These say how a run is carried out, drawn and logged. */
const NOT_OF_THE_MODEL = /^(version|name|paused|secret|(fom|checkpoint|connection|split|view|measure|logger)\..*)$/i;
const OF_THE_RUN = /^(seed|steps?)$/;

/** The values on the page: those of the live settings, and those that the next start will give the fixed ones. */
export class Tuning {
  readonly #asked = new Map<string, { readonly value: ParameterValue; readonly until: number }>();
  readonly #fixed: readonly DeclaredSetting[];
  readonly #viewer: Viewer;
  #isOver = false;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const offered = isReplay(viewer.plan) ? [] : viewer.plan.parameters.filter((each) => isOffered(each, viewer.plan));
    this.#fixed = offered.sort((a, b) => rankOf(a) - rankOf(b));
  }

  get forms(): SettingForm[] {
    const { parameters, settings } = this.#viewer.plan;
    const live = parameters.filter(
      (each) => !each.parameter.fixed && !each.overriddenBy && isOpenToVisitors(each, parameters),
    );
    return [...live, ...this.#fixed].map((setting) => {
      const { key, value, parameter } = setting;
      const [path, name] = splitKey(key);
      const section = sectionAt(settings, path);
      const isWritten = section !== undefined && entryNamed(section, name) !== undefined;
      const isMinor =
        parameter.fixed && (key === "step" || (!isWritten && (typeof value === "string" || (!!path && !value))));
      return {
        ...parameter,
        key,
        value,
        group: OF_THE_RUN.test(key) ? "run" : groupTitle(key, parameters),
        isSeek: isSeek(key, parameters),
        advanced: parameter.advanced || isMinor,
      };
    });
  }

  /** A value that was asked for is here at once, so a save that follows it has it. */
  get settings(): DeclaredSetting[] {
    return [...this.#viewer.liveSettings, ...this.#fixed].map((each) => {
      const asked = this.#asked.get(each.key);
      if (asked && !this.#isOver && performance.now() > asked.until) this.#asked.delete(each.key);
      else if (asked && asked.value !== each.value) return { ...each, value: asked.value };
      else if (asked) this.#asked.delete(each.key);
      return each;
    });
  }

  /** `given` are a command line's values. Returns those that start a run with the values on the page. */
  overrides(given: Readonly<Record<string, string>>): Record<string, string> {
    const changed = changedSettings(this.#viewer.plan, this.settings);
    const isKept = (key: string): boolean => !changed.some(([each]) => sameName(unnumbered(each), unnumbered(key)));
    return Object.fromEntries([...Object.entries(given).filter(([key]) => isKept(key)), ...changed]);
  }

  /** Throws a `UserError` for a value that the setting cannot have. */
  set(key: string, text: string): void {
    const fixed = this.#fixed.find((each) => each.key === key);
    if (fixed) {
      const value = withErrorPrefix(`${key}: `, () => parseValue(text, fixed.parameter));
      if (key === "steps" && value === 0) throw new UserError("steps: a run needs at least 1 step");
      return void this.#asked.set(key, { value, until: Infinity });
    }
    const { plan } = this.#viewer;
    const checked = checkSetting(plan, key, text);
    const live = plan.parameters.find((each) => each.key === checked.set)!;
    if (!isOpenToVisitors(live, plan.parameters))
      throw new UserError(`${live.key}: a page cannot change it, since it could name a file, command or address`);
    if (!this.#isOver) this.#viewer.request("FusimSet", { key: checked.set, value: checked.value });
    const value = parseValue(checked.value, live.parameter);
    this.#asked.set(checked.set, { value, until: performance.now() + PENDING_MILLISECONDS });
  }

  /** Sets the texts that come with a page's request, as a JSON object. */
  setAll(json: string): void {
    const texts = parseJsonOr(json, undefined);
    if (!isRecord(texts)) throw new UserError("The request's values are no JSON object.");
    for (const [key, text] of Object.entries(texts)) this.set(key, String(text));
  }

  /** Takes back the fixed values that a refusal of the launcher names. */
  forgetRefused(why: string): void {
    for (const { key } of this.#fixed)
      if (why.split("\n").some((line) => line.startsWith(`${key}: `))) this.#asked.delete(key);
  }

  /** From now on, a live setting's value is kept for the next start too. */
  end(): void {
    this.#isOver = true;
  }
}

/** Nothing is simulated, and the picture's bounds and the step follow from the way that the recording was read. */
function isReplay({ parameters }: Plan): boolean {
  const hasCode = parameters.some(({ key, value }) => /^[^.]+\.(file|command)$/.test(key) && value !== "");
  return !hasCode && parameters.some(({ key }) => isSeek(key, parameters));
}

/** How many agents there are is asked for most, and the run's own values least. */
const rankOf = ({ key }: DeclaredSetting): number => (/(^|\.)count$/.test(key) ? 0 : OF_THE_RUN.test(key) ? 2 : 1);

function isOffered(setting: DeclaredSetting, { members, parameters }: Plan): boolean {
  const { key, parameter, value } = setting;
  const [path, name] = splitKey(key);
  const isOfMember = members.some(({ section }) => section === path) && MEMBER_KEYS.some((each) => each === name);
  // A default that stands for "not given", such as NaN, is no value that a box could show.
  const isValue = value !== null && unlessUserError(() => parseValue(String(value), parameter)) !== undefined;
  return (
    !!parameter.fixed && isValue && !isOfMember && !NOT_OF_THE_MODEL.test(key) && isOpenToVisitors(setting, parameters)
  );
}
