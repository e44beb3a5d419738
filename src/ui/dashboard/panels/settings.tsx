import type { ReactNode } from "react";
import type { NumberParameter, TextParameter } from "../../../settings/parameters.js";
import type { DeclaredSetting } from "../../../settings/settings.js";
import { groupTitle } from "../../viewer/group-title.js";
import { brief, COLOUR, fit, widthOf, type TextRow } from "../text.js";
import { slider } from "./bars.js";
import { choice, firstRow, Panel, remark, rowsNote, type PageProps } from "./panel.js";

const VALUE_WIDTH = 16;
const SLIDER_WIDTHS = { least: 6, most: 40 };

/** The settings that can change during the run, with a description of the chosen one below. */
export function Settings({ dashboard, width, height }: PageProps): ReactNode {
  const { settings } = dashboard.controls;
  if (settings.length === 0) {
    const lines = remark("No setting of this run can change while it runs.");
    return <Panel title="Settings" lines={lines} width={width} height={height} />;
  }
  const starting = new Map(dashboard.viewer.plan.parameters.map(({ key, value }) => [key, value]));
  const chosen = dashboard.rows.setting;
  const room = height - 3;
  const first = firstRow(chosen, settings.length, room);
  const keyWidth = Math.min(width - VALUE_WIDTH - 4, Math.max(...settings.map(({ key }) => widthOf(key))) + 1);
  const sliderWidth = Math.min(SLIDER_WIDTHS.most, width - keyWidth - VALUE_WIDTH - 6);

  const lines = settings.slice(first, first + room).map((setting, offset): TextRow => {
    const isChanged = setting.value !== starting.get(setting.key);
    const [least, most] = rangeOf(setting);
    const hasSlider = Number.isFinite(most - least) && sliderWidth >= SLIDER_WIDTHS.least;
    return [
      ...choice(fit(setting.key, keyWidth), first + offset === chosen),
      { text: isChanged ? "*" : " ", colour: COLOUR.warning },
      { text: ` ${fit(valueText(setting), VALUE_WIDTH)} `, bold: true, colour: isChanged ? COLOUR.warning : undefined },
      ...(hasSlider ? slider((Number(setting.value) - least) / (most - least), sliderWidth) : []),
    ];
  });
  const note = rowsNote(first, settings.length, room);
  const all = [...lines, [], ...remark(describe(settings[chosen], dashboard.viewer.plan.parameters))];
  return <Panel title="Settings" note={note} lines={all} width={width} height={height} />;
}

/** A declaration that has travelled as JSON has null for an infinite bound. */
function rangeOf({ parameter }: DeclaredSetting): [number, number] {
  const { range } = parameter as NumberParameter;
  return [range?.[0] ?? -Infinity, range?.[1] ?? Infinity];
}

function valueText({ value, parameter }: DeclaredSetting): string {
  return typeof value === "number" ? `${brief(value, 5)} ${(parameter as NumberParameter).unit ?? ""}` : String(value);
}

function describe(setting: DeclaredSetting, parameters: readonly DeclaredSetting[]): string {
  const { description, choices } = setting.parameter as TextParameter;
  const [least, most] = rangeOf(setting);
  const bounds = Number.isFinite(most) ? `From ${brief(least)} to ${brief(most)}` : `At least ${brief(least)}`;
  const range = `${bounds} ${(setting.parameter as NumberParameter).unit ?? ""}`;
  const allowed = choices ? `One of ${choices.join(", ")}` : (Number.isFinite(least) || Number.isFinite(most)) && range;
  const owner = /\.\d+\./.test(setting.key) && `Of ${groupTitle(setting.key, parameters)}`;
  return [owner, description?.replace(/\.$/, ""), allowed].filter(Boolean).join(". ");
}
